package box_test

import (
	"os"
	"reflect"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/guard/box"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/writtest"
)

func TestRunsAreApartAndEndWhenIdle(t *testing.T) {
	f := newFixture(t)
	f.works("touch /tmp/mark")
	f.job.Run = "busy"
	f.works("test ! -e /tmp/mark; touch /tmp/mark; sleep 600 >/dev/null 2>&1 &")

	f.pool.Tidy(time.Now().Add(2 * time.Hour))
	f.works("test -e /tmp/mark")
	f.job.Run = "run"
	f.works("test ! -e /tmp/mark")

	f.pool.Tidy(time.Now().Add(13 * time.Hour))
	f.job.Run = "busy"
	f.works("test ! -e /tmp/mark")
}

func TestTidySparesACommandAndSignalsReachIt(t *testing.T) {
	f := newFixture(t)
	f.job.Argv = []string{"sleep", "600"}
	process, err := f.pool.Start(f.job)
	writtest.Must(t, err)
	f.pool.Tidy(time.Now().Add(100 * time.Hour))
	writtest.Must(t, process.Signal(syscall.SIGTERM))
	if exit, err := process.Wait(); err != nil || exit.Signal != int(syscall.SIGTERM) {
		t.Errorf("got %+v, %v", exit, err)
	}
}

func TestAnUnsurveyedCommandKeepsTheLastSecrets(t *testing.T) {
	f := newFixture(t)
	f.works("true")
	f.job.Argv = []string{"grep", ".", ".env"}
	if f.runJob() == 0 {
		t.Error("the secret was read")
	}
}

func TestCommandsRunSideBySide(t *testing.T) {
	f := newFixture(t)
	var commands sync.WaitGroup
	for range 4 {
		commands.Go(func() { f.works("git status") })
		commands.Go(func() { f.works("git status", network) })
	}
	commands.Wait()
}

func TestEqualBoxesHaveEqualRules(t *testing.T) {
	f := newFixture(t)
	first := f.run("true").rules
	f.job.Run = "another"
	if second := f.run("false").rules; !reflect.DeepEqual(first, second) || first.Network != "none" || first.Masked != 1 {
		t.Errorf("got %+v, then %+v", first, second)
	}
	if granted := f.run("true", network).rules; granted.Network != "host" || granted.Granted == nil {
		t.Errorf("got %+v", granted)
	}
}

func TestCachesAreTheWorkspacesOwnAndBounded(t *testing.T) {
	f := newFixture(t)
	f.write("~/.cache/tool/entry", "the user's")
	f.works("mkdir ~/.cache/tool; echo poison > ~/.cache/tool/entry")
	f.equal(f.host("cat ~/.cache/tool/entry"), "the user's")

	f.pool.Sweep(time.Now(), 0)
	f.pool.End("run")
	f.pool.Sweep(time.Now(), 1<<30)
	f.equal(f.works("cat ~/.cache/tool/entry"), "poison")

	f.pool.End("run")
	f.pool.Sweep(time.Now(), 0)
	f.works("test ! -e ~/.cache/tool")
}

func TestALoanFollowsNoLinkOfContainedCode(t *testing.T) {
	f := newFixture(t)
	f.works("ln -s ~/Documents ~/.cache/go-build")
	f.pool.End("run")
	f.write("~/.cache/go-build/00/entry-a", "")
	f.works("true")
	f.equal(f.host("ls -A ~/Documents"), "notes.txt")
}

func TestPropose(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"package.json": `{"devDependencies": {"vite": "7"}}`, "pnpm-lock.yaml": "", "Makefile": "test:\n", ".env": "PORT=//localhost:1",
		".env.test": "", ".env.example": "CACHE=redis://localhost:6379\nSITE=http://localhost:5173", "compose.yaml": "ports:\n  - \"5433:5432\"\n",
	} {
		guardtest.WriteFile(t, dir+"/"+name, text)
	}
	needs, commands := box.Propose(dir)
	want := config.Needs{Ports: []int{5433, 6379}, EnvFiles: []string{".env.test"}, Publish: []int{5173}, Hosts: []string{"registry.npmjs.org"}}
	if !reflect.DeepEqual(needs, want) || !slices.Equal(commands, []string{"pnpm test", "pnpm run build", "make test"}) {
		t.Errorf("got %+v and %q", needs, commands)
	}
}

// BenchmarkTrue is the whole cost of a command in a live box.
func BenchmarkTrue(b *testing.B) {
	f := newFixture(b)
	f.works("true")
	f.job.Argv, f.job.Env = []string{"/bin/true"}, append(os.Environ(), f.job.Env...)
	for b.Loop() {
		f.runJob()
	}
}
