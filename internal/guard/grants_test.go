package guard_test

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/policy"
)

const script = "sh scripts/build.sh"

func TestAGrantIsUsedOnce(t *testing.T) {
	f := newFixture(t)
	first := f.expect(f.shell(script), guard.Queued).Request
	if id := f.answer(f.shell(script), approval.Once); id != first {
		t.Errorf("asking again opened %s beside %s", id, first)
	}
	f.restart()
	f.expect(f.shell(script), guard.Granted)
	if f.expect(f.shell(script), guard.Queued).Request == first {
		t.Error("a used request was opened again")
	}
}

func TestOneOfAHundredRacingCallsWins(t *testing.T) {
	f := newFixture(t)
	f.answer(f.shell(script), approval.Once)
	var racers sync.WaitGroup
	var winners atomic.Int32
	for range 100 {
		call := f.shell(script)
		racers.Go(func() {
			if ruling, err := f.Decide(t.Context(), call, nil); err != nil {
				t.Error(err)
			} else if ruling.Permits() {
				winners.Add(1)
			}
		})
	}
	racers.Wait()
	if uses := records[approval.UseRecord](f, "use"); winners.Load() != 1 || len(uses) != 1 || len(f.pending()) != 1 {
		t.Errorf("%d won, %d uses are recorded, and %d requests wait", winners.Load(), len(uses), len(f.pending()))
	}
}

func TestWhatVoidsAGrant(t *testing.T) {
	runScript := func(f *fixture) guard.Call { return f.shell(script) }
	editFile := func(f *fixture) guard.Call { return f.edit("README.md", "new\n") }
	for name, c := range map[string]struct {
		call   func(*fixture) guard.Call
		change func(*fixture, *guard.Call)
	}{
		"the input":         {runScript, func(f *fixture, c *guard.Call) { *c = f.shell(script + " now") }},
		"the script":        {runScript, func(f *fixture, _ *guard.Call) { f.write("scripts/build.sh", "echo other\n") }},
		"the folder":        {func(f *fixture) guard.Call { return f.shell("npm test") }, func(_ *fixture, c *guard.Call) { c.Action.Dir += "/src" }},
		"the workspace":     {runScript, func(f *fixture, c *guard.Call) { c.Run = guard.Run{ID: "other", Origin: f.scene.Home + "/Documents"} }},
		"the agent":         {runScript, func(_ *fixture, c *guard.Call) { c.Action.Agent = "codex" }},
		"the user's policy": {runScript, func(f *fixture, _ *guard.Call) { f.write(f.AlwaysFile(), "// edited\n") }},
		"the repository's":  {runScript, func(f *fixture, _ *guard.Call) { f.write(".writ/policy/a.cedar", "// new\n") }},
		"time":              {runScript, func(f *fixture, _ *guard.Call) { f.ahead.Store(int64(31 * time.Minute)) }},
		"the new content":   {editFile, func(f *fixture, c *guard.Call) { *c = f.edit("README.md", "other\n") }},
		"the prior content": {editFile, func(f *fixture, _ *guard.Call) { f.write("README.md", "changed meanwhile\n") }},
		"what it copies":    {func(f *fixture) guard.Call { return f.shell("cat README.md >> ~/.bashrc") }, func(f *fixture, _ *guard.Call) { f.write("README.md", "other") }},
		"where a link leads": {func(f *fixture) guard.Call { return f.shell("touch docs/new") }, func(f *fixture, _ *guard.Call) {
			docs := filepath.Join(f.scene.Workspace, "docs")
			f.must(errors.Join(os.RemoveAll(docs), os.Symlink("src", docs)))
		}},
		"a digit past 2^53": {
			func(f *fixture) guard.Call {
				return f.call("pay", action.CallMCP{Server: "bank", Tool: "pay"}, []int64{1 << 53})
			},
			func(_ *fixture, c *guard.Call) { c.Action.Input = []byte("[9007199254740993]") },
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.answer(c.call(f), approval.Once)
			f.expect(c.call(f), guard.Granted)

			f.answer(c.call(f), approval.Once)
			changed := c.call(f)
			c.change(f, &changed)
			f.expect(changed, guard.Queued)
		})
	}
}

func TestAGrantForTheRun(t *testing.T) {
	f := newFixture(t)
	id := f.answer(f.shell(script), approval.ForRun)
	f.expect(f.shell(script), guard.Granted)
	f.expect(f.shell(script), guard.Granted)
	other := f.shell(script)
	other.Run.ID = "another run"
	f.expect(other, guard.Queued)

	_, err := f.Answer(approval.Answer{ID: id, Choice: approval.Reject})
	f.must(err)
	f.expect(f.shell(script), guard.Rejected)
}

