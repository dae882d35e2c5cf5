//go:build unix

package codex

import (
	"fmt"
	"testing"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/agenttest"
	"github.com/writ/writ/internal/agent/internal/objection"
)

func TestCodexsRules(t *testing.T) {
	home := agenttest.WithFiles(t, map[string]string{
		".codex/rules/default.rules": `
			prefix_rule(pattern=["git"], decision="allow")  # prefix_rule(pattern=["ls"], decision="prompt")
			prefix_rule(pattern=["make"])
			host_executable(name="git", paths=["/usr/bin/git"])
			prefix_rule(
			    pattern = ["git", ['push', "fetch"],],
			    justification = """It's "shared" (# really)""",
			    decision = "prompt",
			    match = [["git", "push"], "git fetch"],
			)`,
		"app/.codex/rules/team.rules":     `prefix_rule(decision='forbidden', pattern=["git", "push", "--force"])`,
		"app/.codex/rules/computed.rules": "for p in [\"kubectl\", \"helm\"]:\n  prefix_rule(pattern=[p], decision=\"forbidden\")",
	})
	agenttest.ExpectObjections(t, Client{}, home, map[agent.Decision][]string{
		agent.Refuse:  {"git push --force origin", "make && /usr/bin/git 'push' --force"},
		agent.Ask:     {"git push", "env git fetch --all", "helm list"},
		agent.Abstain: {"git", "git status", "ls", "make", "echo git push"},
	})
}

func TestCodexsRequirements(t *testing.T) {
	rules, err := parseRequirements([]byte("[rules]\n" + `prefix_rules = [{pattern = [{token = "git"}, {any_of = ["push", "pull"]}], decision = "forbidden"}]`))
	if got := fmt.Sprint(rules); err != nil || got != "[git push|pull]" || rules[0].decision != "forbidden" {
		t.Errorf("got %s, %v", got, err)
	}
}

func FuzzObjections(f *testing.F) {
	f.Add(`prefix_rule(pattern=["a", ["b"]], decision="prompt")`, "cd a; env sh -c 'a b' > c <<E\n$(d)\nE")
	f.Fuzz(func(_ *testing.T, rules, command string) {
		_, _ = parseRulesFile([]byte(rules))
		objection.NewSurvey("/app", "/home/ann", []string{command})
	})
}
