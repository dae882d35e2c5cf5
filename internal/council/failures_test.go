package council

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/council/counciltest"
	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/host/model/modeltest"
)

var mishaps = map[sitting.Cause]modeltest.Scripted{
	sitting.RateLimited: {Status: 429, RetryAfter: "0"},
	sitting.TimedOut:    {Hang: true},
	sitting.CutOff:      {CutOff: true, Text: `{"explanation":"fine","verdict":"supported"}`},
	sitting.Refused:     {Refusal: true, Text: "No."},
	sitting.NoKey:       {Status: 401},
	sitting.TooLong:     {TooLong: true},
	sitting.Failed:      {Raw: "<html>"},
	sitting.Unparsable:  {Text: `I say {"explanation":"fine","verdict":"supported"}`},
}

func TestAFailedCheckEarnsNoCredit(t *testing.T) {
	for cause, mishap := range mishaps {
		for i, name := range []string{"ant", "oai", "gem"} {
			t.Run(string(cause)+"/"+name, func(t *testing.T) {
				r := towerRig(t)
				if r.at(sitting.Checking, mishap, name); mishap.Hang {
					r.motion.Configured[i].Timeout = 2 * time.Second
				}
				s := r.must(r.Ask(t.Context(), r.motion))
				for _, claim := range s.Claims {
					for _, check := range claim.Checks {
						if check.Seat == name && (check.Verdict != sitting.Unverifiable || check.Failure != cause || claim.Verdict == sitting.Supported) {
							t.Errorf("%+v", claim)
						}
					}
				}
				if s.Synthesis == nil || len(s.Failures) < 2 || s.Failures[0].Cause != cause || s.Failures[0].Seat != name {
					t.Errorf("it is %s, with the failures %+v", s.Status, s.Failures)
				}
			})
		}
	}
}

func TestTheRestGoOnWithoutADeadSeat(t *testing.T) {
	r := towerRig(t)
	url, stop := modeltest.Start("openai", nil, t.Errorf)
	stop()
	r.motion.Configured[1].BaseURL = url
	s := r.ask(sitting.Answered)
	if c := r.claim(s, common); len(s.Answers) != 2 || len(c.Checks) != 2 || s.Failures[0].Seat != "oai" || s.Failures[0].Cause != sitting.Failed || s.Answers[0].Extractor != "gem" {
		t.Errorf("%s", counciltest.JSON(s))
	}
}

func TestWithNoAnswerThereIsNone(t *testing.T) {
	r := towerRig(t)
	r.at("", mishaps[sitting.RateLimited], "ant", "oai", "gem")
	if s := r.ask(sitting.Unanswered); s.Synthesis != nil || len(s.Failures) != 3 {
		t.Errorf("%s", counciltest.JSON(s))
	}
	r.motion.Configured = nil
	if _, err := r.Ask(t.Context(), r.motion); !errors.Is(err, config.ErrNoSeats) {
		t.Errorf("with no seats: %v", err)
	}
}

func TestAStageThatNoSeatManagesCanBeResumed(t *testing.T) {
	for _, stage := range []sitting.Stage{sitting.Extracting, sitting.Merging, sitting.Synthesizing} {
		t.Run(string(stage), func(t *testing.T) {
			r := towerRig(t)
			r.at(stage, modeltest.Scripted{Text: "{}"}, "ant", "oai", "gem")
			first := r.ask(sitting.Incomplete)
			for _, m := range r.models {
				m.Twist = nil
			}
			if s := r.ask(sitting.Answered); first.Synthesis != nil || s.ID != first.ID || len(r.calls(sitting.Answering)) != 3 || len(r.calls(sitting.Checking)) != 6 {
				t.Errorf("first %+v, then %+v", first, s)
			}
		})
	}
}

func TestAnInterruptedSittingPaysForNothingTwice(t *testing.T) {
	for _, stage := range stageOrder[:len(stageOrder)-1] {
		t.Run(string(stage), func(t *testing.T) {
			r := towerRig(t)
			ctx, interrupt := context.WithCancel(t.Context())
			r.models["ant"].Twist = func(call counciltest.Call, s *modeltest.Scripted) {
				if call.Stage == stage {
					interrupt()
					s.Delay = 20 * time.Millisecond
				}
			}
			r.at(sitting.Checking, mishaps[sitting.Unparsable], "oai")
			first := r.must(r.Ask(ctx, r.motion))
			before := len(r.calls(""))
			shown := r.must(r.Show(t.Context(), Motion{}))
			if first.Status != sitting.Interrupted || shown.Status != first.Status || len(shown.Claims) != len(first.Claims) || len(r.calls("")) != before {
				t.Fatalf("it ended as %+v, and shows as %+v", first, shown)
			}
			s := r.must(r.Resume(t.Context(), r.motion))
			if r.askedNothingTwice(); s.ID != first.ID || !s.Status.Final() || s.Spent().Calls != len(r.calls("")) {
				t.Errorf("after %d calls: %+v", len(r.calls("")), s)
			}
		})
	}
}

