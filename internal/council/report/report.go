// Package report presents a sitting of the council in a terminal, as Markdown and as one HTML page.
// What is said is decided once, as a Document. All text in a sitting is untrusted, and stays text.
package report

import (
	"slices"
	"time"

	"github.com/writ/writ/internal/council/sitting"
)

// Stages lists the stages that can be shown alone.
var Stages = []sitting.Stage{sitting.Answering, sitting.Critiquing, sitting.Extracting, sitting.Checking, sitting.Synthesizing}

// Summary is the sitting's result, or how far it got.
func Summary(s *sitting.Sitting) Document { return summary(s, false) }

// Whole is the summary and every stage.
func Whole(s *sitting.Sitting) Document {
	d := summary(s, true)
	if s.Comparison != nil {
		d.add("Checks", pairChecks(s.Comparison))
		return d
	}
	for _, stage := range Stages {
		d.addStage(s, stage)
	}
	return d
}

// Stage is one of Stages. A comparison has no stages, and is shown whole.
func Stage(s *sitting.Sitting, stage sitting.Stage) Document {
	if s.Comparison != nil {
		return Whole(s)
	}
	d := begin(s, false)
	d.addStage(s, stage)
	return d
}

func summary(s *sitting.Sitting, whole bool) Document {
	d := begin(s, whole)
	if s.Comparison != nil {
		d.add("Result", changes(s.Comparison))
		d.add("For a person to look at", flags(s))
		d.add("Pairs", pairs(s.Comparison, !whole))
		d.add("Left out", leftOut(s.Comparison, !whole))
	} else {
		d.add("Answer", answer(s))
		d.add("For a person to look at", flags(s))
		d.add("Corrections", corrections(s))
		d.add("Remaining disagreement", disagreement(s))
		d.add("Claims", claims(s, s.Claims, !whole))
	}
	d.add("Failures", failures(s.Failures))
	d.add("Tokens", tokens(s))
	return d
}

// begin says which sitting this is, what it was asked and how it stands.
func begin(s *sitting.Sitting, whole bool) Document {
	const brief = 240
	d := Document{title: plain.of("Council sitting " + s.ID).Text}
	blocks := []block{line{statusLabel(s.Status), aside.f("%s · %s",
		count(len(s.Seats), "seat"), s.Began.UTC().Format(time.DateOnly+" 15:04 UTC"))}}
	if question := []rune(s.Question); !whole && len(question) > brief {
		blocks = append(blocks, item(note("Question, in part"), quoted(string(question[:brief])+"…"), attachments(s.Context)))
	} else if len(question) > 0 {
		blocks = append(blocks, item(note("Question"), quoted(s.Question), attachments(s.Context)))
	}
	d.add("", slices.Concat(blocks, standing(s, stateOf(s.Status))))
	return d
}

func attachments(context []sitting.Attachment) (l line) {
	for i, a := range context {
		lead, masked := "·", ""
		if i == 0 {
			lead = "With"
		}
		if a.Masked {
			masked = ", a secret taken out"
		}
		l = append(l, aside.f("%s %s (%s%s)", lead, a.Name, count(a.Bytes, "byte"), masked))
	}
	return l
}
