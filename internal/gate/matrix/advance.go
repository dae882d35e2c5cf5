package matrix

import (
	"cmp"
	"fmt"
	"slices"
)

// An Advance is what an outcome's completion does to one cell.
type Advance struct {
	Area    string   `yaml:"area" json:"area"`
	Concern string   `yaml:"concern" json:"concern"`
	Closes  []string `yaml:"closes,omitempty" json:"closes,omitempty"` // gaps, by id
	State   State    `yaml:"state,omitempty" json:"state,omitempty"`
}

// Check reports the first advance that could not be applied as it is written.
func (m Matrix) Check(advances []Advance) error {
	for i, a := range advances {
		c, ok := m.Cell(a.Area, a.Concern)
		if !ok {
			return fmt.Errorf("the matrix has no cell %.210q", c.name())
		} else if slices.ContainsFunc(advances[:i], func(b Advance) bool { return b.Area == a.Area && b.Concern == a.Concern }) {
			return fmt.Errorf("the cell %q is advanced twice", c.name())
		} else if err := c.checkOpen(a.Closes); err != nil {
			return err
		}
		c = c.without(a.Closes)
		c.State = cmp.Or(a.State, c.State)
		if f := c.flaw(); f != nil {
			return fmt.Errorf("%s: %w", c.name(), f.error)
		}
	}
	return nil
}

// Apply returns the matrix after an admitted completion, with its evidence
// in each cell that it advanced. It cannot fail, though the matrix may have
// changed since the plan was approved: a cell or gap that has gone is passed over,
// and a cell that has gained a gap is partial where it would have been done.
func (m Matrix) Apply(advances []Advance, evidence string) Matrix {
	m, evidence = m.clone(), asText(evidence)
	for _, a := range advances {
		before, ok := m.Cell(a.Area, a.Concern)
		if !ok {
			continue
		}
		c := before.without(a.Closes)
		switch stated := a.State.check() == nil; {
		case stated && (len(c.Gaps) == 0 || !a.State.settled()):
			c.State = a.State
		case len(c.Gaps) == 0:
			c.State = Done
		case stated || len(c.Gaps) < len(before.Gaps):
			c.State = Partial
		}
		if evidence != "" {
			c.Evidence = include(c.Evidence, evidence)
			c.Evidence = c.Evidence[max(0, len(c.Evidence)-MaxEvidence):]
		}
		m = m.with(c)
	}
	return m
}

// A Candidate is an open gap that the next outcome could close.
type Candidate struct {
	Area    string `json:"area"`
	Concern string `json:"concern"`
	State   State  `json:"state"` // of its cell
	Gap     Gap    `json:"gap"`
}

// Ranking says in words how [Matrix.Candidates] orders the gaps.
const Ranking = "heaviest first; then missing before partial before unknown; then in the order of the matrix"

// Candidates returns the open gaps by [Ranking], less those that the advances already mean to close.
func (m Matrix) Candidates(taken []Advance) []Candidate {
	var candidates []Candidate
	for _, c := range m.Cells {
		for _, a := range taken {
			if a.Area == c.Area && a.Concern == c.Concern {
				c = c.without(a.Closes)
			}
		}
		for _, g := range c.Gaps {
			candidates = append(candidates, Candidate{c.Area, c.Concern, c.State, g})
		}
	}
	urgency := []State{Missing, Partial, Unknown}
	slices.SortStableFunc(candidates, func(a, b Candidate) int {
		return cmp.Or(b.Gap.Weight-a.Gap.Weight, slices.Index(urgency, a.State)-slices.Index(urgency, b.State))
	})
	return candidates
}
