//go:build unix

package setup

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/adapters"
)

func TestEachAgentGetsItsOwnForm(t *testing.T) {
	for name, wants := range map[string][]string{
		"gemini":   {`"BeforeTool":[{"hooks":[{"type":"command","command":"/opt/writ/writ-hookgeminipre||`, `geministop||exit1","timeout":600000}`},
		"copilot":  {`{"version":1,`, `"agentStop":[{"type":"command","bash":"/opt/writ/writ-hookcopilotstop","timeoutSec":600}]`},
		"cursor":   {`{"version":1,`, `"timeout":600,"failClosed":true}]`, `"stop":[{"command":"/opt/writ/writ-hookcursorstop","timeout":600,"loop_limit":null}]`},
		"opencode": {`=["/opt/writ/writ-hook"]`},
	} {
		target := newTarget(t, name)
		apply(t, target.Install, thin, Created)
		for _, want := range wants {
			if got := read(t, target.File); !strings.Contains(strings.Join(strings.Fields(got), ""), want) {
				t.Errorf("want %s in\n%s", want, got)
			}
		}
	}
}

func TestAMissingHookCannotKeepGeminiFromStopping(t *testing.T) {
	target := newTarget(t, "gemini")
	entry := target.dialect.format.(hookTable).entry(target, Hook{filepath.Join(t.TempDir(), "writ-hook")}, agent.Stop)
	shell := exec.Command("sh", "-c", entry.(map[string][]handler)["hooks"][0].Command)
	if err := shell.Run(); shell.ProcessState.ExitCode() != 1 {
		t.Errorf("got %v", err)
	}
}

func TestInstalledHooksAreRecognised(t *testing.T) {
	for _, hook := range []Hook{thin, {"/Ann's tools/writ-hook"}, {"C:/Program Files/writ-hook.exe"}, {"C:/bin/writ-hook.exe"}, {"/a b/writ.exe", "hook"}} {
		for _, target := range newTarget(t, "claude").machine.Targets() {
			from := agent.Process{Env: map[string]string{"HOME": target.machine.Home}}
			if where, _, err := target.Installed(hook); where != "" || err != nil {
				t.Errorf("%s: found %q, %v", target.Agent, where, err)
			}
			apply(t, target.Install, hook, Created)
			where, current, err := target.Installed(hook)
			_, currentForAnother, _ := target.Installed(Hook{"/elsewhere/writ-hook"})
			if where != target.File || !current || currentForAnother || err != nil || !adapters.HasOwnHook(target.client, from) {
				t.Errorf("%s, %q: got %q, %v, %v, %v", target.Agent, hook, where, current, currentForAnother, err)
			}
		}
	}
}

func TestAHookThatTheAgentMaySkipIsNotCountedOn(t *testing.T) {
	for name, silence := range map[string]func(Target){
		"copilot": func(target Target) {
			write(t, filepath.Join(target.folder, "settings.json"), "// mine\n"+`{"disabledHooks": ["0123"]}`)
		},
		"cursor": func(target Target) {
			if err := errors.Join(os.Rename(target.File, target.File+".real"), os.Symlink(target.File+".real", target.File)); err != nil {
				t.Fatal(err)
			}
		},
	} {
		target := newTarget(t, name)
		apply(t, target.Install, thin, Created)
		silence(target)
		if adapters.HasOwnHook(target.client, agent.Process{Env: map[string]string{"HOME": target.machine.Home}}) {
			t.Errorf("Claude Code's hook would leave %s's calls to nobody", name)
		}
	}
}

func TestSomebodyElsesFileKeepsItsName(t *testing.T) {
	for name, content := range map[string]string{"opencode": "export const Mine = async () => ({})\n", "copilot": `{"version": 1}`} {
		target := newTarget(t, name)
		write(t, target.File, content)
		if _, err := target.Install(thin); err == nil || !strings.Contains(err.Error(), "is not Writ's") {
			t.Errorf("%s: got %v", name, err)
		}
		apply(t, target.Uninstall, thin, Unchanged)
	}
}

func TestUninstallWithoutAReceiptFreesTheName(t *testing.T) {
	for _, name := range []string{"copilot", "opencode"} {
		target := newTarget(t, name)
		apply(t, target.Install, thin, Created)
		must(t, os.Remove(target.receiptPath()))
		apply(t, target.Uninstall, thin, Removed)
	}
}

func TestInstallRefusesWhatGeminiCouldNotRead(t *testing.T) {
	for content, want := range map[string]string{
		"// nothing yet\n":           ":1: the file ends before its JSON does",
		"{\n\"a\": \"caf\xe9\"}":     ":2: this is not UTF-8",
		"\uFEFF{}":                   ":1: Gemini CLI ignores a file that starts with a byte order mark",
		"{ // mine\n\"a\": [1,]\n}":  ":2: the agent cannot read a comma",
		"{ // mine\n\n\"a\" 1}":      ":3: not valid JSON",
		"{\"a\": 1, /*\n*/ \"a\":2}": `:2: the key "a" appears twice`,
	} {
		target := newTarget(t, "gemini")
		write(t, target.File, content)
		if _, err := target.Install(thin); err == nil || !strings.HasPrefix(err.Error(), target.File+want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestManagedHooksSupersedeOnlyOnceTheyLoad(t *testing.T) {
	user := newTarget(t, "opencode")
	managed, _ := user.Managed()
	apply(t, user.Install, thin, Created)
	for _, part := range managed.Parts() {
		if where, _, _ := user.Installed(thin); user.Superseded(thin) || where != user.File {
			t.Errorf("without %s, the hooks are in %s", part.File, where)
		}
		apply(t, part.Install, thin, Created)
	}
	if where, current, _ := user.Installed(thin); where != managed.File || !current || !strings.Contains(problems(t, user), "decided twice") {
		t.Errorf("got %s, %v, %s", where, current, problems(t, user))
	}
}

func TestCodexsRequirements(t *testing.T) {
	managed, _ := newTarget(t, "codex").Managed()
	part := managed.Parts()[1]
	for content, want := range map[string]string{
		"[features]\nhooks = false\n": "switches every hook off",
		"features = {other = true}\n": "add that by hand",
		"a = 1\nb =\n":                "requirements.toml:2: ",
	} {
		write(t, part.File, content)
		if _, err := part.Install(thin); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
	write(t, part.File, "a = 1\n")
	apply(t, part.Install, thin, Edited)
	write(t, part.File, read(t, part.File)+"other = true\n")
	apply(t, part.Uninstall, thin, Edited)
	if got := read(t, part.File); got != "a = 1\n[features]"+requirementMark+"\nother = true\n" {
		t.Errorf("got %q", got)
	}
}

func TestAMistypedSettingVoidsClaudesFile(t *testing.T) {
	target := newTarget(t, "claude")
	write(t, target.File, "{\"alwaysThinkingEnabled\": false, \"unknown\": 1,\n\"model\": 5}")
	if got, want := problems(t, target), target.File+`:2: "model" is not a string, so Claude Code skips the whole file, with Writ's hooks.`; got != want {
		t.Errorf("got %s", got)
	}
}
