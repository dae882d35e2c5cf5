package narrate_test

import (
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/narrate"
)

func TestAnAnswerSaysWhenItHidesPartOfTheAction(t *testing.T) {
	for summary, hides := range map[string]bool{
		"git push":                     false,
		"TOKEN=[redacted] make deploy": true,
		"echo [3 bytes " + strings.Repeat("e", 64) + "]\n > ../a": true,
	} {
		var card guard.Card
		card.Tool, card.Summary = "Bash", summary
		if got := narrate.Answer(card, approval.Once); strings.Contains(got, "shown without") != hides {
			t.Errorf("%q gives %q", summary, got)
		}
	}
}
