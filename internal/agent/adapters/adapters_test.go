//go:build unix

package adapters

import (
	"slices"
	"testing"

	"github.com/writ/writ/internal/agent/internal/agenttest"
)

func TestNamed(t *testing.T) {
	for _, client := range All() {
		if found, ok := Named(client.Name()); !ok || found != client {
			t.Errorf("Named(%q) = %v, %v", client.Name(), found, ok)
		}
	}
	if _, ok := Named("Claude"); ok {
		t.Error("a name matched in the wrong case")
	}
}

func TestSettingsPaths(t *testing.T) {
	paths := SettingsPaths("/home/ann", map[string]string{"CODEX_HOME": "/opt/codex"})
	for _, want := range []string{"/home/ann/.claude/settings.json", "/home/ann/.codex/hooks.json", "/opt/codex/config.toml", "/etc/codex"} {
		if !slices.Contains(paths, want) {
			t.Errorf("%s is not among %q", want, paths)
		}
	}
}

func BenchmarkSettingsPaths(b *testing.B) {
	for b.Loop() {
		SettingsPaths("/home/ann", agenttest.InProject.Env)
	}
}

func BenchmarkObjects(b *testing.B) {
	home := agenttest.WithFiles(b, map[string]string{".claude/settings.json": `{"permissions":{"deny":["Bash(curl *)","Read(./.env)"]}}`})
	for _, client := range All() {
		b.Run(client.Name(), func(b *testing.B) {
			for b.Loop() {
				agenttest.Objects(client, home, "go test ./... | tail -20")
			}
		})
	}
}
