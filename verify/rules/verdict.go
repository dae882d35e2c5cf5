package rules

import "slices"

// A match is what some rules say of one effect.
type match struct {
	permit, forbid Rank // the most generous; the strictest
	quorum         Quorum
	failed         bool
}

// A shape is an effect without its names, which is all that the profile sees.
type shape struct {
	zone         [len("workspace")]byte
	zoneLength   uint8
	kind         Kind
	shell, boxed bool
	traits       Traits
}

// maxShapes is far more than real effects have.
const maxShapes = 512

// Judge returns the verdict that the policy gives an action, and who must approve it.
func (p *Policy) Judge(a *Action) (strictest Rank, quorum Quorum) {
	switch {
	case p.broken:
		return Deny, Quorum{}
	case len(a.Effects) == 0 && a.Boxed && p.contains:
		return Contain, Quorum{}
	}
	var openings, unproven []*Effect
	for i := range a.Effects {
		e := &a.Effects[i]
		profile, added := p.matchProfile(a, e), p.added[e.Kind].match(a, e)
		rank := max(min(profile.permit, added.permit), profile.forbid, added.forbid)
		switch {
		case profile.failed || added.failed || rank == Deny:
			return Deny, Quorum{}
		case rank == Allow && e.opens():
			openings = append(openings, e)
		case rank == Contain && e.unproven():
			unproven = append(unproven, e)
		}
		strictest, quorum = max(strictest, rank), quorum.with(profile.quorum).with(added.quorum)
	}
	if len(openings) > 0 && anyRides(unproven, openings) {
		return max(strictest, ReviewMedium), quorum
	}
	return strictest, quorum
}

// anyRides reports whether a contained program would share what is opened for another command.
func anyRides(unproven, openings []*Effect) bool {
	openedFor := map[string]bool{}
	for _, e := range openings {
		openedFor[string(e.Command.Spelling())] = true
	}
	return slices.ContainsFunc(unproven, func(e *Effect) bool { return e.Command.Is("") || !openedFor[string(e.Command.Spelling())] })
}

func (p *Policy) matchProfile(a *Action, e *Effect) match {
	key := shape{kind: e.Kind, traits: e.Traits, shell: a.Shell, boxed: a.Boxed}
	zone := e.Zone.Spelling()
	key.zoneLength = uint8(copy(key.zone[:], zone))
	fits := len(zone) <= len(key.zone)
	if known, ok := p.shapes[key]; ok && fits {
		return known
	}
	found := p.profile[e.Kind].match(&Action{Shell: a.Shell, Boxed: a.Boxed}, &Effect{Kind: e.Kind, Traits: e.Traits, Zone: e.Zone})
	if fits && len(p.shapes) < maxShapes {
		p.shapes[key] = found
	}
	return found
}
