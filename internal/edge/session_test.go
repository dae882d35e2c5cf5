//go:build unix

package edge_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/writ/writ/internal/edge"
	"github.com/writ/writ/internal/writtest"
)

func TestACommandFeelsPlain(t *testing.T) {
	overEachTransport(t, func(_ *testing.T, r *rig) {
		r.env = append(r.env, "GREETING=two\nlines = one", "EMPTY=")
		for _, command := range []string{
			"true",
			"echo out; echo err >&2; exit 7",
			`echo "$GREETING" "${EMPTY-unset}" $0 $#; pwd`,
			"kill -TERM $$", "kill -KILL $$", "kill -USR1 $$", "ulimit -c 0; kill -SEGV $$",
			"no-such-program",
			"test -c /dev/stdin && cat",
			"echo reopened > /dev/stderr",
			"seq 200000",
		} {
			r.expect(r.command(r.offer(command, false)), collect(r.command(command)))
		}
		r.expect(r.command("umask 057; "+r.offer("umask", false)), outcome{"0057\n", "", success})
	})
}

func TestInputArrivesWhole(t *testing.T) {
	overEachTransport(t, func(_ *testing.T, r *rig) {
		input := strings.Repeat("0123456789\x00\xff\n", 300_000)
		for command, want := range map[string]string{"cat": input, "head -c 3": "012", "true": ""} {
			cmd := r.command(r.offer(command, false))
			cmd.Stdin = strings.NewReader(input)
			r.expect(cmd, outcome{want, "", success})
		}
	})
}

func TestMergedStreamsKeepTheirOrder(t *testing.T) {
	overEachTransport(t, func(_ *testing.T, r *rig) {
		command := "for i in $(seq 2000); do echo a; echo b >&2; done"
		r.expect(r.command(r.offer(command, false)+" 2>&1"), outcome{strings.Repeat("a\nb\n", 2000), "", success})
	})
}

func TestTheClientsFilesStayOutOfReach(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc")
	}
	r := newRig(t)
	reopen := "echo spoiled > /proc/self/fd/0; echo new > /proc/self/fd/1"
	script := "echo kept > in; echo old > log; " + r.offer(reopen, false) + " < in >> log 2>&-; cat in log"
	r.expect(r.command(script), outcome{"kept\nold\nnew\n", "", success})
	r.expect(r.command(r.offer("test -d /proc/self/fd/0 || test -e /proc/self/fd/7", false)+" < . 7< ."), outcome{status: "exit status 1"})
}

func TestASignalPassesInputThatIsNotRead(t *testing.T) {
	overEachTransport(t, func(t *testing.T, r *rig) {
		cmd := r.command(r.offer("trap 'echo caught; exit 5' TERM; (echo ready; exec sleep 60) & wait", false))
		cmd.Stdin = strings.NewReader(strings.Repeat("x", 1<<20))
		_, rest := r.begin(cmd)
		writtest.Must(t, cmd.Process.Signal(syscall.SIGTERM))
		said, _ := io.ReadAll(rest)
		if _ = cmd.Wait(); string(said) != "caught\n" || cmd.ProcessState.ExitCode() != 5 {
			t.Errorf("got %q and %v", said, cmd.ProcessState)
		}
	})
}

func TestKillingTheClientEndsTheCommand(t *testing.T) {
	overEachTransport(t, func(t *testing.T, r *rig) {
		cmd := r.command(r.offer("echo $$; exec sleep 60", false))
		first, _ := r.begin(cmd)
		pid, err := strconv.Atoi(first)
		writtest.Must(t, err)
		writtest.Must(t, cmd.Process.Kill())
		_ = cmd.Wait()
		writtest.Eventually(t, "the command is gone", func() bool { return syscall.Kill(pid, 0) != nil })
	})
}

func TestAClosedReaderEndsTheCommand(t *testing.T) {
	r := newRig(t)
	r.expect(r.command(r.offer("yes", false)+` | head -1; echo ${PIPESTATUS[0]}`), outcome{"y\n141\n", "", success})
}

func TestAJobInTheBackgroundLivesOn(t *testing.T) {
	overEachTransport(t, func(t *testing.T, r *rig) {
		const job = "(for i in $(seq 3000); do test -e go && break; sleep 0.01; done; seq 100000 && echo log >&2 && touch survived) & "
		r.expect(r.command(r.offer("cd .; "+job+"echo started", true)), outcome{"started\n", "", success})
		writtest.Must(t, os.WriteFile(filepath.Join(r.dir, "go"), nil, 0o600))
		writtest.Eventually(t, "the job has logged and gone on", func() bool { return r.exists("survived") })
	})
}

func TestASlowReaderLosesNothing(t *testing.T) {
	r := newRig(t)
	for _, size := range []string{"100000", "200000", "300000", "400000"} {
		script := r.offer("sleep 1 & head -c "+size+" /dev/zero", false) + " | (sleep 0.2; wc -c) | tr -d ' '"
		r.expect(r.command(script), outcome{size + "\n", "", success})
	}
}

func TestAHintFollowsTheOutput(t *testing.T) {
	r := newRig(t)
	r.Serve = func(_ context.Context, s *edge.Session) {
		_, _ = s.Stdio[2].WriteString(strings.Repeat("x", 20_000) + "refused\n")
		s.Started()
		if tail := string(s.Tail()); strings.HasSuffix(tail, "refused\n") && len(tail) < 20_000 {
			s.Say("hint")
		}
		s.Finish(1, 0)
	}
	r.expect(r.command(r.offer("true", false)), outcome{"", strings.Repeat("x", 20_000) + "refused\nhint\n", "exit status 1"})
}

func TestWritRun(t *testing.T) {
	r := newRig(t)
	r.expect(r.writRun("printf", "[%s]", "", "a b", "$HOME", ""), outcome{"[][a b][$HOME][]", "", success})

	channel := filepath.Join(r.dir, "s")
	writtest.Must(t, os.Rename(r.Dirs.AgentSocket(), channel))
	r.env = append(r.env, "WRIT_CHANNEL="+channel)
	r.expect(r.writRun("false"), outcome{status: "exit status 1"})
}

func BenchmarkTrue(b *testing.B) {
	r := newRig(b)
	for name, script := range map[string]string{"plain": "/bin/bash -c true", "edge": r.offer("true", false), "edge and cd": r.offer("cd .", true)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				writtest.Must(b, r.command(script).Run())
			}
		})
	}
}
