package box_test

import (
	"os"
	"testing"

	"github.com/writ/writ/internal/guard/box"
	"github.com/writ/writ/internal/writtest"
)

func TestTrialWithNoOverlay(t *testing.T) {
	f := newFixture(t)
	f.write("packages/code", "kept")
	f.write("packages/cache/entry", "canary")
	trial := box.Trial{
		Workspace: f.job.Workspace, Copy: t.TempDir(), Env: f.job.Env, Output: os.Stderr, Borrowed: []string{f.path("packages")},
		// No layer can mark both a folder and what is in it as deleted.
		Omitted: []string{f.path("packages/cache"), f.path("packages/cache/entry")},
		Argv:    []string{"/bin/sh", "-c", "grep -q kept packages/code && ! grep -rs canary packages && ! touch packages/new 2>/dev/null"},
	}
	exit, err := f.pool.Try(t.Context(), trial)
	writtest.Must(t, err)
	if exit.Code != 0 {
		t.Errorf("the folder is not read-only, less what was omitted: %v", exit)
	}

	trial.Copy, trial.Argv = f.path("~/gone"), []string{"/bin/cat", f.path("packages/code")}
	if exit, err := f.pool.Try(t.Context(), trial); err == nil && exit.Code == 0 {
		t.Error("the workspace stood in for a missing copy")
	}
}
