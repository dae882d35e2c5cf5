//go:build unix

package edge_test

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/writ/writ/internal/edge"
	"github.com/writ/writ/internal/hook"
	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/internal/writtest"
)

// runVariable makes the test program act as `writ run`.
const runVariable = "EDGE_TEST_RUN"

func TestMain(m *testing.M) {
	if os.Getenv(runVariable) != "" {
		os.Exit(hook.Run("/no/writ", os.Args[1:]))
	}
	os.Exit(buildAndRun(m))
}

func buildAndRun(m *testing.M) int {
	bin, err := os.MkdirTemp("", "writ bin's-")
	if err == nil {
		defer os.RemoveAll(bin)
		err = writtest.Build(bin, "../../cmd/writ-hook")
	}
	if err != nil {
		panic(err)
	}
	client = filepath.Join(bin, "writ-hook")
	return m.Run()
}

var client string

// A rig is an edge that runs each command plainly, and a shell that calls it.
type rig struct {
	*edge.Server
	t        testing.TB
	dir      string
	shell    string
	env      []string
	listener net.Listener
	// sandboxed clients are refused the socket, as under an agent's own sandbox.
	sandboxed bool
}

func newRig(t testing.TB) *rig {
	user, err := filepath.EvalSymlinks(t.TempDir())
	writtest.Must(t, err)
	dirs := home.Dirs{User: user, State: filepath.Join(user, ".local/state/writ")}
	writtest.Must(t, os.MkdirAll(dirs.State, 0o700))
	r := &rig{Server: &edge.Server{Serve: runPlainly, Dirs: dirs, Client: []string{client}}, t: t, dir: user, shell: "/bin/bash"}
	r.env = []string{"HOME=" + user, "PATH=/usr/bin:/bin"}
	for _, name := range []string{"WRIT_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, "")
	}
	writtest.Must(t, home.WithAddress(dirs.AgentSocket(), func(address string) (err error) {
		r.listener, err = net.Listen("unix", address)
		return err
	}))
	r.listener.(*net.UnixListener).SetUnlinkOnClose(false)
	ctx := t.Context()
	var work sync.WaitGroup
	work.Go(func() {
		for conn, err := r.listener.Accept(); err == nil; conn, err = r.listener.Accept() {
			work.Go(func() {
				if request, err := hook.ReadRequest(bufio.NewReader(conn)); err == nil {
					r.Adopt(ctx, conn, request)
				}
			})
		}
	})
	t.Cleanup(func() {
		r.listener.Close()
		r.Close()
		work.Wait()
	})
	return r
}

// overEachTransport runs a test by the socket, and by named pipes.
func overEachTransport(t *testing.T, test func(*testing.T, *rig)) {
	t.Run("socket", func(t *testing.T) { test(t, newRig(t)) })
	t.Run("pipes", func(t *testing.T) { test(t, newSandboxedRig(t)) })
}

func newSandboxedRig(t *testing.T) *rig {
	r := newRig(t)
	r.sandboxed = true
	writtest.Must(t, os.Chmod(r.Dirs.AgentSocket(), 0))
	return r
}

func runPlainly(ctx context.Context, s *edge.Session) {
	argv := s.Argv
	if argv == nil {
		argv = s.Shell()
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.ExtraFiles = s.Dir, s.Env, s.Extra
	cmd.Stdin, cmd.Stdout, cmd.Stderr = s.Stdio[0], s.Stdio[1], s.Stdio[2]
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		s.Say(err.Error())
		s.Finish(127, 0)
		return
	}
	s.Started()
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for ending := ctx.Done(); ; {
		select {
		case <-ending:
			ending = nil
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		case signal := <-s.Signals:
			_ = syscall.Kill(-cmd.Process.Pid, signal.(syscall.Signal))
		case <-ended:
			status := cmd.ProcessState.Sys().(syscall.WaitStatus)
			s.Finish(status.ExitStatus(), max(0, int(status.Signal())))
			return
		}
	}
}

func (r *rig) offer(command string, keepDir bool) string {
	r.t.Helper()
	rewritten, err := r.Offer(rand.Text(), command, keepDir)
	writtest.Must(r.t, err)
	return rewritten
}

// command prepares the shell in which an agent would run a script.
func (r *rig) command(script string) *exec.Cmd { return r.program(r.shell, "-c", script) }

// writRun prepares what `writ run` does.
func (r *rig) writRun(argv ...string) *exec.Cmd {
	self, err := os.Executable()
	writtest.Must(r.t, err)
	cmd := r.program(self, argv...)
	cmd.Env = append(cmd.Env, runVariable+"=1")
	return cmd
}

func (r *rig) program(argv0 string, args ...string) *exec.Cmd {
	if r.sandboxed && os.Getuid() == 0 { // root would take no notice of the socket's mode
		argv0, args = writtest.Need(r.t, "setpriv"), append([]string{"--bounding-set=-dac_override", argv0}, args...)
	}
	ctx, cancel := context.WithTimeout(r.t.Context(), time.Minute)
	r.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, argv0, args...)
	cmd.Dir, cmd.Env = r.dir, append([]string{"SHELL=" + r.shell}, r.env...)
	return cmd
}

// An outcome is what a caller sees of a command. status is as Go words it.
type outcome struct{ stdout, stderr, status string }

func collect(cmd *exec.Cmd) outcome {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	_ = cmd.Run()
	return outcome{stdout.String(), stderr.String(), strings.TrimSuffix(cmd.ProcessState.String(), " (core dumped)")}
}

const success = "exit status 0"

func (r *rig) expect(cmd *exec.Cmd, want outcome) {
	r.t.Helper()
	if got := collect(cmd); got != want {
		r.t.Errorf("%s\ngot  %.300q\nwant %.300q", cmd, got, want)
	}
}

// begin starts a command through the edge, and returns once it has written a line.
func (r *rig) begin(cmd *exec.Cmd) (first string, rest io.Reader) {
	r.t.Helper()
	stdout, err := cmd.StdoutPipe()
	writtest.Must(r.t, err)
	writtest.Must(r.t, cmd.Start())
	lines := bufio.NewReader(stdout)
	first, err = lines.ReadString('\n')
	writtest.Must(r.t, err)
	return strings.TrimSpace(first), lines
}

func (r *rig) exists(name string) bool {
	_, err := os.Lstat(filepath.Join(r.dir, name))
	return err == nil
}
