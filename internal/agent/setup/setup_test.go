//go:build unix

package setup

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

var thin = Hook{"/opt/writ/writ-hook"}

// newTarget returns an agent in a throw-away home, with nothing of it on PATH.
func newTarget(t *testing.T, name string) Target {
	t.Helper()
	machine := Machine{Home: t.TempDir(), Dir: t.TempDir(), State: t.TempDir(), Root: t.TempDir(), Env: []string{"PATH=/usr/bin:/bin"}}
	for _, target := range machine.Targets() {
		if target.Agent == name {
			return target
		}
	}
	t.Fatalf("there is no agent %s", name)
	return Target{}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o700))
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func apply(t *testing.T, plan func(Hook) (Edit, error), hook Hook, want Effect) {
	t.Helper()
	edit, err := plan(hook)
	must(t, err)
	if edit.Effect() != want {
		t.Fatalf("the file would be %s, not %s:\n%s", edit.Effect(), want, edit.After)
	}
	must(t, edit.Apply())
}

func TestInstallFollowsTheFilesLayout(t *testing.T) {
	target := newTarget(t, "codex")
	write(t, target.File, "{\n\t\"hooks\": {\n\t\t\"Stop\": [\n\t\t\t{\"hooks\": [{\"command\": \"say done\"}]}\n\t\t]\n\t}\n}")
	apply(t, target.Install, thin, Edited)
	want := `{
	"hooks": {
		"Stop": [
			{"hooks": [{"command": "say done"}]},
			{
				"hooks": [
					{
						"type": "command",
						"command": "/opt/writ/writ-hook codex stop",
						"timeout": 600
					}
				]
			}
		],
		"SessionStart": [
`
	got := read(t, target.File)
	if !strings.HasPrefix(got, want) || !strings.Contains(got, "\"timeout\": 600,\n\t\t\t\t\t\t\"onFailure\": \"block\"") {
		t.Errorf("got\n%s", got)
	}
}

func TestUninstallRestoresEveryByte(t *testing.T) {
	for name, original := range map[string]string{
		"empty":         "",
		"blank":         " \n",
		"empty object":  "{ }",
		"one line":      `{"model":"caf\u00e9","n":1.50}`,
		"odd spacing":   "\n{\n    \"b\" : 1 ,\n\n    \"a\":[ ]  \n}\n\n",
		"from Windows":  "\uFEFF{\r\n  \"model\": \"x\"\r\n}\r\n",
		"empty hooks":   "{\n  \"hooks\": {\n  },\n  \"z\": 1\n}\n",
		"an empty list": `{"hooks": {"Stop": [ ], "Other": []}}`,
		"others' hooks": `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"command": "lint hook claude pre"}]}, 7, {"hooks": []}]}}`,
	} {
		t.Run(name, func(t *testing.T) {
			target := newTarget(t, "claude")
			write(t, target.File, original)
			apply(t, target.Install, thin, Edited)
			installed := read(t, target.File)
			if !jsontext.Value(strings.TrimPrefix(installed, "\uFEFF")).IsValid() || strings.Count(installed, thin[0]) != len(dialects["claude"].events) {
				t.Errorf("installed:\n%s", installed)
			}
			if strings.Contains(original, "\r") && strings.Count(installed, "\n") != strings.Count(installed, "\r\n") {
				t.Errorf("mixed line ends: %q", installed)
			}
			apply(t, target.Install, thin, Unchanged)

			moved := Hook{"/Ann's tools/writ", "hook"}
			apply(t, target.Install, moved, Edited)
			if updated := read(t, target.File); strings.Contains(updated, thin[0]) || strings.Count(updated, "s tools/writ") != len(dialects["claude"].events) {
				t.Errorf("after the program moved:\n%s", updated)
			}
			apply(t, target.Uninstall, thin, Edited)
			if got := read(t, target.File); got != original {
				t.Errorf("got %q, want %q", got, original)
			}
			apply(t, target.Uninstall, thin, Unchanged)
		})
	}
}

