package matrix

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits, each far above real use.
const (
	MaxFile     = 1 << 20 // bytes of YAML
	MaxNames    = 100     // areas, and again concerns
	MaxGaps     = 100     // in a cell
	MaxEvidence = 50      // in a cell
	MaxWeight   = 100

	maxName = 100
	maxText = 1000
)

// A flaw is what is wrong, and the keys and indexes that lead to it in the YAML.
type flaw struct {
	error
	at []any
}

func flawAt(err error, at ...any) *flaw { return &flaw{err, at} }

// checkText keeps out whatever a terminal would obey, since the matrix is printed.
func checkText(what, text string, limit int) error {
	switch {
	case strings.TrimSpace(text) == "":
		return fmt.Errorf("%s is empty", what)
	case len(text) > limit:
		return fmt.Errorf("%s is longer than %d bytes", what, limit)
	case !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }):
		return fmt.Errorf("%s must be one line of visible text: %q", what, text)
	}
	return nil
}

// asText makes any text into one that checkText accepts, or into none.
func asText(text string) string {
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }), " ")
	return strings.ToValidUTF8(text[:min(len(text), maxText)], "")
}

func (s State) check() error {
	if !slices.Contains([]State{Unknown, Missing, Partial, Done, NotApplicable}, s) {
		return fmt.Errorf("the state %.40q is not one of unknown, missing, partial, done and not-applicable", s)
	}
	return nil
}

func checkNames(key, what string, names []string) *flaw {
	if len(names) > MaxNames {
		return flawAt(fmt.Errorf("there are more than %d %s", MaxNames, key), key)
	}
	for i, name := range names {
		if err := checkText(what, name, maxName); err != nil {
			return flawAt(err, key, i)
		} else if slices.Contains(names[:i], name) {
			return flawAt(fmt.Errorf("%q is listed twice", name), key, i)
		}
	}
	return nil
}

func (m Matrix) flaw() *flaw {
	if f := checkNames("areas", "an area", m.Areas); f != nil {
		return f
	} else if f := checkNames("concerns", "a concern", m.Concerns); f != nil {
		return f
	}
	seen := map[[2]string]bool{}
	for i, c := range m.Cells {
		key := [2]string{c.Area, c.Concern}
		switch {
		case !slices.Contains(m.Areas, c.Area):
			return flawAt(fmt.Errorf("%.100q is not among the areas", c.Area), "cells", i, "area")
		case !slices.Contains(m.Concerns, c.Concern):
			return flawAt(fmt.Errorf("%.100q is not among the concerns", c.Concern), "cells", i, "concern")
		case seen[key]:
			return flawAt(fmt.Errorf("the cell %s is given twice", c.name()), "cells", i)
		}
		seen[key] = true
		if f := c.flaw(); f != nil {
			return flawAt(fmt.Errorf("%s: %w", c.name(), f.error), append([]any{"cells", i}, f.at...)...)
		}
	}
	return nil
}

func (c Cell) flaw() *flaw {
	switch err := c.State.check(); {
	case err != nil:
		return flawAt(err, "state")
	case c.State.settled() && len(c.Gaps) > 0:
		return flawAt(fmt.Errorf("it cannot be %s while the gap %.100q is open", c.State, c.Gaps[0].ID), "state")
	case len(c.Gaps) > MaxGaps:
		return flawAt(fmt.Errorf("there are more than %d gaps", MaxGaps), "gaps")
	case len(c.Evidence) > MaxEvidence:
		return flawAt(fmt.Errorf("there are more than %d pieces of evidence", MaxEvidence), "evidence")
	}
	for i, g := range c.Gaps {
		if err := checkText("a gap's id", g.ID, maxName); err != nil {
			return flawAt(err, "gaps", i, "id")
		} else if (Cell{Gaps: c.Gaps[:i]}).has(g.ID) {
			return flawAt(fmt.Errorf("two gaps have the id %q", g.ID), "gaps", i, "id")
		} else if err := checkText("a gap's text", g.Text, maxText); err != nil {
			return flawAt(err, "gaps", i, "text")
		} else if g.Weight < 1 || g.Weight > MaxWeight {
			return flawAt(fmt.Errorf("a weight is from 1 to %d, not %d", MaxWeight, g.Weight), "gaps", i, "weight")
		}
	}
	for i, text := range c.Evidence {
		if err := checkText("a piece of evidence", text, maxText); err != nil {
			return flawAt(err, "evidence", i)
		}
	}
	return nil
}
