package report

import (
	"cmp"

	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/doc"
)

const notChecked = "not checked"

var verdictTones = map[sitting.Verdict]doc.Tone{sitting.Supported: doc.Good, sitting.Refuted: doc.Bad}

// marks say how far a verdict falls short of another maker's.
type marks struct{ self, shared bool }

func marksOf(c *sitting.Claim) marks { return marks{c.SelfChecked, c.Shared} }

// verdict is the only way to name one. The marks are in the same label, so that nothing can part them from it.
func (m marks) verdict(v sitting.Verdict) doc.Span {
	text, t := spaced(v), cmp.Or(verdictTones[v], doc.Caution)
	if m.shared {
		text += ", shared"
	}
	if m.self {
		text += ", self-checked"
		if t == doc.Good {
			t = doc.Caution
		}
	}
	return t.Label(text)
}

func claimVerdict(c *sitting.Claim) doc.Span {
	if c == nil || len(c.Checks) == 0 {
		return doc.Caution.Label(notChecked)
	}
	return marksOf(c).verdict(c.Verdict)
}

// checkHead names a check's seat and verdict.
func (m marks) checkHead(check sitting.Check) doc.Line {
	l := doc.Line{doc.Name.Of(check.Seat), m.verdict(check.Verdict)}
	if check.Failure != "" {
		l = append(l, doc.Aside.Of("as the check failed: "+spaced(check.Failure)))
	}
	return l
}

// check is all that a checker said.
func (m marks) check(check sitting.Check) []doc.Block {
	blocks := []doc.Block{m.checkHead(check), doc.Quoted(check.Reasoning)}
	if check.Correction != "" {
		blocks = append(blocks, doc.Note("Its correction, which was not itself checked:"), doc.Quoted(check.Correction))
	}
	return blocks
}

// cite names claims, with the verdict after each group that has the same one.
func cite(s *sitting.Sitting, ids ...string) (l doc.Line) {
	verdict := func(id string) doc.Span { return claimVerdict(s.Claim(id)) }
	for _, alike := range grouped(ids, verdict) {
		l = append(append(l, doc.Each(alike, doc.ID.Of)...), verdict(alike[0]))
	}
	return l
}
