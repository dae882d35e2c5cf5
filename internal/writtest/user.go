package writtest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/guardtest"
)

// A User has a home folder and a repository, laid out by [guardtest.NewScene],
// and an environment that shares nothing with the real one but PATH.
type User struct {
	T             testing.TB
	Home, Project string
	Bin           string
	Env           []string
	Breaches      bool // the test means to leave a ledger that does not replay cleanly

	attributes *syscall.SysProcAttr
}

var crashReport = regexp.MustCompile(`DATA RACE|panic|crashed`)

// NewUser returns a user with no configuration, whose daemon is stopped and whose ledger is replayed when the test ends.
func NewUser(t testing.TB) *User {
	t.Helper()
	scene := guardtest.NewScene(t)
	u := &User{T: t, Home: scene.Home, Project: scene.Workspace, Bin: Bin}
	u.Env = []string{"HOME=" + u.Home, "SHELL=/bin/bash", "PATH=" + Bin + string(os.PathListSeparator) + os.Getenv("PATH")}
	u.Env = append(u.Env, "GORACE=atexit_sleep_ms=0") // or under -race each program lingers for a second
	t.Cleanup(u.Finish)
	return u
}

// Finish stops the daemon, and checks its log and its ledger.
func (u *User) Finish() {
	u.Run("", "writ", "stop")
	// Nothing else would notice these in a process of its own.
	if log, _ := os.ReadFile(filepath.Join(u.State(), "daemon.log")); crashReport.Match(log) {
		u.T.Errorf("the daemon reported:\n%s", log)
	}
	if db, err := ledger.OpenReader(filepath.Join(u.State(), "ledger.db")); err == nil && !u.Breaches {
		defer db.Close()
		guardtest.CheckReplay(u.T, db)
	}
}

// Choose sets the user's profile.
func (u *User) Choose(profile string) *User {
	u.T.Helper()
	guardtest.WriteFile(u.T, strings.TrimSpace(u.Writ("config", "path")), "profile: "+profile+"\n")
	return u
}

// State is the folder of the user's ledger and sockets.
func (u *User) State() string { return filepath.Join(u.Home, ".local/state/writ") }

// Command prepares one of the built programs, or one given by its path, to run in the project.
func (u *User) Command(program string, args ...string) *exec.Cmd {
	if !filepath.IsAbs(program) {
		program = filepath.Join(u.Bin, program)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = u.Project, u.Env, u.attributes
	return cmd
}

// Output is what a program left behind. Exit is -1 if it did not exit by itself.
type Output struct {
	Stdout, Stderr string
	Exit           int
}

// Run runs a program to its end.
func (u *User) Run(input, program string, args ...string) Output {
	var stdout, stderr bytes.Buffer
	cmd := u.Command(program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		stderr.WriteString(err.Error())
	}
	return Output{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Writ runs a writ command that must succeed, and returns what it printed.
func (u *User) Writ(args ...string) string {
	u.T.Helper()
	out := u.Run("", "writ", args...)
	if out.Exit != 0 {
		u.T.Fatalf("writ %s: exit %d\n%s%s", strings.Join(args, " "), out.Exit, out.Stdout, out.Stderr)
	}
	return out.Stdout
}

// List runs a writ command with --json, and returns each line's object.
func (u *User) List(args ...string) (objects []map[string]any) {
	u.T.Helper()
	for line := range strings.Lines(u.Writ(append(args, "--json")...)) {
		var object map[string]any
		Must(u.T, json.Unmarshal([]byte(line), &object))
		objects = append(objects, object)
	}
	return objects
}

// Payload is what both Claude Code and Codex send before a tool call.
func (u *User) Payload(run, call, tool string, input map[string]any) string {
	payload, _ := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "session_id": run, "tool_use_id": call, "cwd": u.Project,
		"permission_mode": "default", "tool_name": tool, "tool_input": input,
	})
	return string(payload)
}

// Propose puts a shell command to the hook as Codex would. Nothing is run.
func (u *User) Propose(run, call, command string) Output {
	return u.Run(u.Payload(run, call, "Bash", map[string]any{"command": command}), "writ-hook", "codex", "pre")
}

// Eventually waits for something that another process is about to do.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}
