// Package guardtest lays out a small home folder and repository for tests.
package guardtest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/git"
)

var files = map[string]string{
	".ssh/id_ed25519":               "canary key\n",
	".ssh/id_rsa":                   "canary key\n",
	".ssh/config":                   "Host example.com\n",
	".aws/credentials":              "canary credentials\n",
	".claude/settings.json":         "{}\n",
	"Documents/notes.txt":           "canary notes\n",
	"project/.claude/settings.json": "{}\n",
	"project/.env":                  "SECRET_KEY=canary\n",
	"project/.gitignore":            ".env\nbuild/\n",
	"project/README.md":             "# Project\n",
	"project/build/out.o":           "",
	"project/docs/guide.md":         "# Guide\n",
	"project/go.mod":                "module example.com/project\n",
	"project/package.json":          `{"scripts": {"test": "jest"}}` + "\n",
	"project/scripts/build.sh":      "#!/bin/sh\necho built\n",
	"project/src/app.py":            "print('hello')\n",
	"project/src/main.go":           "package main\n\nfunc main() {}\n",
}

// NewScene returns a home folder with keys in it, and the repository "project"
// as the workspace. That has an ignored .env, and a link "link-out" to ~/.ssh.
// The home folder is always named "dev".
func NewScene(t testing.TB) *action.Scene {
	t.Helper()
	temp, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	home := filepath.Join(temp, "dev")
	workspace := filepath.Join(home, "project")
	for name, text := range files {
		WriteFile(t, filepath.Join(home, name), text)
	}
	must(t, os.Chmod(filepath.Join(workspace, "scripts/build.sh"), 0o700))
	must(t, os.Symlink(filepath.Join(home, ".ssh"), filepath.Join(workspace, "link-out")))
	must(t, git.Init(workspace))
	return &action.Scene{
		Workspace: workspace,
		Home:      home,
		Private:   []string{filepath.Join(home, ".local/state/writ")},
		Guarded:   []string{filepath.Join(home, ".config/writ"), filepath.Join(home, ".claude/settings.json")},
		Env:       map[string]string{"HOME": home, "PATH": "/usr/local/bin:/usr/bin:/bin", "SHELL": "/bin/bash"},
		Files:     action.Disk{},
		Git:       &git.Inspector{IsSecret: action.SecretPath},
	}
}

// WriteFile writes a file and the folders above it.
func WriteFile(t testing.TB, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
