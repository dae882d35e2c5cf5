package narrate

import (
	"fmt"
	"maps"

	"github.com/writ/writ/internal/guard/pin"
	"github.com/writ/writ/internal/words"
)

func init() { maps.Copy(lines, serverLines) }

var serverLines = map[string]func([]byte) (Line, error){
	"pin": lineFor(func(r pin.Record) Line {
		if r.Forgotten {
			return Line{Text: r.Server + ": forgotten"}
		} else if r.Pinned == nil && r.Held == nil {
			return Line{Text: fmt.Sprintf("%s: %d as pinned again", r.Server, len(r.Reverted))}
		}
		return Line{Text: fmt.Sprintf("%s: %d pinned by %s, %d held", r.Server, len(r.Pinned), r.By, len(r.Held))}
	}),
	"server": lineFor(func(r pin.ServerRecord) Line {
		return Line{Text: fmt.Sprintf("%s is %s as %s", r.Name, map[bool]string{true: "trusted", false: "untrusted"}[r.Trusted], words.Shorten(r.Source, maxBrief))}
	}),
}
