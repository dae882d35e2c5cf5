package behavior_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/gate/behavior"
	"github.com/writ/writ/internal/guard/box"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/internal/host/sandbox"
	"github.com/writ/writ/internal/writtest"
)

func TestMain(m *testing.M) {
	sandbox.InitIfAsked(os.Args[1:])
	os.Exit(m.Run())
}

// A fixture is a user with a throw-away home, a repository in it, and an empty copy.
type fixture struct {
	testing.TB
	behavior.Setting
	runner behavior.Runner
	home   string
}

func newFixture(t testing.TB, programs ...string) *fixture {
	if runtime.GOOS != "linux" {
		t.Skip("checks are contained only on Linux")
	}
	for _, program := range append(programs, "bwrap", "git") {
		writtest.Need(t, program)
	}
	temp, err := filepath.EvalSymlinks(t.TempDir())
	writtest.Must(t, err)
	f := &fixture{TB: t, home: temp + "/dev"}
	dirs := home.Dirs{User: f.home, Config: f.home + "/.config/writ", State: f.home + "/.local/state/writ"}
	f.Workspace, f.Copy = f.home+"/project", dirs.State+"/copy"
	f.Env = []string{"HOME=" + f.home, "PATH=" + os.Getenv("PATH")}
	for name, folder := range map[string]string{"RUSTUP_HOME": ".rustup", "PYENV_ROOT": ".pyenv"} {
		f.Env = append(f.Env, name+"="+cmp.Or(os.Getenv(name), filepath.Join(os.Getenv("HOME"), folder)))
	}
	t.Setenv("HOME", f.home)
	t.Setenv("XDG_CONFIG_HOME", "")
	program, err := os.Executable()
	writtest.Must(t, err)
	f.runner.Boxes = &box.Pool{Program: program, Dirs: dirs}
	t.Cleanup(func() {
		writtest.Must(t, f.runner.Boxes.Close())
		writtest.Must(t, fspath.RemoveAll(f.home))
	})
	if err := f.runner.CanContain(); err != nil {
		writtest.Missing(t, err.Error())
	}
	guardtest.WriteFile(t, f.home+"/.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
	f.track("README", "hello\n")
	f.host("git init -q; git add README; git commit -qm first")
	return f
}

// write puts a file in the real workspace alone, and track in the copy too.
func (f *fixture) write(name, text string) {
	guardtest.WriteFile(f, filepath.Join(f.Workspace, name), text)
}

func (f *fixture) track(name, text string) {
	f.write(name, text)
	guardtest.WriteFile(f, filepath.Join(f.Copy, name), text)
}

// host runs a script as the user would, outside any box.
func (f *fixture) host(script string) {
	f.Helper()
	cmd := exec.Command("/bin/bash", "-ec", script)
	cmd.Dir, cmd.Env = f.Workspace, append(slices.Clone(f.Env), "COPY="+f.Copy)
	if output, err := cmd.CombinedOutput(); err != nil {
		f.Fatalf("outside the box, %s: %v\n%s", script, err, output)
	}
}

// agent runs a script in the agent's own box.
func (f *fixture) agent(script string) {
	f.Helper()
	process, err := f.runner.Boxes.Start(box.Job{
		Run: "agent", Workspace: f.Workspace, Argv: []string{"/bin/bash", "-ec", script}, Env: f.Env, Stdio: [3]*os.File{nil, nil, os.Stderr},
	})
	writtest.Must(f, err)
	if exit, err := process.Wait(); err != nil || exit.Code != 0 {
		f.Fatalf("in the agent's box, %s: %v, %v", script, exit, err)
	}
}

func (f *fixture) run(command string) behavior.Result {
	f.Helper()
	run, err := f.runner.Run(f.Context(), f.Setting, command, 4*time.Minute)
	writtest.Must(f, err)
	return run
}

func (f *fixture) passes(command string) string {
	f.Helper()
	run := f.run(command)
	if run.ExitCode != 0 || run.Boxed == f.Uncontained {
		f.Errorf("%s: %+v", command, run)
	}
	return strings.TrimSpace(run.Output)
}

func (f *fixture) prints(command, want string) {
	f.Helper()
	if got := f.passes(command); got != want {
		f.Errorf("%s printed %q, want %q", command, got, want)
	}
}

// failsAt runs a check that must fail, and blame this place first.
func (f *fixture) failsAt(command, file string, line int, words string) {
	f.Helper()
	run := f.run(command)
	places := behavior.Locate(f.Workspace, run.Output)
	if run.ExitCode == 0 || len(places) == 0 || places[0].File != file || places[0].Line != line || !strings.Contains(places[0].Message, words) {
		f.Errorf("%s: exit %d at %+v, want %s:%d %q\n%s", command, run.ExitCode, places, file, line, words, run.Output)
	}
}

// bothWays runs a test with a box and without.
func bothWays(t *testing.T, test func(f *fixture), programs ...string) {
	for _, way := range []string{"boxed", "uncontained"} {
		t.Run(way, func(t *testing.T) {
			f := newFixture(t, programs...)
			f.Uncontained = way == "uncontained"
			test(f)
		})
	}
}
