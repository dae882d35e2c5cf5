//go:build unix

package edge_test

import (
	"context"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/writ/writ/internal/edge"
	"github.com/writ/writ/internal/hook"
	"github.com/writ/writ/internal/writtest"
)

func (r *rig) expectNotRun(got outcome, why string) {
	r.t.Helper()
	if got.status != "exit status 126" || !strings.Contains(got.stderr, why) || r.exists("ran") {
		r.t.Errorf("got %q, want a refusal with %q", got, why)
	}
}

func (r *rig) pipes() int {
	entries, _ := os.ReadDir(string(hook.PipesIn(r.Dirs)))
	return len(entries) - 1 // the door
}

func TestWithNoDaemonNothingRuns(t *testing.T) {
	overEachTransport(t, func(_ *testing.T, r *rig) {
		cmd := r.command(r.offer("touch ran", false))
		r.listener.Close()
		r.Close()
		r.expectNotRun(collect(cmd), "Writ did not run this command")
	})
}

func TestAFaultInTheDaemonIsARefusal(t *testing.T) {
	overEachTransport(t, func(_ *testing.T, r *rig) {
		r.Serve = func(context.Context, *edge.Session) { panic("made up") }
		r.expectNotRun(collect(r.command(r.offer("touch ran", false))), "fault")
	})
}

func TestPipesTakeOnlyADecidedCall(t *testing.T) {
	r := newSandboxedRig(t)
	r.offer("true", false)
	r.expectNotRun(collect(r.writRun("touch", "ran")), "refuses the connection")

	pipes := hook.PipesIn(r.Dirs)
	writtest.Must(t, os.WriteFile(pipes.Door(), []byte("T\n"), 0))
	writtest.Eventually(t, "the pipes are made", func() bool { return r.pipes() == 2 })
	down, err := os.Open(pipes.Down("T"))
	writtest.Must(t, err)
	defer down.Close()
	up, err := os.OpenFile(pipes.Up("T"), os.O_WRONLY, 0)
	writtest.Must(t, err)
	defer up.Close()
	writtest.Must(t, hook.Request{Agent: hook.Exec, Payload: hook.Call{Argv: []string{"true"}}.Encode()}.Send(up))
	if response, err := hook.ReadResponse(down); response.Exit != hook.NotRun {
		t.Errorf("got %+v, %v", response, err)
	}
}

func TestPipesLeaveNothingBehind(t *testing.T) {
	r := newSandboxedRig(t)
	var calls sync.WaitGroup
	for range 16 {
		cmd := r.command(r.offer("echo hello", false))
		calls.Go(func() { r.expect(cmd, outcome{"hello\n", "", success}) })
	}
	calls.Wait()
	knocks := "../escaped\n" + strings.Repeat("x", 10_000) + "\nabandoned\n"
	writtest.Must(t, os.WriteFile(hook.PipesIn(r.Dirs).Door(), []byte(knocks), 0))
	writtest.Eventually(t, "only the last knock has pipes", func() bool { return r.pipes() == 2 })
	r.Tidy(time.Now().Add(time.Hour))
	if r.pipes() != 0 || r.exists(".local/state/writ/escaped.up") {
		t.Error("pipes were left")
	}
}

func TestAnotherSandboxsProxiesAreDropped(t *testing.T) {
	r := newSandboxedRig(t)
	show := "echo ${https_proxy-none} $GOPROXY"
	r.env = append(r.env, "https_proxy=set", "GOPROXY=off")
	r.expect(r.command(r.offer(show, false)), outcome{"set off\n", "", success})
	r.env = append(r.env, "SANDBOX_RUNTIME=1")
	r.expect(r.command(r.offer(show, false)), outcome{"none off\n", "", success})
}
