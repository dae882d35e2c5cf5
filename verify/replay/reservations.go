package replay

import (
	"math/big"
	"slices"

	"github.com/writ/writ/verify/format"
)

// A reservation is one that is held.
type reservation struct {
	actionHash, registry fingerprint
	draw                 format.Draw
	until                format.Time
	mandates, charges    []fingerprint
	used                 bool
}

func (t *team) hold(asked *format.Reservation, charges []fingerprint) {
	held := &reservation{
		actionHash: printOfText(asked.ActionHash), registry: printOfText(asked.Registry),
		draw: asked.Draw, until: asked.Until, charges: slices.Clone(charges),
	}
	for _, id := range asked.Mandates {
		held.mandates = append(held.mandates, printOfText(id))
	}
	if t.held == nil {
		t.held, t.tallies = map[fingerprint]*reservation{}, tallies{}
	}
	t.held[printOfText(asked.ID)] = held
	t.tallies.add(charges, asked.Draw.Amount.Units())
}

func (r *Replay) reserve(c *Record) error {
	asked, hub, earliest := r.decoded.reservation, r.team.hub, r.afterReserved
	if r.afterReserved = r.index + 1; hub == nil {
		return r.reserveHere(asked, c.now())
	}
	if asked.Machine != string(hub.Machine) || asked.After < earliest || asked.After > r.index || !hub.Signed(format.ReservationLabel, asked, r.decoded.signature) {
		return format.BadHubSignature
	}
	r.team.hold(asked, nil)
	r.ReservedAtHub++
	return nil
}

func (r *Replay) reserveHere(asked *format.Reservation, now format.Time) error {
	t := &r.team
	if !t.isFounded(asked, now) {
		return format.OmittedConflict
	}
	applying, broken := t.detect(asked, now)
	k := t.conflictIn(placeOf(asked))
	if k.isOpen() || broken != nil && !t.excuses(k, asked, broken, now) {
		return format.OmittedConflict
	}
	t.forget(k)
	charges := []fingerprint{resourceTally(asked.Draw.Resource)}
	for _, c := range applying {
		if c.Type == format.Budget {
			charges = append(charges, c.tally)
		}
	}
	totals := t.totalsOver(asked)
	for tally := range totals {
		charges = append(charges, tally)
	}
	t.hold(asked, charges)
	within := len(asked.Mandates) > 0 && all(asked.Mandates, func(id format.Hash) bool { return t.stands(t.mandate(id), now) })
	for tally, total := range totals {
		within = within && t.tallies.of(tally).Cmp(total) <= 0
	}
	if t.usesMandates() && !within {
		r.falseAuthorization("over-mandate")
	}
	return nil
}

// totalsOver returns each total that a reservation counts against, by its mandate's tally.
func (t *team) totalsOver(asked *format.Reservation) map[fingerprint]*big.Int {
	totals := map[fingerprint]*big.Int{}
	for _, id := range asked.Mandates {
		for link := range t.mandate(id).chain() {
			if limit := link.limit(asked.Draw.Resource); limit != nil && limit.Total != "" {
				totals[tallyOf("mandate", string(link.id), limit.Resource)] = format.Amount(limit.Total).Units()
			}
		}
	}
	return totals
}

func (r *Replay) settle(c *Record) error {
	id := printOf(c.line.Member("id"))
	held := r.team.held[id]
	delete(r.team.held, id)
	if held == nil || c.line.Member("spent").IsTrue() {
		return nil
	}
	units := held.draw.Amount.Units()
	r.team.tallies.add(held.charges, units.Neg(units))
	if held.used {
		r.falseAuthorization("released-after-use")
	}
	return nil
}
