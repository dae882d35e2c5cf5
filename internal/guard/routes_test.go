package guard_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/approval"
)

func TestAWaitingCall(t *testing.T) {
	type setting struct {
		*fixture
		leave func()
	}
	answer := func(choice approval.Choice) func(setting) {
		return func(s setting) {
			_, err := s.Answer(approval.Answer{ID: s.pending()[0].ID, Choice: choice})
			s.must(err)
		}
	}
	for name, c := range map[string]struct {
		config    string
		meanwhile func(setting)
		want      guard.Route
	}{
		"approved":  {"", answer(approval.Once), guard.Granted},
		"rejected":  {"", answer(approval.Reject), guard.Rejected},
		"always":    {"", answer(approval.Always), guard.Granted},
		"deserted":  {"", func(s setting) { s.leave() }, guard.Queued},
		"timed out": {"approvals: {wait: 1s}", func(setting) {}, guard.Queued},
		"approved after the script changed": {"", func(s setting) {
			s.write("scripts/build.sh", "echo other\n")
			answer(approval.Once)(s)
			s.leave()
		}, guard.Queued},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.write(f.Dirs.ConfigFile(), "profile: strict\n"+c.config)
			s := setting{fixture: f, leave: f.Desk.Arrive(f.Now())}
			waiting, ruled := make(chan bool, 9), make(chan guard.Ruling)
			call := f.shell(script)
			go func() {
				ruling, err := f.Decide(t.Context(), call, func() { waiting <- true })
				if err != nil {
					t.Error(err)
				}
				ruled <- ruling
			}()
			<-waiting
			c.meanwhile(s)
			// After "always", the grant and the new rule race to let it through.
			if got := <-ruled; got.Route != c.want && (name != "always" || !got.Permits()) {
				t.Errorf("got %s by route %q", got.Verdict, got.Route)
			}
		})
	}
}

func TestACallThatHangsUpSpendsNoGrant(t *testing.T) {
	f := newFixture(t)
	leave := f.Desk.Arrive(f.Now())
	ctx, hangUp := context.WithCancel(t.Context())
	_, err := f.Decide(ctx, f.shell(script), func() {
		hangUp()
		_, err := f.Answer(approval.Answer{ID: f.pending()[0].ID, Choice: approval.Once})
		f.must(err)
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	leave()
	f.expect(f.shell(script), guard.Granted)
}

func TestAForgottenWatcherDoesNotCount(t *testing.T) {
	f := newFixture(t)
	defer f.Desk.Arrive(f.Now())()
	f.ahead.Store(int64(16 * time.Minute))
	f.expect(f.shell(script), guard.Queued)
}

func TestTheAgentsOwnPrompt(t *testing.T) {
	f := newFixture(t)
	prompt := func(command string, want guard.Route) guard.Call {
		call := f.shell(command)
		call.CanPrompt = true
		f.expect(call, want)
		return call
	}
	prompt("cat .env", guard.Queued)
	accepted, declined := prompt("make a", guard.Prompted), prompt("make b", guard.Prompted)
	// A yes in both places is still one run.
	f.answer(f.shell("make a"), approval.Once)
	_, err := f.Finish(guard.ResultRecord{Run: "run", Call: accepted.ID, Status: "ok"})
	f.must(errors.Join(err, f.EndTurn("run"), f.EndTurn("run")))

	answers := records[approval.AnswerRecord](f, "answer")[1:]
	if len(answers) != 2 ||
		answers[0].By != approval.ByPrompt || answers[0].Answer != approval.Once || answers[0].Call != accepted.ID ||
		answers[1].By != approval.ByPrompt || answers[1].Answer != approval.Declined || answers[1].Call != declined.ID {
		t.Errorf("answers: %+v", answers)
	}
	if waiting := f.pending(); len(waiting) != 1 || waiting[0].Summary != "cat .env" {
		t.Errorf("waiting: %+v", waiting)
	}
	f.expect(f.shell("make a"), guard.Queued)
}

func TestTheSecondHalfOfACall(t *testing.T) {
	f := newFixture(t)
	half := func(parent guard.Call, path string) guard.Call {
		call := f.edit(path, "second")
		call.Parent = parent.ID
		return call
	}
	granted := func() guard.Call {
		f.answer(f.edit("a.txt", "first"), approval.Once)
		call := f.edit("a.txt", "first")
		f.expect(call, guard.Granted)
		return call
	}
	parent := granted()
	f.expect(half(parent, "a.txt"), guard.Continued)
	f.expect(half(parent, "a.txt"), guard.Queued)
	f.expect(half(granted(), "b.txt"), guard.Queued)

	held := f.edit("a.txt", "held")
	f.expect(held, guard.Queued)
	f.expect(half(held, "a.txt"), guard.Queued)
}

func TestOneYesAtAPromptStartsOneCommand(t *testing.T) {
	f := newFixture(t)
	f.CheckBox = func() error { return nil }
	first := f.shell("make")
	first.CanPrompt = true
	again := f.shell("make install")
	again.ID, again.CanPrompt = first.ID, true
	earlier := f.expect(first, guard.Prompted)
	f.expect(again, guard.Prompted)
	if _, err := f.Start(guard.Launch{Ticket: earlier.Ticket, Command: "make", Dir: f.scene.Workspace}); !errors.Is(err, guard.ErrNoTicket) {
		t.Errorf("the first of two commands with one id gives %v", err)
	}
}
