package council

import (
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/council/counciltest"
	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/host/model/modeltest"
)

// Anthropic's strict mode does not keep the case of an enum's values.
func TestHarmlessSlipsCostNoReply(t *testing.T) {
	r := towerRig(t)
	slips := strings.NewReplacer(`"supported"`, `"Supported"`, `"refuted"`, `"REFUTED"`, `"A"`, `"a"`, `"C1"`, `"c1"`, `["C2"]`, `["[C2], C3",""]`,
		`"disagreements":[]`, `"disagreements":[{"text":"","rests_on":[]}]`)
	for _, m := range r.models {
		m.Twist = func(_ counciltest.Call, s *modeltest.Scripted) { s.Text = slips.Replace(s.Text) }
	}
	s := r.ask(sitting.Answered)
	if said := s.Synthesis.Statements; len(s.Failures) > 0 || r.claim(s, wrong).Verdict != sitting.Refuted ||
		!slices.Equal(said[1].Corrects, []string{"C1"}) || !slices.Equal(said[2].RestsOn, []string{"C2", "C3"}) {
		t.Errorf("%s", counciltest.JSON(s))
	}
}

// Anthropic's models may refuse a schema that asks for their reasoning.
func TestNoSeatIsAskedForItsReasoning(t *testing.T) {
	r := towerRig(t)
	r.ask(sitting.Answered)
	for _, call := range r.calls("") {
		if strings.Contains(string(call.Body), "reasoning") {
			t.Fatalf("at the stage %s: %s", call.Stage, call.Body)
		}
	}
}
