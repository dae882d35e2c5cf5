// Package sarif spells findings as SARIF 2.1.0, which code hosts and editors show beside the lines.
package sarif

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/writ/writ/internal/gate/finding"
)

type object = map[string]any

// A Log gathers findings. Its zero value is empty.
type Log struct {
	rules   []string
	results []object
}

// In a message, brackets would make a link and braces a placeholder.
var literal = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// Add lists a gate's findings. A code host shows none without a file, so those get the fallback.
func (l *Log) Add(gate string, findings []finding.Finding, fallback string) {
	for _, f := range findings {
		id := gate + "/" + f.Rule
		if !slices.Contains(l.rules, id) {
			l.rules = append(l.rules, id)
		}
		level := map[finding.Result]string{finding.Fail: "error", finding.ReviewRequired: "warning"}[f.Result]
		result := object{"ruleId": id, "level": level, "message": object{"text": literal.Replace(strings.TrimSpace(f.Message + "\n\n" + f.Detail))}}
		if file := cmp.Or(f.File, fallback); file != "" {
			result["locations"] = []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": (&url.URL{Path: file}).String(), "uriBaseId": "%SRCROOT%"}, "region": object{"startLine": max(f.Line, 1)},
			}}}
		}
		if f.Waived {
			result["suppressions"] = []object{{"kind": "external", "status": "accepted"}}
		}
		l.results = append(l.results, result)
	}
}

// Document returns the value to encode as JSON.
func (l *Log) Document(version string) any {
	var rules []object
	for _, id := range l.rules {
		rules = append(rules, object{"id": id})
	}
	return object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{"tool": object{"driver": object{"name": "Writ", "version": version, "rules": rules}}, "results": l.results}},
	}
}
