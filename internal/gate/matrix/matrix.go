// Package matrix is the strategy matrix: where each area of a project stands
// on each concern, and which gaps are open. No function changes a matrix in place.
package matrix

import (
	"slices"
)

// A State is how far an area meets a concern.
type State string

// The states.
const (
	Unknown       State = "unknown"
	Missing       State = "missing"
	Partial       State = "partial"
	Done          State = "done"
	NotApplicable State = "not-applicable"
)

// settled states have no open gaps.
func (s State) settled() bool { return s == Done || s == NotApplicable }

// A Matrix is areas by concerns. Its zero value is an empty one.
type Matrix struct {
	Areas    []string `yaml:"areas,flow" json:"areas,omitempty"`
	Concerns []string `yaml:"concerns,flow" json:"concerns,omitempty"`
	Cells    []Cell   `yaml:"cells" json:"cells,omitempty"` // by area, then concern; one that is not here is unknown
}

// A Cell is where one area stands on one concern.
type Cell struct {
	Area     string   `yaml:"area" json:"area"`
	Concern  string   `yaml:"concern" json:"concern"`
	State    State    `yaml:"state" json:"state"`
	Gaps     []Gap    `yaml:"gaps,omitempty" json:"gaps,omitempty"`         // the open ones
	Evidence []string `yaml:"evidence,omitempty" json:"evidence,omitempty"` // oldest first
}

// A Gap is work that a cell still needs.
type Gap struct {
	ID     string `yaml:"id" json:"id"` // unique in its cell
	Text   string `yaml:"text" json:"text"`
	Weight int    `yaml:"weight" json:"weight"` // from 1, the default, to MaxWeight; the heaviest comes first
}

// Cell returns a copy of a cell, and whether the matrix has its area and concern.
func (m Matrix) Cell(area, concern string) (Cell, bool) {
	if i := m.index(area, concern); i >= 0 {
		return m.Cells[i].clone(), true
	}
	return Cell{Area: area, Concern: concern, State: Unknown}, slices.Contains(m.Areas, area) && slices.Contains(m.Concerns, concern)
}

func (m Matrix) index(area, concern string) int {
	return slices.IndexFunc(m.Cells, func(c Cell) bool { return c.Area == area && c.Concern == concern })
}

// with returns a matrix that has the cell, and shares nothing with m.
func (m Matrix) with(c Cell) Matrix {
	m = m.clone()
	m.Areas, m.Concerns = include(m.Areas, c.Area), include(m.Concerns, c.Concern)
	if i := m.index(c.Area, c.Concern); i >= 0 {
		m.Cells[i] = c.clone()
	} else {
		m.Cells = append(m.Cells, c.clone())
		m.sortCells()
	}
	return m
}

func (m Matrix) sortCells() {
	rank := func(c Cell) int {
		return slices.Index(m.Areas, c.Area)*len(m.Concerns) + slices.Index(m.Concerns, c.Concern)
	}
	slices.SortFunc(m.Cells, func(a, b Cell) int { return rank(a) - rank(b) })
}

// clone also makes empty lists nil, so that equal matrices have one form.
func (m Matrix) clone() Matrix {
	out := Matrix{Areas: append([]string(nil), m.Areas...), Concerns: append([]string(nil), m.Concerns...)}
	for _, c := range m.Cells {
		out.Cells = append(out.Cells, c.clone())
	}
	return out
}

func (c Cell) clone() Cell {
	c.Gaps, c.Evidence = append([]Gap(nil), c.Gaps...), append([]string(nil), c.Evidence...)
	return c
}

func (c Cell) name() string { return c.Area + "/" + c.Concern }

func (c Cell) has(gap string) bool {
	return slices.ContainsFunc(c.Gaps, func(g Gap) bool { return g.ID == gap })
}

func (c Cell) without(gaps []string) Cell {
	c.Gaps = slices.DeleteFunc(slices.Clone(c.Gaps), func(g Gap) bool { return slices.Contains(gaps, g.ID) })
	return c
}

func include(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
