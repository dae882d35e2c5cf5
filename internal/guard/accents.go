package guard

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/writ/writ/internal/guard/action"
)

// addComposed repeats an effect with its accents composed, as a keyboard types them, if only
// then a forbid matches it. Cedar compares bytes, and a verifier replays only what is recorded.
func (r *Assessment) addComposed() {
	for i, e := range r.Effects {
		if norm.NFC.IsNormalString(e.Target) && norm.NFC.IsNormalString(e.Command) {
			continue
		}
		composed := e
		composed.Target, composed.Command = norm.NFC.String(e.Target), norm.NFC.String(e.Command)
		if rest, ok := strings.CutPrefix(e.Target, r.Workspace); ok && e.Zone == action.Workspace {
			composed.Target = r.Workspace + norm.NFC.String(rest)
		}
		if r.Rules.ForbidsMore(r.Question, composed, e) {
			composed.Note = "the same name, with its accents composed"
			r.Effects = append(r.Effects, composed)
			r.analysis.Effects = append(r.analysis.Effects, r.analysis.Effects[i]) // the box needs the name on the disk
		}
	}
}
