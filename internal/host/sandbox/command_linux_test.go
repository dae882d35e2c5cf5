package sandbox_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/writ/writ/internal/host/sandbox"
	"github.com/writ/writ/internal/writtest"
)

func TestCheck(t *testing.T) {
	needBox(t)
	if _, ok := errors.AsType[*sandbox.UnavailableError](sandbox.Check(writtest.Need(t, "false"))); !ok {
		t.Error("a box whose first process exits passed")
	}
}

func TestCommandFeelsPlain(t *testing.T) {
	s := newScene(t)
	s.host("mkdir sub; echo input > in")
	in, err := os.Open(s.path("in"))
	writtest.Must(t, err)
	defer in.Close()
	out, exit := s.run("pwd; cat <&3; echo e > /dev/stderr; cat <(echo p); printf %s '\xff'; exit 7",
		sandbox.Command{Dir: s.path("sub"), ExtraFiles: []*os.File{in}})
	s.equal(fmt.Sprint(out, exit.Code), s.path("sub")+"\ninput\ne\np\n\xff7")
	s.equal(s.works("ls /proc/self/fd | xargs"), "0 1 2 3") // the last is ls's own
	s.equal(s.works("grep -E 'Sig(Ign|Blk)' /proc/self/status | cut -f2 | sort -u"), "0000000000000000")
}

func TestCommandThatCannotStart(t *testing.T) {
	s := newScene(t)
	s.host("touch text")
	for want, commands := range map[error][]sandbox.Command{
		fs.ErrNotExist:   {{Argv: []string{"no-such-program"}}, {Argv: []string{"true"}, Dir: "/nowhere"}},
		fs.ErrPermission: {{Argv: []string{"./text"}}},
	} {
		for _, command := range commands {
			if _, err := s.box().Run(command); !errors.Is(err, want) {
				t.Errorf("%v: got %v, want %v", command.Argv, err, want)
			}
		}
	}
	folder, err := os.Open(s.home)
	writtest.Must(t, err)
	defer folder.Close()
	if _, err := s.box().Run(sandbox.Command{Argv: []string{"true"}, Stdin: folder}); err == nil {
		t.Error("a folder was passed in")
	}
}

func TestSignalReachesTheGroup(t *testing.T) {
	s := newScene(t)
	process, err := s.box().Run(sandbox.Command{Argv: []string{"sh", "-c", "sleep 60 & touch ready; wait"}})
	writtest.Must(t, err)
	writtest.Eventually(t, "the job", func() bool { _, err := os.Stat(s.path("ready")); return err == nil })
	writtest.Must(t, process.Signal(syscall.SIGTERM))
	if exit, err := process.Wait(); err != nil || exit.Signal != syscall.SIGTERM || exit.Code != -1 {
		t.Errorf("got %+v, %v", exit, err)
	}
	writtest.Eventually(t, "an idle box", s.box().Idle)
}

func TestCloseEndsEverything(t *testing.T) {
	s := newScene(t)
	s.works("mkdir -p /tmp/a/b; chmod 0 /tmp/a")
	process, err := s.box().Run(sandbox.Command{Argv: []string{"sleep", "60"}})
	writtest.Must(t, err)
	writtest.Must(t, s.box().Close())
	_, waitErr := process.Wait()
	_, runErr := s.box().Run(sandbox.Command{Argv: []string{"true"}})
	if !errors.Is(waitErr, sandbox.ErrClosed) || !errors.Is(runErr, sandbox.ErrClosed) {
		t.Errorf("got %v and %v", waitErr, runErr)
	}
	s.host("test ! -e " + s.spec.Dir)
}

func TestSealedProgramIsWhatWasMeasured(t *testing.T) {
	s := newScene(t)
	binary, err := os.ReadFile(writtest.Need(t, "echo"))
	writtest.Must(t, err)
	for _, content := range []string{"#!/bin/sh\necho x 2>/dev/null >> $0 || echo $1\n", string(binary)} {
		digest := sha256.New()
		program, err := sandbox.Seal(s.path("absent"), strings.NewReader(content), digest)
		writtest.Must(t, err)
		s.equal(fmt.Sprintf("%x", digest.Sum(nil)), fmt.Sprintf("%x", sha256.Sum256([]byte(content))))
		s.equal(s.works("", sandbox.Command{Argv: []string{"echo", "measured"}, Program: program}), "measured")
		program.Close()
	}
}

func TestSealedProgramRunsAtItsOwnPath(t *testing.T) {
	s := newScene(t)
	s.host("mkdir bin; echo 'echo swapped' > bin/tool; chmod +x bin/tool")
	const script = "#!/bin/sh\n{ echo x >> $0 || rm $0 || mv bin old; } 2>/dev/null || realpath $0\n"
	program, err := sandbox.Seal(s.path("bin/tool"), strings.NewReader(script), sha256.New())
	writtest.Must(t, err)
	defer program.Close()
	s.equal(s.works("", sandbox.Command{Argv: []string{"tool"}, Program: program}), s.path("bin/tool"))
	s.equal(s.works("cat bin/tool; rm bin/tool"), "echo swapped")
}

func TestManyCommandsAndViewsAtOnce(t *testing.T) {
	s := newScene(t)
	s.box()
	var group sync.WaitGroup
	for i := range 24 {
		group.Go(func() {
			s.works(fmt.Sprintf("sleep 0.05; mkdir d%d; cd d%[1]d; probe probe create 20", i), sandbox.Command{Freeze: []string{s.path(fmt.Sprint(i % 12))}})
		})
	}
	group.Wait()
	writtest.Eventually(t, "old views to end", func() bool { return s.works("cat /proc/1/task/*/status | grep -c 'CapBnd:.0*$'") == "8" })
}

func BenchmarkCommand(b *testing.B) {
	s := newScene(b)
	argv := []string{"bash", "-c", "true"}
	contained := func(command sandbox.Command) func() error {
		command.Argv = argv
		return func() error {
			process, err := s.box().Run(command)
			if err == nil {
				_, err = process.Wait()
			}
			return err
		}
	}
	bare := func(argv ...string) func() error {
		return func() error { cmd := exec.Command(argv[0], argv[1:]...); cmd.Env = []string{}; return cmd.Run() }
	}
	for _, way := range []struct {
		name string
		run  func() error
	}{
		{"plain", bare(argv...)},
		{"bubblewrap", bare(append(strings.Fields("bwrap --unshare-all --ro-bind / / --proc /proc --dev /dev"), argv...)...)},
		{"box", contained(plain)},
		{"box-new-view", contained(sandbox.Command{Opened: []string{s.path(".envrc")}})},
	} {
		writtest.Must(b, way.run())
		b.Run(way.name, func(b *testing.B) {
			for b.Loop() {
				writtest.Must(b, way.run())
			}
		})
	}
}

func BenchmarkStart(b *testing.B) {
	s := newScene(b)
	for b.Loop() {
		box, err := sandbox.Start(s.spec)
		writtest.Must(b, err)
		writtest.Must(b, box.Close())
	}
}

func BenchmarkCreateFile(b *testing.B) {
	b.Run("plain", func(b *testing.B) {
		s := newScene(b)
		b.ResetTimer()
		s.host(fmt.Sprint(self(b), " probe create ", b.N))
	})
	b.Run("box", func(b *testing.B) {
		s := newScene(b)
		s.box()
		b.ResetTimer()
		s.works(fmt.Sprint("probe probe create ", b.N))
	})
}
