package replay

import (
	"slices"

	"github.com/writ/writ/verify/format"
)

// allowed is the state of a conflict that a resolution let through. One that is overridden is allowed too.
const allowed = "allowed"

type conflict struct {
	id     format.Hash
	place  fingerprint
	draw   format.Draw
	drawer *format.ListedRoot // nil for none
	broken []*constraint
	state  string
	until  format.Time // "" unless it is allowed
}

func placeOf(asked *format.Reservation) fingerprint {
	return printOf(format.Encode(asked.Machine), format.Encode(asked.ActionHash))
}

// conflictIn returns nil for an empty place.
func (t *team) conflictIn(place fingerprint) *conflict {
	if i := slices.IndexFunc(t.conflicts, func(k *conflict) bool { return k.place == place }); i >= 0 {
		return t.conflicts[i]
	}
	return nil
}

func (t *team) forget(k *conflict) {
	t.conflicts = slices.DeleteFunc(t.conflicts, func(other *conflict) bool { return other == k })
}

func (k *conflict) isOpen() bool { return k != nil && k.state == format.Open }

func (k *conflict) blocks() bool { return k.isOpen() || k != nil && k.state == format.Upheld }

func (r *Replay) conflict(c *Record) error {
	t, asked := &r.team, r.decoded.reservation
	earlier := t.conflictIn(placeOf(asked))
	if t.hub != nil || !t.isFounded(asked, c.now()) || earlier.isOpen() {
		return format.FalseConflict
	}
	k := &conflict{id: asked.ConflictAt(r.index), place: placeOf(asked), draw: asked.Draw, drawer: t.drawer(asked)}
	_, k.broken = t.detect(asked, c.now())
	k.state = precedence(k.drawer, k.broken)
	var names []format.Name
	for _, broken := range k.broken {
		names = append(names, broken.Name)
	}
	if names == nil || string(c.line.Member("constraints")) != string(format.Encode(names)) || !c.line.Member("state").Is(k.state) ||
		r.decoded.drawn.Units().Cmp(t.tallies.of(resourceTally(asked.Draw.Resource))) != 0 {
		return format.FalseConflict
	}
	if k.state == format.Overridden {
		k.until = asked.Until
	}
	t.forget(earlier)
	if t.conflicts = append(t.conflicts, k); len(t.conflicts) > format.MaxConflicts {
		t.forget(t.conflicts[0])
	}
	return nil
}

// excuses reports whether there is a conflict, which lets a reservation break these constraints.
func (t *team) excuses(k *conflict, asked *format.Reservation, broken []*constraint, now format.Time) bool {
	return k != nil && now < k.until && k.draw.Equal(asked.Draw) && (k.state != format.Overridden || k.drawer == t.drawer(asked)) &&
		all(broken, func(c *constraint) bool { return slices.Contains(k.broken, c) })
}

func (t *team) resolve(resolution *format.Resolution, by signers) error {
	i := slices.IndexFunc(t.conflicts, func(k *conflict) bool { return k.id == resolution.Conflict })
	if i < 0 || !t.conflicts[i].blocks() {
		return format.StaleStatement
	}
	isAnsweredFor := func(c *constraint) bool {
		return by.has(c.root.ID) || slices.ContainsFunc(t.registry.Roots, func(root format.ListedRoot) bool { return root.Rank < c.root.Rank && by.has(root.ID) })
	}
	switch k := t.conflicts[i]; {
	case resolution.Allow && all(k.broken, isAnsweredFor):
		k.state, k.until = allowed, resolution.Expires
	case resolution.Allow:
		return format.UnauthorizedStatement
	case !k.isOpen():
		return format.StaleStatement
	case slices.ContainsFunc(k.broken, isAnsweredFor) || by.has(k.drawer.ID): // an open one has a drawer
		k.state = format.Upheld
	default:
		return format.UnauthorizedStatement
	}
	return nil
}

// blamesNoConflict reports whether a denial is for a conflict that is not there.
func (r *Replay) blamesNoConflict(c *Record) bool {
	return c.reasons.First().Member("rule").Is("conflict") && r.team.hub == nil && !r.team.conflictIn(printOf(nil, c.actionHash)).blocks()
}
