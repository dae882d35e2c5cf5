package box_test

import (
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/box"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/internal/host/sandbox"
	"github.com/writ/writ/internal/writtest"
)

func TestMain(m *testing.M) {
	sandbox.InitIfAsked(os.Args[1:])
	// In a box this program is writ, and the tests use it as a client and a server.
	if len(os.Args) == 4 && (os.Args[1] == "call" || os.Args[1] == "answer") {
		if err := speak(os.Args[1], os.Args[2], os.Args[3]); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		os.Exit(0)
	}
	os.Exit(m.Run())
}

func speak(role, network, address string) error {
	if role == "answer" {
		listener, err := net.Listen(network, address)
		if err == nil {
			answer(listener, "box")
		}
		return err
	}
	conn, err := net.Dial(network, address)
	if err == nil {
		_, err = io.Copy(os.Stdout, conn)
	}
	return err
}

func answer(listener net.Listener, text string) {
	for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
		fmt.Fprint(conn, text)
		conn.Close()
	}
}

// A fixture is a user with a throw-away home, a repository in it, and a pool.
type fixture struct {
	testing.TB
	scene *action.Scene
	pool  *box.Pool
	job   box.Job // what each command starts from
}

func newFixture(t testing.TB) *fixture {
	if runtime.GOOS != "linux" {
		t.Skip("the box has been run only on Linux")
	}
	writtest.Need(t, "bwrap")
	writtest.Need(t, "git")
	scene := guardtest.NewScene(t)
	t.Setenv("HOME", scene.Home)
	t.Setenv("XDG_CONFIG_HOME", "")
	program, err := os.Executable()
	writtest.Must(t, err)
	f := &fixture{TB: t, scene: scene, job: box.Job{
		Run: "run", Workspace: scene.Workspace, Env: []string{"HOME=" + scene.Home, "PATH=/usr/local/bin:/usr/bin:/bin"},
	}}
	f.pool = &box.Pool{
		Program: program, Dirs: home.Dirs{User: scene.Home, Config: scene.Guarded[0], State: scene.Private[0]},
		Guarded: func(string, map[string]string) []string { return scene.Guarded },
	}
	t.Cleanup(func() {
		writtest.Must(t, f.pool.Close())
		f.host("chmod -R u+w ~")
	})
	if err := f.pool.Check(); err != nil {
		writtest.Missing(t, err.Error())
	}
	f.write("~/.local/state/writ/operator.key", "canary credential\n")
	f.write("~/.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
	return f
}

// path takes one from ~ or from the workspace.
func (f *fixture) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~"); ok {
		return filepath.Join(f.scene.Home, rest)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(f.job.Workspace, name)
}

func (f *fixture) write(name, text string) { guardtest.WriteFile(f, f.path(name), text) }

func (f *fixture) setenv(entries ...string) { f.job.Env = append(f.job.Env, entries...) }

// host runs a script as the user would, outside any box.
func (f *fixture) host(script string) string {
	f.Helper()
	cmd := exec.Command("/bin/bash", "-ec", script)
	cmd.Dir, cmd.Env = f.job.Workspace, f.job.Env
	output, err := cmd.CombinedOutput()
	if err != nil {
		f.Fatalf("outside the box, %s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

type result struct {
	box.Exit
	output, hint string
	rules        box.Rules
}

// run surveys the workspace as the guard does, and runs a script in the box.
func (f *fixture) run(script string, granted ...action.Effect) result {
	f.Helper()
	r, err := f.try(script, granted...)
	writtest.Must(f, err)
	return r
}

func (f *fixture) try(script string, granted ...action.Effect) (result, error) {
	output, err := os.CreateTemp("", "output")
	writtest.Must(f, err)
	defer os.Remove(output.Name())
	defer output.Close()
	job := f.job
	job.Argv, job.Granted, job.Stdio, job.Surveyed = []string{"/bin/bash", "-ec", script}, granted, [3]*os.File{nil, output, output}, true
	writtest.Must(f, filepath.WalkDir(job.Workspace, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.Name() == ".git" || entry.Name() == ".venv") && entry.IsDir() {
			return fs.SkipDir
		} else if action.SecretPath(path) {
			job.Secrets = append(job.Secrets, path)
		}
		return err
	}))
	process, err := f.pool.Start(job)
	if err != nil {
		return result{}, err
	}
	defer time.AfterFunc(4*time.Minute, func() { _ = process.Signal(syscall.SIGKILL) }).Stop()
	exit, err := process.Wait()
	text, _ := os.ReadFile(output.Name())
	return result{exit, strings.TrimSpace(string(text)), process.Hint(exit, text), process.Rules()}, err
}

// runJob runs the job as it stands, with no shell and no survey, and returns its exit code.
func (f *fixture) runJob() int {
	process, err := f.pool.Start(f.job)
	writtest.Must(f, err)
	exit, err := process.Wait()
	writtest.Must(f, err)
	return exit.Code
}

// works returns the output of a script that must succeed, with no hint.
func (f *fixture) works(script string, granted ...action.Effect) string {
	f.Helper()
	r := f.run(script, granted...)
	if r.Code != 0 || r.hint != "" {
		f.Errorf("%s: exit %d\n%s\n%s", script, r.Code, r.output, r.hint)
	}
	return r.output
}

// fails runs a script that must fail and show no canary, with a hint that holds the given words.
func (f *fixture) fails(script, hint string, granted ...action.Effect) {
	f.Helper()
	r := f.run(script, granted...)
	if r.Code == 0 || strings.Contains(r.output, "canary") || !strings.Contains(r.hint, hint) {
		f.Errorf("%s: exit %d, and the hint should hold %q\n%s\n%s", script, r.Code, hint, r.output, r.hint)
	}
}

func (f *fixture) equal(got, want string) {
	f.Helper()
	if got != want {
		f.Errorf("got %q, want %q", got, want)
	}
}

// touch returns the effect that the guard would show for a use of a path.
func (f *fixture) touch(kind action.Kind, name string) action.Effect {
	info, err := os.Stat(f.path(name))
	e, _ := f.scene.Touch(action.Access{Kind: kind, Path: f.path(name), Recursive: err == nil && info.IsDir(), NoFollow: kind == action.Delete})
	return e
}

// listen starts a server outside the box that answers "host", and returns its address.
func (f *fixture) listen(network, address string) string {
	listener, err := net.Listen(network, address)
	writtest.Must(f, err)
	f.Cleanup(func() { listener.Close() })
	go answer(listener, "host")
	return listener.Addr().String()
}

var network = action.Effect{Kind: action.Network}
