package replay

import (
	"slices"

	"github.com/writ/writ/verify/format"
)

func (r *Record) now() format.Time { return format.Time(r.time.Spelling()) }

func (t *team) isFounded(asked *format.Reservation, now format.Time) bool {
	return t.registry.offers(&asked.Draw) && asked.Registry == t.registry.id && now < asked.Until && t.held[printOfText(asked.ID)] == nil
}

// drawer returns nil for none.
func (t *team) drawer(asked *format.Reservation) *format.ListedRoot {
	if len(asked.Mandates) > 0 {
		if first := t.mandate(asked.Mandates[0]); first != nil {
			return t.registry.root(first.root)
		}
	}
	return nil
}

// detect returns the constraints that apply to a founded reservation, and those of them that it breaks.
func (t *team) detect(asked *format.Reservation, now format.Time) (applying, broken []*constraint) {
	units := asked.Draw.Amount.Units()
	for _, c := range t.registry.constraints {
		if c.Resource != asked.Draw.Resource || c.From > asked.Until || now >= c.Until {
			continue
		}
		applying = append(applying, c)
		if drawn := t.tallies.of(c.tally); c.Type == format.Freeze || units.Sign() > 0 && drawn.Add(drawn, units).Cmp(c.ceiling) > 0 {
			broken = append(broken, c)
		}
	}
	return applying, broken
}

// precedence returns the state of a new conflict.
func precedence(drawer *format.ListedRoot, broken []*constraint) string {
	switch {
	case drawer == nil || slices.ContainsFunc(broken, func(c *constraint) bool { return c.root.Rank < drawer.Rank }):
		return format.Upheld
	case all(broken, func(c *constraint) bool { return drawer.Rank < c.root.Rank }):
		return format.Overridden
	}
	return format.Open
}
