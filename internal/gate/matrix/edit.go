package matrix

import (
	"cmp"
	"fmt"
	"strconv"
)

// An Edit is an operator's change to one cell.
type Edit struct {
	Area     string   `json:"area"`
	Concern  string   `json:"concern"`
	State    State    `json:"state,omitempty"` // if empty, it follows from the gaps
	Add      []Gap    `json:"add,omitempty"`   // one without an id takes the first free of g1, g2, …
	Close    []string `json:"close,omitempty"` // gaps, by id; closed before any are added
	Evidence []string `json:"evidence,omitempty"`
}

// Set returns the matrix with one cell edited. A new area or concern goes last.
func (m Matrix) Set(e Edit) (Matrix, error) {
	before, _ := m.Cell(e.Area, e.Concern)
	if err := before.checkOpen(e.Close); err != nil {
		return Matrix{}, err
	}
	c := before.without(e.Close)
	for _, g := range e.Add {
		// Not the id of a gap just closed, which an outcome may still name.
		for n := 1; g.ID == ""; n++ {
			if id := "g" + strconv.Itoa(n); !c.has(id) && !before.has(id) && !(Cell{Gaps: e.Add}).has(id) {
				g.ID = id
			}
		}
		g.Weight = cmp.Or(g.Weight, 1)
		c.Gaps = append(c.Gaps, g)
	}
	for _, text := range e.Evidence {
		c.Evidence = include(c.Evidence, text)
	}
	switch {
	case e.State != "":
		c.State = e.State
	case len(e.Close) > 0 && len(c.Gaps) == 0:
		c.State = Done
	case len(e.Close) > 0, len(e.Add) > 0 && c.State == Done:
		c.State = Partial
	case len(e.Add) > 0 && c.State != Partial:
		c.State = Missing
	}
	m = m.with(c)
	if f := m.flaw(); f != nil {
		return Matrix{}, f.error
	} else if len(m.YAML()) > MaxFile {
		return Matrix{}, fmt.Errorf("the matrix would be larger than %d bytes", MaxFile)
	}
	return m, nil
}

func (c Cell) checkOpen(gaps []string) error {
	for _, id := range gaps {
		if !c.has(id) {
			return fmt.Errorf("the cell %.210q has no open gap %.100q", c.name(), id)
		}
	}
	return nil
}
