package report

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/doc"
)

var stageViews = map[sitting.Stage]struct {
	title  string
	blocks func(*sitting.Sitting) []doc.Block
}{
	sitting.Answering:    {"Stage 1: answers", answers},
	sitting.Critiquing:   {"Stage 2: critiques", critiques},
	sitting.Extracting:   {"Stage 3: claims", extracted},
	sitting.Checking:     {"Stage 4: checks", checks},
	sitting.Synthesizing: {"Stage 5: synthesis", synthesis},
}

// StageTitle heads one of Stages.
func StageTitle(stage sitting.Stage) string { return stageViews[stage].title }

func shownWith(stage sitting.Stage) sitting.Stage {
	if stage == sitting.Merging {
		return sitting.Extracting
	}
	return stage
}

func addStage(d *doc.Document, s *sitting.Sitting, stage sitting.Stage) {
	stage = shownWith(stage)
	view, known := stageViews[stage]
	if !known {
		d.Add("No such stage", []doc.Block{doc.Say("A sitting has no stage %q. Its stages are %s.", stage, Stages)})
		return
	}
	blocks := view.blocks(s)
	if len(blocks) == 0 {
		blocks = []doc.Block{doc.Say("This stage has produced nothing.")}
	}
	failed := slices.DeleteFunc(slices.Clone(s.Failures), func(f sitting.Failure) bool { return shownWith(f.Stage) != stage })
	d.Add(view.title, append(blocks, doc.Explained("Calls that failed in this stage:", failures(failed))...))
}

func answers(s *sitting.Sitting) []doc.Block {
	return doc.Explained("Each seat answered alone. These are its words, before any check.", doc.Each(s.Answers, func(a sitting.Answer) doc.Block {
		e := doc.Item(doc.Line{doc.Name.Of(a.Seat)}, doc.Quoted(a.Text))
		if a.Extractor != "" {
			e.Blocks = append(e.Blocks, gaps(a)...)
		}
		return e
	}))
}

func critiques(s *sitting.Sitting) (blocks []doc.Block) {
	if len(s.Ranking) > 0 {
		list := func(all []int) doc.Span { return doc.Plain.Of(strings.Join(doc.Each(all, number), ", ")) }
		blocks = append(blocks, doc.Table{
			Head: []string{"Answer", "Judged place", "Critics' ranks", "Critics' ratings"},
			Rows: doc.Each(s.Ranking, func(st sitting.Standing) doc.Row {
				return doc.Row{Cells: doc.Cells(doc.Name.Of(st.Seat), doc.Plain.Of(number(st.Place)), list(st.Ranks), list(st.Ratings))}
			}),
		})
	}
	for _, critique := range s.Critiques {
		for i, review := range critique.Reviews {
			blocks = append(blocks, doc.Item(doc.Line{doc.Name.Of(critique.Seat), doc.Plain.Of("on"), doc.Name.Of(review.Of),
				doc.Aside.F("· its judgment: rank %d of %d, rating %d of 5", i+1, len(critique.Reviews), review.Rating)}, doc.Quoted(review.Text)))
		}
	}
	return doc.Explained("Ranks and ratings are model judgments, and no measure of correctness. "+
		"Rank 1 and rating 5 are the best. Critics were not told who wrote an answer.", blocks)
}

func extracted(s *sitting.Sitting) (blocks []doc.Block) {
	for _, a := range s.Answers {
		if a.Extractor != "" && a.Extractor != a.Seat {
			blocks = append(blocks, doc.Note("%s listed the claims of %s's answer.", a.Extractor, a.Seat))
		}
		blocks = append(blocks, gaps(a)...)
	}
	if len(blocks) > 0 {
		blocks = []doc.Block{doc.Item(blocks...)}
	}
	for _, c := range s.Claims {
		e := doc.Item(claimHead(c), doc.Quoted(c.Text))
		for _, wording := range c.Wordings {
			e.Blocks = append(e.Blocks, doc.Note("Merged with:"), doc.Quoted(wording))
		}
		blocks = append(blocks, e)
	}
	return append(blocks, conflicts(s)...)
}

func claimHead(c sitting.Claim) doc.Line {
	return doc.Line{doc.ID.Of(c.ID), claimVerdict(&c), doc.Aside.Of("claimed by " + authors(c))}
}

func checks(s *sitting.Sitting) []doc.Block {
	blocks := doc.Each(s.Claims, func(c sitting.Claim) doc.Block {
		e := doc.Entry{Bookmark: doc.Bookmark(c.ID), Blocks: []doc.Block{claimHead(c), doc.Quoted(c.Text)}}
		for _, check := range c.Checks {
			e.Blocks = append(e.Blocks, marksOf(&c).check(check)...)
		}
		return e
	})
	return doc.Explained("A check is a model's fresh working of a claim. A shared claim came from every maker, so each checked it blind. "+
		"A self-checked one had only its author's maker to check it.", blocks)
}

func synthesis(s *sitting.Sitting) []doc.Block {
	if s.Synthesis == nil {
		return nil
	}
	struck := doc.Each(s.Synthesis.Struck, func(st sitting.Statement) doc.Block {
		return doc.Item(doc.Line{doc.Bad.Label("struck"), doc.Plain.Of(st.Fault)}, doc.Quoted(st.Text), cite(s, slices.Concat(st.RestsOn, st.Corrects)...))
	})
	return slices.Concat(answer(s), doc.Explained("The disagreement that it names:", disputes(s)),
		doc.Explained("Writ took these out. They are no part of the answer:", struck))
}
