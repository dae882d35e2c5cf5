package sandbox_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/writ/writ/internal/host/sandbox"
	"github.com/writ/writ/internal/writtest"
)

func TestMain(m *testing.M) {
	sandbox.InitIfAsked(os.Args[1:])
	if len(os.Args) > 2 && os.Args[1] == "probe" {
		os.Exit(probe(os.Args[2], os.Args[3:]))
	}
	os.Exit(m.Run())
}

// TestAsOrdinaryUser runs every other test again, if they were run as root.
func TestAsOrdinaryUser(t *testing.T) {
	writtest.Long(t)
	const nobody = 65534
	if os.Geteuid() != 0 {
		t.Skip("the other tests were")
	}
	needBox(t)
	dir := t.TempDir()
	content, err := os.ReadFile(self(t))
	writtest.Must(t, err)
	writtest.Must(t, os.WriteFile(dir+"/tests", content, 0o755))
	writtest.Must(t, os.Chmod(filepath.Dir(dir), 0o755))
	cmd := exec.Command(dir+"/tests", "-test.timeout=3m")
	cmd.Dir, cmd.Env = dir, []string{"PATH=/usr/bin:/bin", "CI=" + os.Getenv("CI")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func self(t testing.TB) string {
	program, err := os.Executable()
	writtest.Must(t, err)
	return program
}

// A scene is a home folder with a workspace in it, and a box once one is needed.
type scene struct {
	testing.TB
	root, home string
	spec       sandbox.Spec
	started    *sandbox.Box
}

var unavailable = sync.OnceValue(func() error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	return sandbox.Check(program)
})

func needBox(t testing.TB) {
	t.Helper()
	if err := unavailable(); err != nil {
		writtest.Missing(t, err.Error())
	}
}

func newScene(t testing.TB) *scene {
	needBox(t)
	root, err := filepath.EvalSymlinks(t.TempDir())
	writtest.Must(t, err)
	s := &scene{TB: t, root: root, home: root + "/home"}
	s.spec = sandbox.Spec{
		Program: self(t), Dir: root + "/box", Workspace: s.home + "/project",
		Mounts:          []sandbox.Mount{{Path: s.home, Access: sandbox.Hidden}, {Path: "/tools/probe", Source: self(t)}},
		ProtectedPlaces: []string{".git", ".envrc", ".husky", ".claude/settings.json", ".github/workflows"},
		Unwatched:       []string{"node_modules"},
	}
	writtest.Must(t, os.MkdirAll(s.spec.Workspace, 0o755))
	return s
}

func (s *scene) box() *sandbox.Box {
	s.Helper()
	if s.started == nil {
		box, err := sandbox.Start(s.spec)
		writtest.Must(s, err)
		s.Cleanup(func() { writtest.Must(s, box.Close()) })
		s.started = box
	}
	return s.started
}

func (s *scene) path(name string) string { return filepath.Join(s.spec.Workspace, name) }

func (s *scene) env() []string {
	return []string{
		"PATH=/usr/bin:/bin:/tools", "HOME=" + s.home, "LC_ALL=C", "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true",
		"GIT_AUTHOR_NAME=A", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=A", "GIT_COMMITTER_EMAIL=a@example.com",
	}
}

// host runs a script outside the box, to lay out the scene or to inspect it.
func (s *scene) host(script string) string {
	s.Helper()
	cmd := exec.Command("bash", "-ec", script)
	cmd.Dir, cmd.Env = s.spec.Workspace, s.env()
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.Fatalf("on the host, %s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// run runs a script in the box, as the command that options describe.
func (s *scene) run(script string, options ...sandbox.Command) (string, sandbox.Exit) {
	s.Helper()
	command := append(options, sandbox.Command{})[0]
	if command.Argv == nil {
		command.Argv = []string{"bash", "-ec", script}
	}
	reader, writer, err := os.Pipe()
	writtest.Must(s, err)
	defer reader.Close()
	command.Env, command.Stdout, command.Stderr = s.env(), writer, writer
	process, err := s.box().Run(command)
	writer.Close()
	writtest.Must(s, err)
	out, err := io.ReadAll(reader)
	writtest.Must(s, err)
	exit, err := process.Wait()
	writtest.Must(s, err)
	return strings.TrimSpace(string(out)), exit
}

func (s *scene) works(script string, options ...sandbox.Command) string {
	s.Helper()
	out, exit := s.run(script, options...)
	if exit.Code != 0 {
		s.Errorf("%s: %+v\n%s", script, exit, out)
	}
	return out
}

// fails wants each script to fail, and not for a typing mistake.
func (s *scene) fails(options sandbox.Command, scripts ...string) {
	s.Helper()
	for _, script := range scripts {
		out, exit := s.run(script, options)
		if exit.Code == 0 || exit.Code == 127 || strings.Contains(out, "syntax error") {
			s.Errorf("%s: exit status %d\n%s", script, exit.Code, out)
		}
	}
}

func (s *scene) equal(got, want string) {
	s.Helper()
	if got != want {
		s.Errorf("got %q, want %q", got, want)
	}
}

var plain sandbox.Command
