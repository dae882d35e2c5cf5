package opencode

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/generic"
	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/internal/objection"
	"github.com/writ/writ/internal/agent/internal/protocol"
	"github.com/writ/writ/internal/guard/action"
)

// An permissionRule is one of the permission rules that OpenCode has merged for a
// session, from all of its settings. The plugin sends them with each shell command.
type permissionRule struct {
	Permission string `json:"permission"`
	Pattern    string `json:"pattern"`
	Action     string `json:"action"`
}

// An matcher finds the rule that decides a text, which is the last to match it.
type matcher func(text string) permissionRule

func rulesFor(m agent.Message, permission string) matcher {
	var p hookPayload
	_ = protocol.Decode(m.Raw, &p) // Parse has read it
	rules := slices.DeleteFunc(p.Rules, func(r permissionRule) bool { return !compilePattern(r.Permission)(permission) })
	slices.Reverse(rules)
	patterns := make([]func(string) bool, len(rules))
	for i, rule := range rules {
		patterns[i] = compilePattern(rule.Pattern)
	}
	return func(text string) permissionRule {
		if i := slices.IndexFunc(patterns, func(fits func(string) bool) bool { return fits(text) }); i >= 0 {
			return rules[i]
		}
		return permissionRule{}
	}
}

var wildcards = strings.NewReplacer(`\*`, ".*", `\?`, ".")

// compilePattern reads * and ? as wildcards, and a last " *" as any further words, or none.
func compilePattern(pattern string) func(string) bool {
	pattern = strings.ReplaceAll(pattern, `\`, "/")
	if !strings.ContainsAny(pattern, "*?") {
		return func(text string) bool { return strings.ReplaceAll(text, `\`, "/") == pattern }
	}
	expression := wildcards.Replace(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "\uFFFD")))
	if start, open := strings.CutSuffix(expression, " .*"); open {
		expression = start + "( .*)?"
	}
	compiled, err := regexp.Compile("(?s)^" + expression + "$")
	return func(text string) bool { return err != nil || compiled.MatchString(strings.ReplaceAll(text, `\`, "/")) }
}

// Objects implements [agent.Client].
func (Client) Objects(m agent.Message, from agent.Process, commands []string) (agent.Decision, string) {
	shell, isShell := m.Action.Op.(action.Shell)
	if !isShell {
		return agent.Abstain, ""
	}
	found := objection.NewSurvey(m.Action.Dir, from.Env["HOME"], append([]string{shell.Command}, commands...))
	var deciding []permissionRule
	bash := rulesFor(m, "bash")
	for _, text := range commandsIn(shell.Command) {
		deciding = append(deciding, bash(text))
	}
	// What OpenCode would not have seen, such as the command in a wrapper, need not be on a list of those allowed.
	for _, words := range found.Commands {
		if rule := bash(strings.Join(words, " ")); rule.Pattern != "*" {
			deciding = append(deciding, rule)
		}
	}
	// OpenCode asks about every outside folder unless told otherwise, and there the box stands in for its prompt.
	outside, worktree := rulesFor(m, "external_directory"), worktreeOf(m.Origin)
	for _, path := range slices.Concat(found.Reads, found.Writes) {
		if !files.Within(m.Origin, path) && (worktree == "/" || !files.Within(worktree, path)) {
			rules := []permissionRule{outside(filepath.Join(path, "*")), outside(filepath.Join(filepath.Dir(path), "*"))}
			deciding = append(deciding, slices.DeleteFunc(rules, func(r permissionRule) bool { return r.Action != "deny" })...)
		}
	}
	for _, kind := range objections {
		if i := slices.IndexFunc(deciding, func(r permissionRule) bool { return r.Action == kind.action }); i >= 0 {
			return kind.decision, fmt.Sprintf(kind.why, deciding[i].Permission, deciding[i].Pattern)
		}
	}
	return agent.Abstain, ""
}

var objections = []struct {
	action   string
	decision agent.Decision
	why      string
}{
	{"deny", agent.Refuse, "OpenCode's permission rule %s: %q denies this."},
	{"ask", agent.Ask, "OpenCode's permission rule %s: %q asks about this, and OpenCode cannot ask about a command that Writ starts. " +
		"Ask the user to run it, or to move that rule into Writ's policy."},
}

// Reply lets a command through to OpenCode's prompt only if the rewritten one will raise it.
func (Client) Reply(to agent.Message, answer agent.Answer) agent.Reply {
	if answer.Decision == agent.Ask && answer.Command != "" && rulesFor(to, "bash")(answer.Command).Action == "ask" {
		answer.Decision = agent.Abstain
	}
	return generic.Client{}.Reply(to, answer)
}

// commandsIn lists what OpenCode matches its rules against: each simple
// command as written, with its redirections, unless it only changes folder.
func commandsIn(script string) (texts []string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return []string{script}
	}
	for node := range syntax.Preorder(file) {
		if statement, ok := node.(*syntax.Stmt); ok {
			call, ok := statement.Cmd.(*syntax.CallExpr)
			if ok && len(call.Args) > 0 && !slices.Contains([]string{"cd", "chdir", "popd", "pushd"}, call.Args[0].Lit()) {
				texts = append(texts, strings.Trim(objection.Source(script, statement), "!;& \t"))
			}
		}
	}
	return texts
}