func TestResumingNeedsTheSeatsThatServed(t *testing.T) {
	r := towerRig(t)
	r.motion.Configured[0].KeyEnv, r.motion.Env = "ANT_KEY", []string{"ANT_KEY=made-up"}
	r.at(sitting.Merging, modeltest.Scripted{Text: "{}"}, "ant", "oai", "gem")
	r.ask(sitting.Incomplete)
	r.motion.Env, r.motion.Configured[2].Model = nil, "another"
	if _, err := r.Resume(t.Context(), r.motion); err == nil || !strings.Contains(err.Error(), "ANT_KEY is not set") || !strings.Contains(err.Error(), "gem is no longer") {
		t.Errorf("got %v", err)
	}
}

func TestTheBudgetStopsASitting(t *testing.T) {
	r := newRig(t).add("one", "openai", &counciltest.Model{Answer: "A.\nB.\nC.\nD.\nE.\nF."}).add("two", "openai", &counciltest.Model{Answer: "G.\nH."})
	for _, m := range r.models {
		m.Twist = func(_ counciltest.Call, s *modeltest.Scripted) {
			s.Raw = counciltest.JSON(counciltest.Object{
				"choices": []any{counciltest.Object{"finish_reason": "stop", "message": counciltest.Object{"content": s.Text}}},
				"usage":   counciltest.Object{"prompt_tokens": 500, "completion_tokens": 1500},
			})
		}
	}
	var s *sitting.Sitting
	for r.motion.Budget = 500; r.motion.Budget < 30_000; r.motion.Budget += 4_500 {
		if s = r.ask(sitting.OverBudget); s.Spent().Tokens() > s.Budget || s.Synthesis != nil {
			t.Fatalf("it used %d of %d", s.Spent().Tokens(), s.Budget)
		}
	}
	r.motion.Budget = 100_000
	if last := r.ask(sitting.Answered); last.ID != s.ID || last.Spent().Tokens() != 16*2000 {
		t.Errorf("%s used %+v", last.ID, last.Spent())
	}
	r.askedNothingTwice()
}

func TestAServerThatCountsNothingStillSpends(t *testing.T) {
	r := newRig(t).add("one", "openai", &counciltest.Model{})
	r.at("", modeltest.Scripted{Raw: `{"choices":[{"finish_reason":"stop","message":{"content":"Tall."}}],"usage":{"prompt_tokens":-900}}`}, "one")
	if spent := r.ask(sitting.Incomplete).Spent(); !spent.Estimated || spent.Tokens() < 100 {
		t.Errorf("%+v", spent)
	}
}

func TestASeatGetsNoMoreAtOnceThanItAllows(t *testing.T) {
	r := newRig(t).add("one", "openai", &counciltest.Model{Answer: "A.\nB.\nC.\nD.\nE.\nF."})
	r.motion.Configured[0].Parallel = 2
	var busy atomic.Int32
	r.models["one"].Twist = func(counciltest.Call, *modeltest.Scripted) {
		defer busy.Add(-1)
		if busy.Add(1) > 2 {
			t.Error("it has a third call")
		}
		time.Sleep(10 * time.Millisecond)
	}
	r.ask(sitting.Answered)
}

func TestCompareCountsTheVerdictsThatChange(t *testing.T) {
	r := towerRig(t)
	earlier := r.ask(sitting.Answered)
	s := r.must(r.Compare(t.Context(), r.motion))
	if c := s.Comparison; s.ID == earlier.ID || c.Changed.Count != 1 || c.Changed.Of != 3 || c.Stricter != 1 || c.Pairs[0].Other.Seat != "gem" {
		t.Errorf("on a sitting's claims: %s", counciltest.JSON(c))
	}

	file, err := ReadClaims("claims.yaml", []byte("claims:\n- {claim: "+wrong+", author: Google}\n- {claim: "+common+", author: gem}\n- {claim: "+right+", author: gem}"))
	if err != nil {
		t.Fatal(err)
	}
	r.at(sitting.Checking, mishaps[sitting.Unparsable], "oai")
	r.motion.Claims = file.Claims
	if c := r.must(r.Compare(t.Context(), r.motion)).Comparison; c.Changed.Count != 1 || c.Changed.Of != 2 || c.Laxer != 1 || c.Unusable != 1 {
		t.Errorf("on a file's: %s", counciltest.JSON(c))
	}
	r.motion.Seats = []string{"gem"}
	if _, err := r.Compare(t.Context(), r.motion); err == nil {
		t.Error("one maker was compared with itself")
	}
	if _, err := ReadClaims("claims.yaml", []byte("claims:\n- {claim: x, author: a}\n- claim: y")); err == nil || !strings.HasPrefix(err.Error(), "claims.yaml:3:") {
		t.Errorf("with no author: %v", err)
	}
}
