package codex

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/internal/objection"
)

// A prefixRule matches a command by its first words. Each place lists alternatives.
type prefixRule struct {
	pattern  [][]string
	decision string
}

var decisions = map[string]agent.Decision{"forbidden": agent.Refuse, "prompt": agent.Ask}

// Objects implements [agent.Client].
func (c Client) Objects(m agent.Message, from agent.Process, commands []string) (agent.Decision, string) {
	folders := append(agent.ManagedSettings(c), agent.SettingsFolder(c, from.Env["HOME"], from.Env))
	for _, project := range files.ProjectFolders(m.Origin) {
		folders = append(folders, filepath.Join(project, ".codex"))
	}
	var rules []objection.Rule
	for _, folder := range folders {
		for _, path := range files.In(filepath.Join(folder, "rules"), ".rules") {
			rules = append(rules, rulesIn(path, parseRulesFile)...)
		}
	}
	for _, managed := range agent.ManagedSettings(c) {
		rules = append(rules, rulesIn(filepath.Join(managed, "requirements.toml"), parseRequirements)...)
	}
	return objection.Strictest(rules, m, from, commands)
}

func rulesIn(path string, parse func([]byte) ([]prefixRule, error)) (rules []objection.Rule) {
	var prefixes []prefixRule
	data, err := files.ReadSettings(path)
	// Codex adds a rule for each "always allow", so most files are long and beside the point.
	if err == nil && (bytes.Contains(data, []byte("forbidden")) || bytes.Contains(data, []byte("prompt"))) {
		prefixes, err = parse(data)
	}
	if err != nil {
		return []objection.Rule{objection.Unreadable(path, err)}
	}
	for _, prefix := range prefixes {
		if decision, objects := decisions[prefix.decision]; objects {
			why := fmt.Sprintf("The user's rule for `%s` in %s says %s.", prefix, path, prefix.decision)
			rules = append(rules, objection.Rule{Decision: decision, Why: why, Matches: func(s *objection.Survey) bool {
				return slices.ContainsFunc(s.Commands, prefix.matches)
			}})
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
