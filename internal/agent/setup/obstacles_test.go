//go:build unix

package setup

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func problems(t *testing.T, target Target) string {
	t.Helper()
	var all []string
	for _, obstacle := range target.Obstacles(t.Context(), thin) {
		all = append(all, obstacle.Problem)
	}
	return strings.Join(all, "\n")
}

func TestSwitchedOffHooksAreReported(t *testing.T) {
	claude := newTarget(t, "claude")
	write(t, claude.File, `{"disableAllHooks": false}`)
	if got := problems(t, claude); got != "" {
		t.Errorf("got %s", got)
	}
	local := filepath.Join(claude.machine.Dir, ".claude", "settings.local.json")
	write(t, local, `{"disableAllHooks": true}`)
	if got := problems(t, claude); !strings.HasPrefix(got, local+` has "disableAllHooks"`) {
		t.Errorf("got %s", got)
	}

	codex := newTarget(t, "codex")
	config := filepath.Join(filepath.Dir(codex.File), "config.toml")
	write(t, config, "[features]\nhooks = false\nother = { enabled = true }\n")
	if got := problems(t, codex); !strings.HasPrefix(got, config+" has features.hooks = false") {
		t.Errorf("got %s", got)
	}
}

func TestCodexTrust(t *testing.T) {
	listing := func(trust string, enabled bool) string {
		hook := fmt.Sprintf(`{"command":"writ-hook codex pre","trustStatus":%q,"enabled":%v},`, trust, enabled)
		return `"result":{"data":[{"hooks":[` + strings.Repeat(hook, 4) + `{"command":"lint","trustStatus":"untrusted"}]}]}`
	}
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	if got := problems(t, newTarget(t, "codex")); !strings.Contains(got, "codex is not on PATH") {
		t.Errorf("got %s", got)
	}
	for answer, want := range map[string]string{
		listing("trusted", true):                         "",
		listing("modified", true):                        "Codex does not trust the hooks yet.",
		listing("trusted", false):                        "Writ's hooks are disabled in Codex.",
		`"result":{"data":[{"warnings":["a bad key"]}]}`: "Codex does not load Writ's hooks. a bad key",
		`"error":{}`:                                     "Could not ask Codex whether it trusts the hooks: it refused hooks/list.",
		"junk":                                           "Could not ask Codex whether it trusts the hooks: it did not answer hooks/list.",
	} {
		write(t, filepath.Join(bin, "codex"), `#!/bin/sh
read -r _; echo '{"id":1,"result":{}}'; echo '{"method":"news"}'
read -r _; echo '{"id":2,`+answer+`}'
read -r _`)
		if got := problems(t, newTarget(t, "codex")); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
