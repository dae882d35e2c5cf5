//go:build unix

package clients

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/writ/writ/internal/writtest"
)

// withSettings returns a user who has Claude Code's settings, and no agent on PATH.
func withSettings(t *testing.T) *rig {
	r := &rig{User: writtest.NewUser(t)}
	tools := t.TempDir()
	for _, tool := range []string{"sh", "git", "rm"} {
		writtest.Must(t, os.Symlink(writtest.Need(t, tool), filepath.Join(tools, tool)))
	}
	r.Env = append(r.Env, "PATH="+tools)
	return r
}

const (
	claudeSettings = "../.claude/settings.json"
	codexHooks     = "../.codex/hooks.json"
	writConfig     = "../.config/writ/config.yaml"
)

func TestInitThenUninstall(t *testing.T) {
	r := withSettings(t)
	agents := r.List("init", "--yes")[0]["agents"].([]any)
	if found := agents[0].(map[string]any); len(agents) != 1 || found["agent"] != "claude" || found["effect"] != "edited" || found["proved"] != true {
		t.Errorf("got %v", agents)
	}
	r.expectFile(writConfig, "profile: standard\n")
	if denials := r.List("log", "--verdict", "deny"); len(denials) != 1 {
		t.Errorf("want the probe's denial, got %v", denials)
	}

	installed := r.file(claudeSettings)
	r.Writ("init") // has nothing to ask
	r.expectFile(claudeSettings, installed)
	if out := r.Writ("init", "--yes", "--agent", "codex"); !strings.Contains(out, "/hooks") {
		t.Errorf("the trust step is missing from:\n%s", out)
	}

	ledger := filepath.Join(r.State(), "ledger.db")
	if out := r.Writ("uninstall"); !strings.Contains(out, ledger) {
		t.Errorf("the ledger is missing from:\n%s", out)
	}
	r.expectFile(claudeSettings, "{}\n")
	if _, err := os.Stat(filepath.Join(r.Home, ".codex")); err == nil {
		t.Error("Codex's folder was left behind")
	}
	if r.List("stop")[0]["stopped"] != false || len(r.List("log", "--verdict", "deny")) != 3 {
		t.Error("want the daemon stopped and the ledger kept")
	}
}

func TestInitChangesNothingWhenItRefuses(t *testing.T) {
	r := withSettings(t)
	r.writeHome(".codex/hooks.json", "{\n// mine\n}")
	for args, complaint := range map[string]string{
		"--agent claude":                     "Add --yes",
		"--yes":                              "hooks.json:2: not valid JSON",
		"--yes --agent clod":                 `not "clod"`,
		"--yes --agent claude --profile lax": `no profile "lax"`,
	} {
		if out := r.Run("", "writ", strings.Fields("init "+args)...); out.Exit != 2 || !strings.Contains(out.Stderr, complaint) {
			t.Errorf("%s: got %+v, want %q", args, out, complaint)
		}
		r.expectFile(claudeSettings, "{}\n")
		r.expectFile(writConfig, "")
	}
}

func TestInitAsksOnATerminal(t *testing.T) {
	r := withSettings(t)
	screen, keyboard := r.onTerminal("writ", "init")
	writtest.Eventually(t, "writ asks", func() bool { return screen.shows("settings.json") && screen.shows("[y/N]") })
	r.expectFile(claudeSettings, "{}\n")
	_, err := io.WriteString(keyboard, "y\n")
	writtest.Must(t, err)
	writtest.Eventually(t, "the hook is proved", func() bool { return screen.shows("✓") })
}

func TestInitDoesNotTakeAFaultForADenial(t *testing.T) {
	r := withSettings(t)
	r.writeHome(".config/writ/policy/broken.cedar", "forbid (")
	if out := r.Run("", "writ", "init", "--yes"); out.Exit != 1 || !strings.Contains(out.Stdout, "broken.cedar") {
		t.Errorf("got %+v", out)
	}
}

func TestInitWithWritAlone(t *testing.T) {
	r := withSettings(t)
	bin := filepath.Join(t.TempDir(), "bin")
	writtest.Must(t, os.CopyFS(bin, os.DirFS(r.Bin)))
	writtest.Must(t, os.Remove(filepath.Join(bin, "writ-hook")))
	out := r.Run("", filepath.Join(bin, "writ"), "init", "--yes", "--agent", "codex")
	if out.Exit != 0 || !strings.Contains(r.file(codexHooks), "/bin/writ hook codex pre") {
		t.Errorf("got %+v\n%s", out, r.file(codexHooks))
	}
}
