package narrate

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/writ/writ/internal/council"
	"github.com/writ/writ/internal/words"
)

// Matter says what a sitting is about.
func Matter(question string, compares int) string {
	if compares > 0 {
		return "a comparison of " + words.Plural(compares, "claim")
	}
	return words.Shorten(question, maxBrief)
}

func init() { maps.Copy(lines, councilLines) }

var councilLines = map[string]func([]byte) (Line, error){
	"council": lineFor(func(r council.OpeningRecord) Line {
		return Line{Text: r.Sitting + ": " + Matter(r.Question, len(r.Claims))}
	}),
	"reply": lineFor(func(r council.ReplyRecord) Line {
		return Line{Text: fmt.Sprintf("%s: %s, by %s: %s", r.Sitting, strings.TrimSpace(string(r.Stage)+" "+r.About), r.Seat, cmp.Or(string(r.Cause), words.Plural(r.Tokens(), "token")))}
	}),
	"conclusion": lineFor(func(r council.ConclusionRecord) Line {
		return Line{Label: "council", Text: fmt.Sprintf("%s: %s", r.Sitting, r.Status)}
	}),
}
