package writ_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/writ/writ/internal/host/model/modeltest"
	"github.com/writ/writ/internal/writtest"
)

// A panel is a planner with a rule that asks for two seats, and a scripted server for the seats.
type panel struct {
	planner
	mu    sync.Mutex
	says  map[string]string // by seat: a verdict, or nothing for one that is dead
	asked map[string]int
}

// newPanel takes seats whose names start with their makers'. That of the work's author is openai.
func newPanel(t *testing.T, plan string, seats ...string) *panel {
	p := &panel{says: map[string]string{}, asked: map[string]int{}}
	url := modeltest.Serve(t, "openai", func(r modeltest.Received) modeltest.Scripted {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.asked[r.Model]++; strings.Contains(r.User, "So it reads.") {
			t.Errorf("%s was shown another's answer", r.Model)
		}
		if p.says[r.Model] == "" {
			return modeltest.Scripted{Status: http.StatusUnauthorized}
		}
		return modeltest.Scripted{Text: answerTo(r.User, p.says[r.Model], "done")}
	})
	var config strings.Builder
	for _, name := range seats {
		fmt.Fprintf(&config, "- {name: %s, provider: openai, maker: %s, model: %[1]s, base_url: %[3]q}\n", name, strings.TrimRight(name, "12"), url)
	}
	p.planner = newPlanner(t, "seats:\n"+config.String(), plan)
	p.write(".writ/rules/honest.md", "---\njudge: true\nseats: 2\n---\nThe app makes no false claim.\n")
	p.Writ("outcome", "approve")
	allowed(t, p.Propose("run", "call", "ls"))
	return p
}

func (p *panel) say(verdict string, seats ...string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, seat := range seats {
		p.says[seat] = verdict
	}
}

// tally checks how often each seat was asked, and the records of their answers.
func (p *panel) tally(asked string, opinions, judgments int) {
	p.t.Helper()
	gotOpinions, gotJudgments := len(p.List("log", "--type", "opinion")), len(p.List("log", "--type", "judgment"))
	p.mu.Lock()
	defer p.mu.Unlock()
	if fmt.Sprint(p.asked) != "map["+asked+"]" || gotOpinions != opinions || gotJudgments != judgments {
		p.t.Fatalf("asked %v, with %d opinions and %d judgments; want %s, %d and %d", p.asked, gotOpinions, gotJudgments, asked, opinions, judgments)
	}
}

// semantic runs the gate, and checks that one's result and that it has a finding for each text.
func (p *panel) semantic(result string, texts ...string) {
	p.t.Helper()
	out := p.Run("", "writ", "gate", "--uncontained").Stdout
	_, got, _ := strings.Cut(out, " semantic ")
	ok := strings.HasPrefix(strings.TrimSpace(got), result) && strings.Count(got, "]\n") == len(texts)
	for _, text := range texts {
		ok = ok && strings.Contains(got, text)
	}
	if !ok {
		p.t.Fatalf("want %s with %q, got\n%s", result, texts, out)
	}
}

func (p *panel) waiveAndComplete() {
	p.t.Helper()
	gate := p.Run("", "writ", "gate", "--uncontained", "--json").Stdout
	p.Writ("waive", waiverIDs.FindStringSubmatch(gate)[1])
	p.gate(0, "is clear")
	p.Writ("complete")
}

func TestSeatsThatAllPassClearTheWork(t *testing.T) {
	p := newPanel(t, "criteria: [It is done.]\n", "openai", "a1", "a2", "b")
	p.say("pass", "openai", "a1", "a2", "b")
	p.gate(0, "2 questions, judged by a1 and b\n")
	p.tally("a1:2 b:1", 2, 2) // the criterion has a packet of its own
	p.expect(0, "by b: 1 of 1 pass", "writ", "log", "--type", "opinion")
	p.expect(0, "by a1 and b: 1 of 1 pass", "writ", "log", "--type", "judgment")
	p.expect(0, "by b: honest pass", "writ", "outcome", "show")
	p.Writ("complete")
	p.Writ("anchor", "-o", "../anchor.json")
	p.expect(0, "was completed", "writ", "admit", "--anchor", "../anchor.json", "refs/writ/canonical/main")
}

