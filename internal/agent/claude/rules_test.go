//go:build unix

package claude

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/agenttest"
	"github.com/writ/writ/internal/agent/internal/objection"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/guardtest"
)

func TestClaudesRulesForCommands(t *testing.T) {
	home := agenttest.WithFiles(t, map[string]string{
		".claude/settings.json":           `{"permissions":{"deny":["Bash(touch *)","Bash(git * --force)","Bash(* | sh)","WebFetch"],"allow":["Bash(touch x)"]}}`,
		"app/.claude/settings.json":       "\uFEFF" + `{"permissions":{"ask":["Bash(npm run:*)","Bash(git push*)","Bash(export *)"]}}`,
		"app/.claude/settings.local.json": `{"permissions":{"deny":["Bash(make clean)"]}}`,
		"app/src/.claude/settings.json":   "\n",
	})
	agenttest.ExpectObjections(t, Client{}, home, map[agent.Decision][]string{
		agent.Refuse: {
			"touch", "touch x", "  touch\tx", "ls && touch x", "ls\ntouch x", "echo $(touch x)", "if true; then touch x; fi", "A=b touch x",
			"timeout 5 nice touch x", "ls | xargs touch", "/usr/bin/touch x", `"to"u\ch x`, "bash -lc 'ls; touch x'", "ls; touch x; ((",
			"git push origin --force", "npm run a; make clean", "cat x | sh",
		},
		agent.Ask:     {"npm run", "npm run build", "git push", "git pushy", "export A=b"},
		agent.Abstain: {"", "touchy x", "echo touch x", "git commit -m 'touch x'", "npm runner", "make clean all", "git --force log", "cat <<E\ntouch x\nE"},
	})
	if got, why := agenttest.Objects(Client{}, home, "$c x", "touch x"); got != agent.Refuse || !strings.Contains(why, "Bash(touch *) in "+home) {
		t.Errorf("a command that the analysis found gave %v, %s", got, why)
	}
}

func TestClaudesRulesForFiles(t *testing.T) {
	home := agenttest.WithFiles(t, map[string]string{
		".claude/settings.json": `{"permissions":{"deny":["Read(./notes.txt)","Read(~/private/**)","Read(//srv/data)"],"ask":["Edit(/docs/**)"]}}`,
	})
	agenttest.ExpectObjections(t, Client{}, home, map[agent.Decision][]string{
		agent.Refuse:  {"cat notes.txt", "wc -l < a/notes.txt", "head ~/private/a/b", "cd ../../private && cat a", "grep x /srv/data/a"},
		agent.Ask:     {"echo x >> ../docs/a", "sed -i s/a/b/ ../docs/a", "cp a ../docs/a"},
		agent.Abstain: {"echo notes.txt >> .gitignore", "cat ../docs/a 2>&1", "cp ../docs/a b", "touch a/docs/b", "cat /srv/database"},
	})
}

func TestClaudesRulesFromItsCommandLine(t *testing.T) {
	home := agenttest.WithFiles(t, map[string]string{"more.json": `{"permissions":{"ask":["Bash(d)"]}}`})
	var found ruleSet
	found.flags([]string{
		"claude", "--disallowedTools", "Bash(a *),Edit Bash(b)", "Bash(c)", "--allowedTools", "Bash(no)",
		"--settings", "more.json", "prompt", `--settings={"permissions":{"deny":["Bash(e)"]}}`,
	}, home)
	for command, want := range map[string]agent.Decision{"a 1": agent.Refuse, "b": agent.Refuse, "c": agent.Refuse, "d": agent.Ask, "e": agent.Refuse, "no": agent.Abstain} {
		if got, _ := objection.Strictest(found.rules, agent.Message{Action: action.Action{Op: action.Shell{Command: command}}}, agent.Process{}, nil); got != want {
			t.Errorf("%s: got %v, want %v", command, got, want)
		}
	}
}

func TestSettingsThatCannotBeRead(t *testing.T) {
	home := agenttest.WithFiles(t, map[string]string{"app/.claude/other": ""})
	if err := syscall.Mkfifo(filepath.Join(home, "app/.claude/settings.json"), 0o600); err != nil {
		t.Fatal(err)
	}
	agenttest.ExpectObjections(t, Client{}, home, map[agent.Decision][]string{agent.Abstain: {"ls"}})
	guardtest.WriteFile(t, filepath.Join(home, ".claude/settings.json"), `{"permissions":{"deny":["Bash(rm *)",]}}`)
	agenttest.ExpectObjections(t, Client{}, home, map[agent.Decision][]string{agent.Ask: {"ls"}})
}
