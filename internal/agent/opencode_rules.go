package agent

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/guard/action"
)

// An opencodeRule is one of the permission rules that OpenCode has merged for a
// session, from all of its settings. The plugin sends them with each shell command.
type opencodeRule struct {
	Permission string `json:"permission"`
	Pattern    string `json:"pattern"`
	Action     string `json:"action"`
}

// An opencodeMatcher finds the rule that decides a text, which is the last to match it.
type opencodeMatcher func(text string) opencodeRule

func opencodeRules(m Message, permission string) opencodeMatcher {
	var p opencodePayload
	_ = decode(m.input, &p) // Parse has read it
	rules := slices.DeleteFunc(p.Rules, func(r opencodeRule) bool { return !opencodePattern(r.Permission)(permission) })
	slices.Reverse(rules)
	patterns := make([]func(string) bool, len(rules))
	for i, rule := range rules {
		patterns[i] = opencodePattern(rule.Pattern)
	}
	return func(text string) opencodeRule {
		if i := slices.IndexFunc(patterns, func(fits func(string) bool) bool { return fits(text) }); i >= 0 {
			return rules[i]
		}
		return opencodeRule{}
	}
}

var opencodeWildcards = strings.NewReplacer(`\*`, ".*", `\?`, ".")

// opencodePattern reads * and ? as wildcards, and a last " *" as any further words, or none.
func opencodePattern(pattern string) func(string) bool {
	pattern = strings.ReplaceAll(pattern, `\`, "/")
	if !strings.ContainsAny(pattern, "*?") {
		return func(text string) bool { return strings.ReplaceAll(text, `\`, "/") == pattern }
	}
	expression := opencodeWildcards.Replace(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "\uFFFD")))
	if start, open := strings.CutSuffix(expression, " .*"); open {
		expression = start + "( .*)?"
	}
	compiled, err := regexp.Compile("(?s)^" + expression + "$")
	return func(text string) bool { return err != nil || compiled.MatchString(strings.ReplaceAll(text, `\`, "/")) }
}

func (opencode) Objects(m Message, from Process, commands []string) (Decision, string) {
	shell, isShell := m.Action.Op.(action.Shell)
	if !isShell {
		return Abstain, ""
	}
	found := newSurvey(m.Action.Dir, from.Env["HOME"], append([]string{shell.Command}, commands...))
	var deciding []opencodeRule
	bash := opencodeRules(m, "bash")
	for _, text := range opencodeCommands(shell.Command) {
		deciding = append(deciding, bash(text))
	}
	// What OpenCode would not have seen, such as the command in a wrapper, need not be on a list of those allowed.
	for _, words := range found.commands {
		if rule := bash(strings.Join(words, " ")); rule.Pattern != "*" {
			deciding = append(deciding, rule)
		}
	}
	// OpenCode asks about every outside folder unless told otherwise, and there the box stands in for its prompt.
	outside, worktree := opencodeRules(m, "external_directory"), opencodeWorktree(m.Origin)
	for _, path := range slices.Concat(found.reads, found.writes) {
		if !within(m.Origin, path) && (worktree == "/" || !within(worktree, path)) {
			rules := []opencodeRule{outside(filepath.Join(path, "*")), outside(filepath.Join(filepath.Dir(path), "*"))}
			deciding = append(deciding, slices.DeleteFunc(rules, func(r opencodeRule) bool { return r.Action != "deny" })...)
		}
	}
	for _, kind := range opencodeObjections {
		if i := slices.IndexFunc(deciding, func(r opencodeRule) bool { return r.Action == kind.action }); i >= 0 {
			return kind.decision, fmt.Sprintf(kind.why, deciding[i].Permission, deciding[i].Pattern)
		}
	}
	return Abstain, ""
}

var opencodeObjections = []struct {
	action   string
	decision Decision
	why      string
}{
	{"deny", Refuse, "OpenCode's permission rule %s: %q denies this."},
	{"ask", Ask, "OpenCode's permission rule %s: %q asks about this, and OpenCode cannot ask about a command that Writ starts. " +
		"Ask the user to run it, or to move that rule into Writ's policy."},
}

// Reply lets a command through to OpenCode's prompt only if the rewritten one will raise it.
func (o opencode) Reply(to Message, answer Answer) Reply {
	if answer.Decision == Ask && answer.Command != "" && opencodeRules(to, "bash")(answer.Command).Action == "ask" {
		answer.Decision = Abstain
	}
	return o.generic.Reply(to, answer)
}

// opencodeCommands lists what OpenCode matches its rules against: each simple
// command as written, with its redirections, unless it only changes folder.
func opencodeCommands(script string) (texts []string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return []string{script}
	}
	for node := range syntax.Preorder(file) {
		if statement, ok := node.(*syntax.Stmt); ok {
			call, ok := statement.Cmd.(*syntax.CallExpr)
			if ok && len(call.Args) > 0 && !slices.Contains([]string{"cd", "chdir", "popd", "pushd"}, call.Args[0].Lit()) {
				texts = append(texts, strings.Trim(source(script, statement), "!;& \t"))
			}
		}
	}
	return texts
}