func TestSeatsThatAllFailFailTheWork(t *testing.T) {
	p := newPanel(t, "", "openai", "a")
	p.say("fail", "openai", "a")
	const agreed = "src/app.py:1: The seats agree. a says fail: So it reads. | openai says fail"
	p.semantic("fail", agreed)
	p.gate(1, "judged by a and openai (same provider)\n")
	p.say("pass", "openai", "a")
	p.write("src/app.py", "print( 'done' )\n")
	p.semantic("fail", agreed)
	p.tally("a:1 openai:1", 2, 1)
	p.write("src/app.py", "print('nearly done')\n")
	p.gate(0, "is clear")
}

func TestSeatsThatDisagreeNeedTheOperator(t *testing.T) {
	writtest.Long(t)
	p := newPanel(t, "", "a", "b")
	p.say("pass", "a")
	p.say("fail", "b")
	const split = "src/app.py:1: The seats disagree. a says pass: So it reads. | b says fail: So it reads."
	p.semantic("review_required", split)
	p.expect(1, "was not clear", "writ", "complete")
	p.tally("a:1 b:1", 2, 1)
	p.say("pass", "b")
	p.write("src/app.py", "print( 'done' )\n")
	p.semantic("review_required", split)
	p.waiveAndComplete()
}

func TestADeadSeatDoesNotPassAndTheLiveOneIsAskedOnce(t *testing.T) {
	writtest.Long(t)
	p := newPanel(t, "", "a", "b")
	p.say("pass", "a")
	for range 2 {
		p.semantic("review_required", "needs the answers of 2 seats, and has heard only from a. The seat b gave none")
		p.Writ("stop")
	}
	p.tally("a:1 b:2", 1, 0)
	p.say("pass", "b")
	p.gate(0, "is clear")
	p.tally("a:1 b:3", 2, 1)
}

func TestASpareSeatStandsInAndASharedMakerIsMarked(t *testing.T) {
	writtest.Long(t)
	p := newPanel(t, "", "a1", "a2", "b")
	p.say("pass", "a1", "a2")
	p.gate(0, "judged by a1 (same maker as another seat) and a2 (same maker as another seat)\n")
	p.tally("a1:1 a2:1 b:1", 2, 1)
}

func TestTooFewSeatsAreNotAsked(t *testing.T) {
	p := newPanel(t, "", "a")
	p.semantic("review_required", "Too few seats are configured: add 1 to")
	p.tally("", 0, 0)
}

func TestAFailThatWaitsForASecondSeatIsNotLost(t *testing.T) {
	const waiting = "src/app.py:1: Not all the seats answered, and a says fail: So it reads."
	start := func(t *testing.T) *panel {
		p := newPanel(t, "", "a", "b")
		p.say("fail", "a")
		p.semantic("review_required", waiting, "has heard only from a")
		return p
	}
	t.Run("the second seat", func(t *testing.T) {
		p := start(t)
		p.say("fail", "b")
		p.semantic("fail", "The seats agree.")
	})
	t.Run("a trivial edit", func(t *testing.T) {
		p := start(t)
		p.say("pass", "a", "b")
		p.write("src/app.py", "print( 'done' )\n")
		p.semantic("review_required", waiting)
	})
	t.Run("the operator's answer", func(t *testing.T) {
		p := start(t)
		p.write("../answer.json", answerTo(p.Writ("packet", "show"), "pass", ""))
		p.Writ("packet", "answer", "../answer.json")
		p.semantic("review_required", waiting)
		p.gate(1, "judged by a and operator\n")
		p.waiveAndComplete()
	})
}
