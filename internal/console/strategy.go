package console

import (
	"fmt"
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/gate"
	"github.com/writ/writ/internal/gate/matrix"
)

// shownCandidates are the best. The rest are in their cells.
const shownCandidates = 20

func (r router) addStrategy() { r.page("/strategy", "strategy", (*visit).strategyPage) }

type strategyPage struct {
	gate.Strategy
	Workspaces Workspaces
	Rows       [][]shownCell // by area, then concern
	Chosen     *shownCell    // nil if the matrix has no cell
	Gaps       int
}

type shownCell struct {
	matrix.Cell
	Anchor string
	Links  []gate.Link
}

func (v *visit) strategyPage() (_ any, err error) {
	var page strategyPage
	if page.Workspaces, err = v.workspaces(); err != nil {
		return nil, err
	} else if page.Strategy, err = v.console.Gate.Strategy(v.asOperator(page.Workspaces.Chosen, "")); err != nil {
		return nil, err
	} else if len(page.Areas) == 0 || len(page.Concerns) == 0 {
		return page, nil
	}
	for i, area := range page.Areas {
		row := make([]shownCell, len(page.Concerns))
		for j, concern := range page.Concerns {
			row[j] = shownCell{Cell: matrix.Cell{Area: area, Concern: concern, State: matrix.Unknown}, Anchor: fmt.Sprintf("cell-%d-%d", i, j)}
		}
		page.Rows = append(page.Rows, row)
	}
	for _, c := range page.Cells {
		if shown := page.cellAt(c.Area, c.Concern); shown != nil {
			shown.Cell, page.Gaps = c, page.Gaps+len(c.Gaps)
		}
	}
	for _, l := range page.Links {
		if shown := page.cellAt(l.Area, l.Concern); shown != nil {
			shown.Links = append(shown.Links, l)
		}
	}
	// With no choice, or one that has left the matrix, the pane has the cell that matters most.
	if page.Chosen = page.cellAt(v.FormValue("area"), v.FormValue("concern")); page.Chosen == nil && len(page.Candidates) > 0 {
		page.Chosen = page.cellAt(page.Candidates[0].Area, page.Candidates[0].Concern)
	} else if page.Chosen == nil {
		page.Chosen = &page.Rows[0][0]
	}
	return page, nil
}

func (p strategyPage) cellAt(area, concern string) *shownCell {
	i, j := slices.Index(p.Areas, area), slices.Index(p.Concerns, concern)
	if i < 0 || j < 0 {
		return nil
	}
	return &p.Rows[i][j]
}

// At is the address of the page with a cell chosen.
func (p strategyPage) At(area, concern string) string {
	return link("strategy", "w", p.Workspaces.Chosen, "area", area, "concern", concern)
}

func (strategyPage) Ranking() string { return matrix.Ranking }

func (p strategyPage) Best() []matrix.Candidate {
	return p.Candidates[:min(len(p.Candidates), shownCandidates)]
}

var cellTones = map[matrix.State]string{matrix.Done: "good", matrix.Partial: "warn", matrix.Missing: "bad", matrix.Unknown: "muted", matrix.NotApplicable: "muted"}

func (strategyPage) Tone(state matrix.State) string { return cellTones[state] }

// Advance is the line of a plan that closes the chosen cell's best candidate, or "" if it has none.
func (p strategyPage) Advance() string {
	for _, c := range p.Candidates {
		if quote := strconv.QuoteToGraphic; c.Area == p.Chosen.Area && c.Concern == p.Chosen.Concern {
			return fmt.Sprintf("advances: [{area: %s, concern: %s, closes: [%s]}]", quote(c.Area), quote(c.Concern), quote(c.Gap.ID))
		}
	}
	return ""
}

// Command adds a gap to the cell.
func (c shownCell) Command() string {
	area, _ := syntax.Quote(c.Area, syntax.LangBash) // a name is visible text, which it can always quote
	concern, _ := syntax.Quote(c.Concern, syntax.LangBash)
	return fmt.Sprintf("writ matrix set %s %s --gap 'What is missing'", area, concern)
}
