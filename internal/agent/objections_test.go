//go:build unix

package agent

import (
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/guardtest"
)

// withFiles returns a home folder with these files, and a repository in app.
func withFiles(t testing.TB, files map[string]string) (home string) {
	home = t.TempDir()
	guardtest.WriteFile(t, filepath.Join(home, "app/.git/HEAD"), "")
	for name, text := range files {
		guardtest.WriteFile(t, filepath.Join(home, name), text)
	}
	return home
}

func objects(client Client, home, command string, more ...string) (Decision, string) {
	dir := filepath.Join(home, "app/src")
	m := Message{Origin: dir, Action: action.Action{Dir: dir, Op: action.Shell{Command: command}}}
	return client.Objects(m, Process{Env: map[string]string{"HOME": home}}, more)
}

func expectObjections(t *testing.T, client Client, home string, cases map[Decision][]string) {
	t.Helper()
	for want, commands := range cases {
		for _, command := range commands {
			if got, why := objects(client, home, command); got != want || (why == "") != (want == Abstain) {
				t.Errorf("%s: got %v (%s), want %v", command, got, why, want)
			}
		}
	}
}

func TestClaudesRulesForCommands(t *testing.T) {
	home := withFiles(t, map[string]string{
		".claude/settings.json":           `{"permissions":{"deny":["Bash(touch *)","Bash(git * --force)","Bash(* | sh)","WebFetch"],"allow":["Bash(touch x)"]}}`,
		"app/.claude/settings.json":       "\uFEFF" + `{"permissions":{"ask":["Bash(npm run:*)","Bash(git push*)","Bash(export *)"]}}`,
		"app/.claude/settings.local.json": `{"permissions":{"deny":["Bash(make clean)"]}}`,
		"app/src/.claude/settings.json":   "\n",
	})
	expectObjections(t, claude{}, home, map[Decision][]string{
		Refuse: {
			"touch", "touch x", "  touch\tx", "ls && touch x", "ls\ntouch x", "echo $(touch x)", "if true; then touch x; fi", "A=b touch x",
			"timeout 5 nice touch x", "ls | xargs touch", "/usr/bin/touch x", `"to"u\ch x`, "bash -lc 'ls; touch x'", "ls; touch x; ((",
			"git push origin --force", "npm run a; make clean", "cat x | sh",
		},
		Ask:     {"npm run", "npm run build", "git push", "git pushy", "export A=b"},
		Abstain: {"", "touchy x", "echo touch x", "git commit -m 'touch x'", "npm runner", "make clean all", "git --force log", "cat <<E\ntouch x\nE"},
	})
	if got, why := objects(claude{}, home, "$c x", "touch x"); got != Refuse || !strings.Contains(why, "Bash(touch *) in "+home) {
		t.Errorf("a command that the analysis found gave %v, %s", got, why)
	}
}

func TestClaudesRulesForFiles(t *testing.T) {
	home := withFiles(t, map[string]string{
		".claude/settings.json": `{"permissions":{"deny":["Read(./notes.txt)","Read(~/private/**)","Read(//srv/data)"],"ask":["Edit(/docs/**)"]}}`,
	})
	expectObjections(t, claude{}, home, map[Decision][]string{
		Refuse:  {"cat notes.txt", "wc -l < a/notes.txt", "head ~/private/a/b", "cd ../../private && cat a", "grep x /srv/data/a"},
		Ask:     {"echo x >> ../docs/a", "sed -i s/a/b/ ../docs/a", "cp a ../docs/a"},
		Abstain: {"echo notes.txt >> .gitignore", "cat ../docs/a 2>&1", "cp ../docs/a b", "touch a/docs/b", "cat /srv/database"},
	})
}

func TestClaudesRulesFromItsCommandLine(t *testing.T) {
	home := withFiles(t, map[string]string{"more.json": `{"permissions":{"ask":["Bash(d)"]}}`})
	var found claudeRules
	found.flags([]string{
		"claude", "--disallowedTools", "Bash(a *),Edit Bash(b)", "Bash(c)", "--allowedTools", "Bash(no)",
		"--settings", "more.json", "prompt", `--settings={"permissions":{"deny":["Bash(e)"]}}`,
	}, home)
	for command, want := range map[string]Decision{"a 1": Refuse, "b": Refuse, "c": Refuse, "d": Ask, "e": Refuse, "no": Abstain} {
		if got, _ := objection(found.rules, Message{Action: action.Action{Op: action.Shell{Command: command}}}, Process{}, nil); got != want {
			t.Errorf("%s: got %v, want %v", command, got, want)
		}
	}
}

func TestSettingsThatCannotBeRead(t *testing.T) {
	home := withFiles(t, map[string]string{"app/.claude/other": ""})
	if err := syscall.Mkfifo(filepath.Join(home, "app/.claude/settings.json"), 0o600); err != nil {
		t.Fatal(err)
	}
	expectObjections(t, claude{}, home, map[Decision][]string{Abstain: {"ls"}})
	guardtest.WriteFile(t, filepath.Join(home, ".claude/settings.json"), `{"permissions":{"deny":["Bash(rm *)",]}}`)
	expectObjections(t, claude{}, home, map[Decision][]string{Ask: {"ls"}})
}

func TestCodexsRules(t *testing.T) {
	home := withFiles(t, map[string]string{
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
	expectObjections(t, codex{}, home, map[Decision][]string{
		Refuse:  {"git push --force origin", "make && /usr/bin/git 'push' --force"},
		Ask:     {"git push", "env git fetch --all", "helm list"},
		Abstain: {"git", "git status", "ls", "make", "echo git push"},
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
		newSurvey("/app", "/home/ann", []string{command})
	})
}

func BenchmarkObjects(b *testing.B) {
	home := withFiles(b, map[string]string{".claude/settings.json": `{"permissions":{"deny":["Bash(curl *)","Read(./.env)"]}}`})
	for _, client := range All() {
		b.Run(client.Name(), func(b *testing.B) {
			for b.Loop() {
				objects(client, home, "go test ./... | tail -20")
			}
		})
	}
}
