package agent

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A prefixRule matches a command by its first words. Each place lists alternatives.
type prefixRule struct {
	pattern  [][]string
	decision string
}

var codexDecisions = map[string]Decision{"forbidden": Refuse, "prompt": Ask}

func (c codex) Objects(m Message, from Process, commands []string) (Decision, string) {
	folders := append(ManagedSettings(c), SettingsFolder(c, from.Env["HOME"], from.Env))
	for _, project := range projectFolders(m.Origin) {
		folders = append(folders, filepath.Join(project, ".codex"))
	}
	var rules []userRule
	for _, folder := range folders {
		for _, path := range filesIn(filepath.Join(folder, "rules"), ".rules") {
			rules = append(rules, codexRules(path, parseRulesFile)...)
		}
	}
	for _, managed := range ManagedSettings(c) {
		rules = append(rules, codexRules(filepath.Join(managed, "requirements.toml"), parseRequirements)...)
	}
	return objection(rules, m, from, commands)
}

func codexRules(path string, parse func([]byte) ([]prefixRule, error)) (rules []userRule) {
	var prefixes []prefixRule
	data, err := readSettings(path)
	// Codex adds a rule for each "always allow", so most files are long and beside the point.
	if err == nil && (bytes.Contains(data, []byte("forbidden")) || bytes.Contains(data, []byte("prompt"))) {
		prefixes, err = parse(data)
	}
	if err != nil {
		return []userRule{unreadable(path, err)}
	}
	for _, prefix := range prefixes {
		if decision, objects := codexDecisions[prefix.decision]; objects {
			why := fmt.Sprintf("The user's rule for `%s` in %s says %s.", prefix, path, prefix.decision)
			rules = append(rules, userRule{decision, why, func(s *survey) bool { return slices.ContainsFunc(s.commands, prefix.matches) }})
		}
	}
	return rules
}

func (r prefixRule) matches(words []string) bool {
	return len(words) >= len(r.pattern) && slices.EqualFunc(r.pattern, words[:len(r.pattern)], slices.Contains)
}

func (r prefixRule) String() string {
	var places []string
	for _, alternatives := range r.pattern {
		places = append(places, strings.Join(alternatives, "|"))
	}
	return strings.Join(places, " ")
}

func parseRequirements(data []byte) (rules []prefixRule, err error) {
	var requirements struct {
		Rules struct {
			Prefixes []struct {
				Decision string
				Pattern  []struct {
					Token string
					AnyOf []string `toml:"any_of"`
				}
			} `toml:"prefix_rules"`
		}
	}
	err = toml.Unmarshal(data, &requirements)
	for _, prefix := range requirements.Rules.Prefixes {
		rule := prefixRule{decision: prefix.Decision}
		for _, place := range prefix.Pattern {
			if place.Token != "" {
				place.AnyOf = append(place.AnyOf, place.Token)
			}
			rule.pattern = append(rule.pattern, place.AnyOf)
		}
		rules = append(rules, rule)
	}
	return rules, err
}
