// Package report presents a sitting of the council, as a [doc.Document]. All text in a sitting is untrusted.
package report

import (
	"slices"
	"time"

	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/doc"
)

// Stages lists the stages that can be shown alone.
var Stages = []sitting.Stage{sitting.Answering, sitting.Critiquing, sitting.Extracting, sitting.Checking, sitting.Synthesizing}

// Summary is the sitting's result, or how far it got.
func Summary(s *sitting.Sitting) doc.Document { return summary(s, false) }

// Whole is the summary and every stage.
func Whole(s *sitting.Sitting) doc.Document {
	d := summary(s, true)
	if s.Comparison != nil {
		d.Add("Checks", pairChecks(s.Comparison))
		return d
	}
	for _, stage := range Stages {
		addStage(&d, s, stage)
	}
	return d
}

// Stage is one of Stages. A comparison has no stages, and is shown whole.
func Stage(s *sitting.Sitting, stage sitting.Stage) doc.Document {
	if s.Comparison != nil {
		return Whole(s)
	}
	d := begin(s, false)
	addStage(&d, s, stage)
	return d
}

func summary(s *sitting.Sitting, whole bool) doc.Document {
	d := begin(s, whole)
	if s.Comparison != nil {
		d.Add("Result", changes(s.Comparison))
		d.Add("For a person to look at", flags(s))
		d.Add("Pairs", pairs(s.Comparison, !whole))
		d.Add("Left out", leftOut(s.Comparison, !whole))
	} else {
		d.Add("Answer", answer(s))
		d.Add("For a person to look at", flags(s))
		d.Add("Corrections", corrections(s))
		d.Add("Remaining disagreement", disagreement(s))
		d.Add("Claims", claims(s, s.Claims, !whole))
	}
	d.Add("Failures", failures(s.Failures))
	d.Add("Tokens", tokens(s))
	return d
}

// begin says which sitting this is, what it was asked and how it stands.
func begin(s *sitting.Sitting, whole bool) doc.Document {
	const brief = 240
	d := doc.New("Council sitting " + s.ID)
	blocks := []doc.Block{doc.Line{statusLabel(s.Status), doc.Aside.F("%s · %s",
		count(len(s.Seats), "seat"), s.Began.UTC().Format(time.DateOnly+" 15:04 UTC"))}}
	if question := []rune(s.Question); !whole && len(question) > brief {
		blocks = append(blocks, doc.Item(doc.Note("Question, in part"), doc.Quoted(string(question[:brief])+"…"), attachments(s.Context)))
	} else if len(question) > 0 {
		blocks = append(blocks, doc.Item(doc.Note("Question"), doc.Quoted(s.Question), attachments(s.Context)))
	}
	d.Add("", slices.Concat(blocks, standing(s, stateOf(s.Status))))
	return d
}

func attachments(context []sitting.Attachment) (l doc.Line) {
	for i, a := range context {
		lead, masked := "·", ""
		if i == 0 {
			lead = "With"
		}
		if a.Masked {
			masked = ", a secret taken out"
		}
		l = append(l, doc.Aside.F("%s %s (%s%s)", lead, a.Name, count(a.Bytes, "byte"), masked))
	}
	return l
}
