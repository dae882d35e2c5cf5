package report

import (
	"strings"
	"testing"

	"github.com/writ/writ/internal/council/sitting"
)

func TestCorrectionsAreThoseOfTheChecks(t *testing.T) {
	for text, other := range map[string]sitting.Check{
		"It is iron.": {Seat: "b", Verdict: sitting.Refuted, Correction: "It is iron."},
		"":            {Seat: "b", Verdict: sitting.Unverifiable, Failure: sitting.TimedOut},
	} {
		s := &sitting.Sitting{Claims: []sitting.Claim{claim("C1", "It is wood.", "a", supportedBy("a"), other)}}
		if shown := Summary(s).Text(0, false); strings.Contains(shown, "Corrections") != (text != "") || !strings.Contains(shown, text) {
			t.Errorf("with %+v:\n%s", other, shown)
		}
	}
}
