//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/host/durable"
	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/verify/format"
)

// A lab makes each throw-away user once.
type lab struct {
	dir, bin string
	users    map[setting]*user
}

type setting struct {
	records, files int
	profile        string
	rules          int // of the user's own
}

type user struct {
	*lab
	dirs    home.Dirs
	project string
	env     []string
}

const smallRepository = 50

func (l *lab) user(s setting) *user {
	if u := l.users[s]; u != nil {
		return u
	}
	u := l.newcomer(s)
	u.setUp()
	u.addRules(s.rules)
	u.fillLedger(s.records, format.LocalTenant, time.Now)
	l.users[s] = u
	return u
}

func (u *user) setUp() {
	check(u.command("writ", "init", "--yes", "--agent", "codex").Run())
	check(u.command("writ", "stop").Run())
}

// newcomer has not set Writ up. The caller must stop its daemon.
func (l *lab) newcomer(s setting) *user {
	root := must(os.MkdirTemp(l.dir, "user"))
	u := &user{lab: l, dirs: home.Under(root, filepath.Join(root, "writ")), project: l.repository(s.files)}
	u.env = []string{"HOME=" + root, "WRIT_HOME=" + u.dirs.Config, "SHELL=/bin/bash", "PATH=" + os.Getenv("PATH")}
	check(durable.WriteFile(u.dirs.ConfigFile(), []byte("profile: "+s.profile+"\n"), 0o600))
	return u
}

func (l *lab) close() {
	for _, u := range l.users {
		_ = u.command("writ", "stop").Run()
	}
}

func (l *lab) repository(files int) string {
	dir := filepath.Join(l.dir, fmt.Sprint("repository", files))
	if _, err := os.Stat(dir); err == nil {
		return dir
	}
	for i := range files {
		path := filepath.Join(dir, "src", fmt.Sprint("area", i/2000), fmt.Sprint("part", i/20), fmt.Sprint("file", i, ".go"))
		check(os.MkdirAll(filepath.Dir(path), 0o700))
		check(os.WriteFile(path, fmt.Appendf(nil, "package part\n\nconst n = %d\n", i%100), 0o600))
	}
	for name, text := range map[string]string{"README.md": "# Project\n", ".gitignore": ".env\n", ".env": "KEY=made-up\n"} {
		check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	commit := exec.Command("sh", "-c", "git init -q && git add -A && git -c user.name=Bench -c user.email=bench@example.com -c gc.auto=0 commit -qm Start")
	commit.Dir, commit.Env = dir, []string{"PATH=" + os.Getenv("PATH")}
	check(commit.Run())
	return dir
}

func (u *user) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(u.bin, program), args...)
	cmd.Dir, cmd.Env = u.project, u.env
	return cmd
}

func (u *user) payload(tool string, input map[string]any) []byte {
	return must(json.Marshal(map[string]any{
		"session_id": canon.Digest("run", []byte(u.project))[:36], "transcript_path": u.dirs.User + "/transcript.jsonl", "cwd": u.project,
		"permission_mode": "default", "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input, "tool_use_id": "call-" + fresh,
	}))
}

func (u *user) shell(command string) []byte {
	return u.payload("Bash", map[string]any{"command": command, "description": "A command"})
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func header(cells ...string) {
	row(cells...)
	fmt.Println(strings.Repeat("| --- ", len(cells)) + "|")
}
