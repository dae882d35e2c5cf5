package council

import (
	"strings"
	"testing"

	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/host/model/modeltest"
)

func TestJunkThatPanicsAClientFailsOnlyItsSeat(t *testing.T) {
	r := towerRig(t)
	r.at("", modeltest.Scripted{Raw: `{"candidates":"x"}`}, "gem")
	if s := r.ask(sitting.Answered); len(s.Answers) != 2 || s.Failures[0].Seat != "gem" || s.Failures[0].Cause != sitting.Failed {
		t.Errorf("failures %+v", s.Failures)
	}
}

func TestAPanicEndsOnlyItsMeeting(t *testing.T) {
	for _, stage := range stageOrder {
		t.Run(string(stage), func(t *testing.T) {
			r := towerRig(t)
			faulty := r.motion
			faulty.Progress = func(text string) {
				if strings.Contains(text, string(stage)+" 0/") {
					panic("a secret")
				}
			}
			if _, err := r.Ask(t.Context(), faulty); err == nil || !strings.Contains(err.Error(), "council resume") || strings.Contains(err.Error(), "secret") {
				t.Errorf("got %v", err)
			}
			r.ask(sitting.Answered)
			r.askedNothingTwice()
		})
	}
}
