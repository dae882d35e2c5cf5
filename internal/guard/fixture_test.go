package guard_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/evidence/keys"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/guard/undo"
	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/internal/host/sandbox"
)

// A fixture is a guard on a real ledger and repository, with a clock to wind on.
type fixture struct {
	*guard.Guard
	t     *testing.T
	scene *action.Scene
	ahead atomic.Int64
	calls atomic.Int64
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{t: t, scene: guardtest.NewScene(t)}
	f.start()
	f.write(f.Dirs.ConfigFile(), "profile: strict\n")
	t.Cleanup(func() {
		guardtest.CheckReplay(t, f.Ledger.Reader)
		f.stop()
	})
	return f
}

func (f *fixture) start() {
	dirs := home.Dirs{User: f.scene.Home, Config: f.scene.Guarded[0], State: f.scene.Private[0]}
	f.must(os.MkdirAll(dirs.State, 0o700))
	now := func() time.Time { return time.Now().Add(time.Duration(f.ahead.Load())) }
	l, err := ledger.Open(dirs.Ledger(), now)
	f.must(err)
	f.Guard = &guard.Guard{Assessor: &guard.Assessor{Dirs: dirs, State: l, Now: now}, Ledger: l, Key: keys.Key{1}}
	f.Latch = sandbox.NewLatch(dirs.Latch())
	f.Journal = undo.NewJournal(l, dirs.Snapshots(), now)
}

func (f *fixture) restart() {
	f.stop()
	f.start()
}

func (f *fixture) stop() {
	f.must(f.Journal.Close())
	f.must(f.Ledger.Close())
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// write takes a path that is absolute, or in the workspace.
func (f *fixture) write(path, text string) {
	f.t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(f.scene.Workspace, path)
	}
	guardtest.WriteFile(f.t, path, text)
}

func (f *fixture) call(tool string, op action.Op, input any) guard.Call {
	encoded, err := json.Marshal(input)
	f.must(err)
	return guard.Call{
		Run:    guard.Run{ID: "run", Agent: "claude", Origin: f.scene.Workspace},
		ID:     fmt.Sprint("call-", f.calls.Add(1)),
		Action: action.Action{Agent: "claude", Tool: tool, Dir: f.scene.Workspace, Input: encoded, Op: op},
		Env:    f.scene.Env,
	}
}

func (f *fixture) shell(command string) guard.Call {
	return f.call("Bash", action.Shell{Command: command}, map[string]string{"command": command})
}

func (f *fixture) edit(path, content string) guard.Call {
	change := action.Change{Path: path, Rewrite: func(string) (string, bool) { return content, true }}
	return f.call("Write", action.ChangeFiles{Changes: []action.Change{change}}, []string{path, content})
}

func (f *fixture) decide(call guard.Call) guard.Ruling {
	f.t.Helper()
	ruling, err := f.Decide(context.Background(), call, func() {})
	f.must(err)
	return ruling
}

func (f *fixture) expect(call guard.Call, want guard.Route) guard.Ruling {
	f.t.Helper()
	ruling := f.decide(call)
	if ruling.Route != want {
		f.t.Fatalf("%s: got %s by route %q, want %q\n%+v", ruling.Summary, ruling.Verdict, ruling.Route, want, ruling.Reasons)
	}
	return ruling
}

// answer has a call held, and answers its request.
func (f *fixture) answer(call guard.Call, choice approval.Choice) string {
	f.t.Helper()
	id := f.expect(call, guard.Queued).Request
	_, err := f.Answer(approval.Answer{ID: id, Choice: choice, Note: "a note"})
	f.must(err)
	return id
}

func (f *fixture) pending() []*approval.Request {
	f.t.Helper()
	requests, err := f.Pending()
	f.must(err)
	return requests
}

func records[T any](f *fixture, kind string) (all []T) {
	f.t.Helper()
	for record, err := range f.Ledger.Records(ledger.Filter{Types: []string{kind}}) {
		f.must(err)
		var fact T
		f.must(json.Unmarshal(record.Body, &fact))
		all = append(all, fact)
	}
	return slices.Clip(all)
}
