package report

import (
	"cmp"

	"github.com/writ/writ/internal/council/sitting"
)

const notChecked = "not checked"

var verdictTones = map[sitting.Verdict]tone{sitting.Supported: good, sitting.Refuted: bad}

// marks say how far a verdict falls short of another maker's.
type marks struct{ self, shared bool }

func marksOf(c *sitting.Claim) marks { return marks{c.SelfChecked, c.Shared} }

// verdict is the only way to name one. The marks are in the same label, so that nothing can part them from it.
func (m marks) verdict(v sitting.Verdict) span {
	text, t := spaced(v), cmp.Or(verdictTones[v], caution)
	if m.shared {
		text += ", shared"
	}
	if m.self {
		text += ", self-checked"
		if t == good {
			t = caution
		}
	}
	return t.label(text)
}

func claimVerdict(c *sitting.Claim) span {
	if c == nil || len(c.Checks) == 0 {
		return caution.label(notChecked)
	}
	return marksOf(c).verdict(c.Verdict)
}

// checkHead names a check's seat and verdict.
func (m marks) checkHead(check sitting.Check) line {
	l := line{name.of(check.Seat), m.verdict(check.Verdict)}
	if check.Failure != "" {
		l = append(l, aside.of("as the check failed: "+spaced(check.Failure)))
	}
	return l
}

// check is all that a checker said.
func (m marks) check(check sitting.Check) []block {
	blocks := []block{m.checkHead(check), quoted(check.Reasoning)}
	if check.Correction != "" {
		blocks = append(blocks, note("Its correction, which was not itself checked:"), quoted(check.Correction))
	}
	return blocks
}

// cite names claims, with the verdict after each group that has the same one.
func cite(s *sitting.Sitting, ids ...string) (l line) {
	verdict := func(id string) span { return claimVerdict(s.Claim(id)) }
	for _, alike := range grouped(ids, verdict) {
		l = append(append(l, mapped(alike, claimID.of)...), verdict(alike[0]))
	}
	return l
}
