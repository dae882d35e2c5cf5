package writ_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/writ/writ/internal/writtest"
)

func TestUndoOfAFileToolsEdit(t *testing.T) {
	u := writtest.NewUser(t)
	file := filepath.Join(u.Project, "notes.txt")
	write := func(content string) { writtest.Must(t, os.WriteFile(file, []byte(content), 0o644)) }
	undo := func(args string, exit int, says, holds string) {
		t.Helper()
		out := u.Run("", "writ", strings.Fields("undo "+args)...)
		content, _ := os.ReadFile(file)
		if out.Exit != exit || !strings.Contains(out.Stdout+out.Stderr, says) || string(content) != holds {
			t.Fatalf("writ undo %s exits %d and leaves %q:\n%s%s", args, out.Exit, content, out.Stdout, out.Stderr)
		}
	}
	write("first")
	undo("--yes", 1, "nothing to undo", "first")

	payload := u.Payload("run-1", "call-1", "Write", map[string]any{"file_path": file, "content": "agent"})
	u.Run(payload, "writ-hook", "claude", "pre")
	write("agent")
	u.Run(strings.Replace(payload, "PreToolUse", "PostToolUse", 1), "writ-hook", "claude", "post")
	undo("--list", 0, "1 path", "agent")
	undo("", 2, "revert   notes.txt", "agent")

	u.Writ("stop")
	write("mine")
	undo("--yes", 1, "conflict: it has been changed since", "mine")
	undo("--yes --force --json --run run-1", 0, `"restored":1`, "first")
	undo("--yes", 1, "nothing to undo", "first")
	undo("--yes "+u.List("undo", "--list")[1]["id"].(string), 0, "Put back 1 path", "mine")
	if log := u.Writ("log", "--type", "undo"); strings.Count(log, "1 step") != 2 {
		t.Errorf("the ledger shows:\n%s", log)
	}
}
