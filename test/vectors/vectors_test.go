package vectors

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/writtest"
)

// The TypeScript command takes most of a second to start, so every vector through it takes minutes.
var everyVector = flag.Bool("all", os.Getenv("CI") != "", "give the TypeScript verifier every vector, not only a sample")

func TestJSONReports(t *testing.T) {
	seen := map[string]bool{}
	for _, v := range allVectors(t) {
		known := len(seen)
		seen[v.Code] = true
		for _, f := range v.Findings {
			seen[f.Finding] = true
		}
		// The sample has the first of each code and finding, and the rules, where the Cedar libraries may differ.
		both := *everyVector || len(seen) > known || strings.HasPrefix(v.Name, rulesTable.name+".")
		check := func(t *testing.T, program verifier) string {
			got := program.run(t, "", append([]string{"--json"}, v.Args...)...)
			return v.check(t, got, v.jsonReport(got.Stdout))
		}
		t.Run(v.Name, func(t *testing.T) {
			t.Parallel()
			if both {
				withEach(t, check)
			} else {
				t.Run("go", func(t *testing.T) { check(t, goVerifier(t)) })
			}
		})
	}
}

// Between them these have every line that the text form can have, and each way of leaving one out.
var textLayouts = []string{
	"text.intact", "tamper.record-edited", "earlier.rolled-back", "earlier.of-the-empty-ledger", "root.unusual-commission",
	"partial.strange-run-id", "limit.largest-ledger", "record.findings-in-the-order-made", "record.findings-in-the-order-made.laundered",
	"tamper.claim-of-more-records",
}

func TestTextReports(t *testing.T) {
	for _, name := range textLayouts {
		v := vectorNamed(t, name)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			withEach(t, func(t *testing.T, program verifier) string {
				return v.check(t, program.run(t, "", v.Args...), v.textReport())
			})
		})
	}
}

func vectorNamed(t *testing.T, name string) Vector {
	t.Helper()
	all := allVectors(t)
	i := slices.IndexFunc(all, func(v Vector) bool { return v.Name == name })
	if i < 0 {
		t.Fatalf("no vector is named %s", name)
	}
	return all[i]
}

func (v Vector) check(t *testing.T, got writtest.Output, want string) string {
	t.Helper()
	exit := 1
	if v.Code == "ok" {
		exit = 0
	}
	if got.Stdout != want || got.Exit != exit {
		t.Errorf("\n got exit %d: %s\nwant exit %d: %s\n%s", got.Exit, got.Stdout, exit, want, got.Stderr)
	}
	return got.Stdout
}

// jsonReport is the whole expected output. A line that the specification leaves open is taken from the actual one.
func (v Vector) jsonReport(actual string) string {
	report := merge(v.Report, object{"message": messages()[v.Code]})
	var refusal struct{ Line int }
	if v.Line == nil && report["verified"] == false && json.Unmarshal([]byte(actual), &refusal) == nil {
		report["line"] = refusal.Line
	}
	return canonical(report) + "\n"
}

func (v Vector) textReport() string {
	var text strings.Builder
	write := func(format string, values ...any) { fmt.Fprintf(&text, format+"\n", values...) }
	switch message := messages()[v.Code]; {
	case v.Code == "ok":
		write("verified: %s", message)
	case v.Code == "breach":
		write("breach: %s", message)
	case *v.Line == 0:
		write("refused: %s [%s]", message, v.Code)
	default:
		write("refused: %s [%s, line %d]", message, v.Code, *v.Line)
	}
	r := v.Report
	if checkpoint, verified := r["checkpoint"].(object); verified {
		write("  scope     %s, with %d of %d records", r["scope"], r["records"], checkpoint["size"])
		write("  ledger    %s, of tenant %s", checkpoint["ledger"], r["tenant"])
		write("  signed    %s", checkpoint["time"])
		if r["extends"] != nil {
			write("  extends   a checkpoint of %d records", r["extends"])
		}
		write("  root      %.16s, custody %s", r["root"], r["custody"])
		product, code := r["product"].(object), r["code_identity"].(object)
		write("  product   %s %s", product["name"], product["version"])
		for _, program := range slices.Sorted(maps.Keys(code)) {
			write("  code      %s %.16s", program, code[program])
		}
	}
	if zeros, derived := r["zeros"].(object); derived {
		write("\n  %d false authorizations", zeros["false_authorizations"])
		write("  %d unauthorized executions", zeros["unauthorized_executions"])
		write("  %d cross-tenant escapes", zeros["cross_tenant_escapes"])
		write("  %d approvals without evidence", zeros["approvals_without_evidence"])
		write("  %d unexplained outcomes", zeros["unexplained_outcomes"])
		for _, f := range v.Findings {
			write("  record %d: %s", f.Index, f.Finding)
		}
	}
	if sentences, listed := r["not_shown"].([]string); listed {
		write("\nNot shown:\n  - %s", strings.Join(sentences, "\n  - "))
	}
	return text.String()
}