func TestUninstallRemovesWhatInstallCreated(t *testing.T) {
	target := newTarget(t, "codex")
	apply(t, target.Install, thin, Created)
	apply(t, target.Uninstall, thin, Removed)
	if left, _ := os.ReadDir(target.machine.Home); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestUninstallKeepsLaterChanges(t *testing.T) {
	target := newTarget(t, "claude")
	apply(t, target.Install, thin, Created)
	write(t, target.File, strings.Replace(read(t, target.File), "{", "{\n  \"model\": \"x\" ,", 1))
	apply(t, target.Uninstall, thin, Edited)
	if got, want := read(t, target.File), "{\n  \"model\": \"x\"\n}\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestInstallRepairsNarrowedAndRepeatedHooks(t *testing.T) {
	target := newTarget(t, "claude")
	const own, other = `{"command":"writ-hook claude pre"}`, `{"command":"lint"}`
	write(t, target.File, `{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[`+own+`]},{"hooks":[`+own+`,`+other+`]},{"hooks":[`+own+`]}]}}`)
	apply(t, target.Install, thin, Edited)
	got := read(t, target.File)
	if strings.Count(got, "claude pre") != 1 || strings.Contains(got, "matcher") || !strings.Contains(got, `"block"}]},{"hooks":[`+other+`]}]`) {
		t.Errorf("got %s", got)
	}
}

func TestEditsGoThroughLinksAndKeepTheMode(t *testing.T) {
	target := newTarget(t, "claude")
	kept := filepath.Join(t.TempDir(), "dotfiles.json")
	must(t, os.Mkdir(filepath.Dir(target.File), 0o700))
	must(t, os.Symlink(kept, target.File))
	if _, err := target.Install(thin); err == nil {
		t.Error("a dangling link would have been replaced")
	}
	write(t, kept, "{}")
	must(t, os.Chmod(kept, 0o640))
	apply(t, target.Install, thin, Edited)
	if info, err := os.Stat(kept); err != nil || info.Mode() != 0o640 || !strings.Contains(read(t, kept), thin[0]) {
		t.Errorf("the link's target: %v, %v", info, err)
	}
}

func TestInstallRefusesWhatTheAgentCouldNotRead(t *testing.T) {
	for content, want := range map[string]string{
		"{\n// mine\n}":                   ":2: not valid JSON",
		"{\n\"a\": 1,}":                   ":2: not valid JSON",
		"{\n\"a\": [":                     ":2: the file ends",
		"{\"hooks\": {},\n\"hooks\": {}}": `:2: the key "hooks" appears twice`,
		"[]":                              ":1: the settings must be a JSON object",
		"{\n\"hooks\": []}":               `:2: "hooks" must be an object`,
		"{\"hooks\": {\n\n\"Stop\": {}}}": `:3: "Stop" must be a list`,
		"\uFEFF{}":                        ":1: Codex ignores a file that starts with a byte order mark",
		"\xff\xfe{\x00}\x00":              ":1: this is not UTF-8",
	} {
		target := newTarget(t, "codex")
		write(t, target.File, content)
		if _, err := target.Install(thin); err == nil || !strings.HasPrefix(err.Error(), target.File+want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
		apply(t, target.Uninstall, thin, Unchanged)
	}
}

func TestUninstallDoesNotOverlookHooksSavedAsUTF16(t *testing.T) {
	target := newTarget(t, "claude")
	apply(t, target.Install, thin, Created)
	write(t, target.File, "\xff\xfe"+strings.Join(strings.Split(read(t, target.File), ""), "\x00")+"\x00")
	if _, err := target.Uninstall(thin); err == nil || !strings.HasPrefix(err.Error(), target.File+":1: this is not UTF-8") {
		t.Errorf("got %v", err)
	}
}

func TestApplyYieldsToAnotherWriter(t *testing.T) {
	target := newTarget(t, "claude")
	edit, err := target.Install(thin)
	must(t, err)
	write(t, target.File, `{"model":"x"}`)
	if err := edit.Apply(); err == nil || read(t, target.File) != `{"model":"x"}` {
		t.Errorf("got %v, and %s", err, read(t, target.File))
	}
}

func TestReceiptHoldsNoCopyOfOrdinarySettings(t *testing.T) {
	target := newTarget(t, "claude")
	write(t, target.File, `{"env":{"KEY":"made-up"}}`)
	apply(t, target.Install, thin, Edited)
	if r := read(t, target.receiptPath()); strings.Contains(r, "made-up") {
		t.Errorf("got %s", r)
	}
}

func TestTargetsFollowMovedFolders(t *testing.T) {
	t.Setenv("PATH", "")
	moved := t.TempDir()
	targets := Machine{Home: t.TempDir(), Env: []string{"CODEX_HOME=" + moved}}.Targets()
	if claude := targets[0]; claude.Present() {
		t.Errorf("found %+v", claude)
	}
	if codex := targets[1]; !codex.Present() || codex.File != filepath.Join(moved, "hooks.json") {
		t.Errorf("got %+v", codex)
	}
}
