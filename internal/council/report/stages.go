package report

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/council/sitting"
)

var stageViews = map[sitting.Stage]struct {
	title  string
	blocks func(*sitting.Sitting) []block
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

func (d *Document) addStage(s *sitting.Sitting, stage sitting.Stage) {
	stage = shownWith(stage)
	view, known := stageViews[stage]
	if !known {
		d.add("No such stage", []block{say("A sitting has no stage %q. Its stages are %s.", stage, Stages)})
		return
	}
	blocks := view.blocks(s)
	if len(blocks) == 0 {
		blocks = []block{say("This stage has produced nothing.")}
	}
	failed := slices.DeleteFunc(slices.Clone(s.Failures), func(f sitting.Failure) bool { return shownWith(f.Stage) != stage })
	d.add(view.title, append(blocks, explained("Calls that failed in this stage:", failures(failed))...))
}

func answers(s *sitting.Sitting) []block {
	return explained("Each seat answered alone. These are its words, before any check.", mapped(s.Answers, func(a sitting.Answer) block {
		e := item(line{name.of(a.Seat)}, quoted(a.Text))
		if a.Extractor != "" {
			e.Blocks = append(e.Blocks, gaps(a)...)
		}
		return e
	}))
}

func critiques(s *sitting.Sitting) (blocks []block) {
	if len(s.Ranking) > 0 {
		list := func(all []int) span { return plain.of(strings.Join(mapped(all, number), ", ")) }
		blocks = append(blocks, table{
			Head: []string{"Answer", "Judged place", "Critics' ranks", "Critics' ratings"},
			Rows: mapped(s.Ranking, func(st sitting.Standing) row {
				return row{Cells: cells(name.of(st.Seat), plain.of(number(st.Place)), list(st.Ranks), list(st.Ratings))}
			}),
		})
	}
	for _, critique := range s.Critiques {
		for i, review := range critique.Reviews {
			blocks = append(blocks, item(line{name.of(critique.Seat), plain.of("on"), name.of(review.Of),
				aside.f("· its judgment: rank %d of %d, rating %d of 5", i+1, len(critique.Reviews), review.Rating)}, quoted(review.Text)))
		}
	}
	return explained("Ranks and ratings are model judgments, and no measure of correctness. "+
		"Rank 1 and rating 5 are the best. Critics were not told who wrote an answer.", blocks)
}

func extracted(s *sitting.Sitting) (blocks []block) {
	for _, a := range s.Answers {
		if a.Extractor != "" && a.Extractor != a.Seat {
			blocks = append(blocks, note("%s listed the claims of %s's answer.", a.Extractor, a.Seat))
		}
		blocks = append(blocks, gaps(a)...)
	}
	if len(blocks) > 0 {
		blocks = []block{item(blocks...)}
	}
	for _, c := range s.Claims {
		e := item(claimHead(c), quoted(c.Text))
		for _, wording := range c.Wordings {
			e.Blocks = append(e.Blocks, note("Merged with:"), quoted(wording))
		}
		blocks = append(blocks, e)
	}
	return append(blocks, conflicts(s)...)
}

func claimHead(c sitting.Claim) line {
	return line{claimID.of(c.ID), claimVerdict(&c), aside.of("claimed by " + authors(c))}
}

func checks(s *sitting.Sitting) []block {
	blocks := mapped(s.Claims, func(c sitting.Claim) block {
		e := entry{anchor(c.ID), []block{claimHead(c), quoted(c.Text)}}
		for _, check := range c.Checks {
			e.Blocks = append(e.Blocks, marksOf(&c).check(check)...)
		}
		return e
	})
	return explained("A check is a model's fresh working of a claim. A shared claim came from every maker, so each checked it blind. "+
		"A self-checked one had only its author's maker to check it.", blocks)
}

func synthesis(s *sitting.Sitting) []block {
	if s.Synthesis == nil {
		return nil
	}
	struck := mapped(s.Synthesis.Struck, func(st sitting.Statement) block {
		return item(line{bad.label("struck"), plain.of(st.Fault)}, quoted(st.Text), cite(s, slices.Concat(st.RestsOn, st.Corrects)...))
	})
	return slices.Concat(answer(s), explained("The disagreement that it names:", disputes(s)),
		explained("Writ took these out. They are no part of the answer:", struck))
}