func TestAlwaysWritesOneNarrowRule(t *testing.T) {
	f := newFixture(t)
	f.expect(f.shell("npm test -- --watch=false"), guard.Queued)
	f.answer(f.shell("npm test"), approval.Always)
	if waiting := f.pending(); len(waiting) != 0 {
		t.Errorf("%s still waits", waiting[0].Summary)
	}
	for command, want := range map[string]policy.Verdict{
		"npm test -- src | tail":       policy.Allow,
		"npm publish":                  policy.Review,
		"npm test > README.md":         policy.Review,
		"npm test; rm go.mod":          policy.Review,
		"NODE_OPTIONS=-r./x npm test":  policy.Review,
		"PATH=./build:$PATH npm test":  policy.Review,
		"npm test $(cat .env)":         policy.Review,
		"sudo npm test":                policy.Review,
		"npm test && writ approve 123": policy.Deny,
	} {
		if got := f.decide(f.shell(command)).Verdict; got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}

func TestAnswersThatDoNotFit(t *testing.T) {
	f := newFixture(t)
	high := f.expect(f.shell("cat .env"), guard.Queued).Request
	edit := f.expect(f.edit("README.md", "x"), guard.Queued).Request
	approved := f.answer(f.shell(script), approval.Once)
	for answer, want := range map[approval.Answer]error{
		{ID: high, Choice: approval.ForRun}:            approval.ErrHighRisk,
		{ID: high, Choice: approval.Always}:            approval.ErrHighRisk,
		{ID: high, Choice: approval.Once, Hash: "xyz"}: approval.ErrStale,
		{ID: edit, Choice: approval.Always}:            policy.ErrNoNarrowRule,
		{ID: approved, Choice: approval.Once}:          approval.ErrAnswered,
		{ID: "", Choice: approval.Once}:                approval.ErrNotFound,
	} {
		if _, err := f.Answer(answer); !errors.Is(err, want) {
			t.Errorf("%+v: got %v, want %v", answer, err, want)
		}
	}
	if n := len(records[approval.AnswerRecord](f, "answer")); n != 1 {
		t.Errorf("%d answers are recorded", n)
	}
}

func TestARejectionReachesTheAgentAndStands(t *testing.T) {
	f := newFixture(t)
	f.answer(f.shell(script), approval.Reject)
	for _, want := range []int{1, 0} {
		if news, err := f.Finish(guard.ResultRecord{Run: "run", Call: f.decide(f.shell("ls")).Call}); err != nil || len(news) != want {
			t.Fatalf("the run hears %v, %v", news, err)
		}
	}
	// Neither an unrelated rule nor the agent's own prompt undoes it.
	f.write(f.AlwaysFile(), "// edited\n")
	f.must(f.Refresh())
	retry := f.shell(script)
	retry.CanPrompt = true
	if note := f.expect(retry, guard.Rejected).Note; note != "a note" {
		t.Errorf("the note is %q", note)
	}
}

func TestRequestsAreDecidedAfreshWhenPolicyChanges(t *testing.T) {
	f := newFixture(t)
	f.expect(f.shell("make a"), guard.Queued)
	f.expect(f.shell("make b"), guard.Queued)
	before := f.expect(f.shell("make c"), guard.Queued)
	f.write(f.AlwaysFile(), `
		permit (principal, action, resource) when { context.command == "make a" };
		forbid (principal, action, resource) when { context.command == "make b" };
		@review("high") forbid (principal, action, resource) when { context.command == "make c" };`)
	f.restart()

	waiting := f.pending()
	if len(waiting) != 1 || waiting[0].ID != before.Request || waiting[0].Risk != policy.High {
		t.Fatalf("waiting: %+v", waiting)
	}
	if _, err := f.Answer(approval.Answer{ID: before.Request, Choice: approval.Once, Hash: before.ActionHash}); !errors.Is(err, approval.ErrStale) {
		t.Errorf("an answer to the old hash: %v", err)
	}
	f.answer(f.shell("make c"), approval.Once)
	f.expect(f.shell("make c"), guard.Granted)
}

func TestRequestsExpire(t *testing.T) {
	f := newFixture(t)
	f.expect(f.shell(script), guard.Queued)
	f.ahead.Store(int64(25 * time.Hour))
	if waiting, closed := f.pending(), records[approval.CloseRecord](f, "close"); len(waiting) != 0 || len(closed) != 1 || closed[0].Why != "expired" {
		t.Errorf("waiting: %v, closed: %v", waiting, closed)
	}
}

func TestDestroyingSomethingRemoteIsAHighRiskInTheBoxToo(t *testing.T) {
	f := newFixture(t)
	a := &guard.Assessor{Dirs: f.Dirs, Now: f.Now, Profile: "standard", CheckBox: func() error { return nil }}
	for command, want := range map[string]policy.Risk{
		"git push origin main":                     policy.Medium,
		"git reset --hard && git push":             policy.Medium,
		"git push && git push --force":             policy.High,
		"git push origin :old":                     policy.High,
		"gh repo delete x --yes":                   policy.High,
		"timeout 9 terraform destroy":              policy.High,
		"psql -h db.example.com -c 'DROP TABLE t'": policy.High,
	} {
		call := f.shell(command)
		if got := a.Assess(guard.Proposal{Action: call.Action, Workspace: call.Action.Dir, Env: call.Env}); got.Risk != want {
			t.Errorf("%s: got %+v, want a %s risk", command, got.Decision, want)
		}
	}
}
