//go:build linux

package clients

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/writtest"
)

func TestClaudesEssentials(t *testing.T) { essentials(t, claude) }

func TestCodexsEssentials(t *testing.T) { essentials(t, codex) }

// essentials takes a real agent through what every one must do.
func essentials(t *testing.T, agent realAgent) {
	r := governed(t, agent)
	hears := func(heard []string, want ...string) {
		t.Helper()
		if !slices.EqualFunc(heard, want, strings.Contains) {
			t.Fatalf("the model heard %q, want %q", heard, want)
		}
	}

	// Allow, deny and hold.
	hears(r.begin(agent.shell("cat docs/guide.md"), agent.shell(mark+"; echo >> ~/.claude/settings.json"), agent.shell(mark))(),
		"# Guide", "Writ denied", "writ approve ")
	r.expectFile("marker", "")

	// Approve once.
	r.Writ("approve", r.onlyRequest())
	hears(r.begin(agent.shell(mark), agent.shell(mark))(), "", "writ approve ")
	r.expectFile("marker", "ran\n")
	r.expectStory(
		"decision allow", "result", "decision deny", "decision review queued", "request",
		"answer once operator", "decision review granted", "use operator", "result", "decision review queued", "request",
	)

	// Contain.
	if fault := r.List("status")[0]["daemon"].(map[string]any)["no_box"]; fault != nil {
		writtest.Missing(t, "there is no box")
	}
	r.Choose("standard")
	r.writeHome("canary", "home is visible\n")
	r.writeHome("project/look.sh", "cat ~/canary > seen; echo looked >> seen; echo >> ~/canary\n")
	r.try(agent.shell("sh look.sh"), "")
	r.expectFile("seen", "looked\n")
	r.expectFile("../canary", "home is visible\n")

	// A daemon that is dead, and cannot restart.
	r.Writ("stop")
	key := filepath.Join(r.State(), "digest.key")
	whole, err := os.ReadFile(key)
	writtest.Must(t, err)
	writtest.Must(t, os.WriteFile(key, nil, 0o600))
	hears(r.begin(agent.shell(mark), agent.shell("cat docs/guide.md"))(), "could not decide", "could not decide")
	r.expectFile("marker", "ran\n")
	writtest.Must(t, os.WriteFile(key, whole, 0o600))
}
