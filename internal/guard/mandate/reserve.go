package mandate

import (
	"errors"
	"math/big"
	"slices"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/format"
)

const (
	// maxTally is the most that a conflict's record can say was drawn.
	maxTally format.Amount = "999999999999999999999999"
	// maxTallies leaves room, in what a verifier keeps, for the charges of one more reservation.
	maxTallies = 499_000
)

// A Held reservation is in flight: neither spent nor released.
type Held struct {
	format.Reservation
	Charges []tally `json:"charges"`
}

// InFlight returns a machine's held reservations. Without a hub the machine is "".
func InFlight(db ledger.State, machine string) ([]*Held, error) {
	return ledger.Objects[Held](db, "SELECT body FROM reservations WHERE machine = ?", machine)
}

// Reserve sets a draw aside, or denies it. Commit after a denial too, since a conflict is recorded.
// The charter must be the transaction's latest.
func Reserve(tx *ledger.Tx, c *Charter, r format.Reservation) (denial *Refusal, err error) {
	if denial, err := c.checkFounded(tx, r); denial != nil || err != nil {
		return denial, err
	}
	held := Held{r, []tally{resourceTally(r.Draw.Resource)}}
	if denial, err := c.chargeMandates(tx, &held); denial != nil || err != nil {
		return denial, err
	}
	broken, err := c.detect(tx, &held)
	if err != nil {
		return nil, err
	}
	if denial, err := c.contest(tx, r, broken); denial != nil || err != nil {
		return denial, err
	}
	return nil, errors.Join(held.charge(tx, r.Draw.Amount.Units()), held.keep(tx, nil))
}

func (c *Charter) checkFounded(tx *ledger.Tx, r format.Reservation) (*Refusal, error) {
	declares := func(m format.Mapping) bool { return m.Kind == r.Draw.Kind && m.Resource == r.Draw.Resource }
	if c.Registry == nil || r.Registry != c.RegistryID || !slices.ContainsFunc(c.Registry.Actions, declares) {
		return deny(NotReserved, "the registry has just changed: make the call again"), nil
	}
	var all, same, tallies int
	err := tx.Row("SELECT count(*), count(*) FILTER (WHERE id = ?), (SELECT count(*) FROM tallies) FROM reservations", string(r.ID)).Scan(&all, &same, &tallies)
	overflows, tallyErr := resourceTally(r.Draw.Resource).exceeds(tx, maxTally, r.Draw.Amount)
	switch err = errors.Join(err, tallyErr); {
	case r.Until <= format.TimeOf(tx.Now):
		return deny(NotReserved, "the reservation would have ended already: check this machine's clock"), err
	case same > 0:
		return deny(NotReserved, "that reservation was made already"), err
	case all >= format.MaxReservations:
		return deny(NotReserved, "%d reservations are in flight, which is the limit", all), err
	case tallies >= maxTallies:
		return deny(NotReserved, "%d budgets and totals of mandates have been drawn on, which is the limit of one ledger", tallies), err
	case overflows:
		return deny(NotReserved, "the draws on %s would add up to more than 24 digits", r.Draw.Resource), err
	}
	return nil, err
}

// chargeMandates counts a draw against each total above it, so that passing a mandate on multiplies nothing.
func (c *Charter) chargeMandates(tx *ledger.Tx, h *Held) (*Refusal, error) {
	if c.UsesMandates() == (len(h.Mandates) == 0) {
		return deny(NoMandate, "a draw names its mandates where the registry demands them, and only there"), nil
	}
	for _, id := range h.Mandates {
		if lapse := c.Lapse(id, tx.Now); lapse != "" {
			return deny(NoMandate, "the mandate %.16s is %s", id, lapse), nil
		} else if !c.mandates[id].allows(h.Draw) {
			return deny(NoMandate, "the mandate %.16s does not cover a %s", id, Describe(h.Draw)), nil
		}
		for link := range c.mandates[id].chain() {
			limit, total := limitOf(link.Mandate, h.Draw.Resource), mandateTally(link.ID, h.Draw.Resource)
			if limit == nil || limit.Total == "" || slices.Contains(h.Charges, total) {
				continue
			}
			if over, err := total.exceeds(tx, format.Amount(limit.Total), h.Draw.Amount); over || err != nil {
				return deny(OverMandate, "a %s would take the mandate %.16s past its total of %s", Describe(h.Draw), link.ID, limit.Total), err
			}
			h.Charges = append(h.Charges, total)
		}
	}
	return nil, nil
}

// detect returns the constraints that a reservation would break, and adds the budgets to its charges.
// One applies if the action could run at any moment of its window.
func (c *Charter) detect(tx *ledger.Tx, h *Held) (broken []format.Constraint, err error) {
	draw := h.Draw
	funds := find(c.Registry.Resources, func(r format.Resource) bool { return r.Name == draw.Resource }).Funds
	for _, constraint := range c.Registry.Constraints {
		if constraint.Resource != draw.Resource || constraint.From > h.Until || constraint.Until <= format.TimeOf(tx.Now) {
			continue
		}
		var exceeded bool
		switch constraint.Type {
		case format.Floor:
			exceeded, err = resourceTally(draw.Resource).exceeds(tx, funds, draw.Amount, constraint.Amount)
		case format.Budget:
			exceeded, err = budgetTally(constraint).exceeds(tx, constraint.Amount, draw.Amount)
			h.Charges = append(h.Charges, budgetTally(constraint))
		}
		if err != nil {
			return nil, err
		}
		if constraint.Type == format.Freeze || exceeded && !draw.Amount.IsNothing() {
			broken = append(broken, constraint)
		}
	}
	return broken, nil
}

// Receive holds a reservation that the hub has made, in answer to the one asked for.
func Receive(tx *ledger.Tx, c *Charter, asked format.Reservation, signature []byte) error {
	if c.Hub == nil || !c.Hub.Key.Signed(format.ReservationLabel, asked, signature) {
		return deny(NotReserved, "the hub's signature on the reservation does not verify")
	}
	return (&Held{Reservation: asked}).keep(tx, signature)
}

func (h *Held) keep(tx *ledger.Tx, signature []byte) error {
	_, err := tx.Append(ReservationRecord{h.Reservation, signature})
	return errors.Join(err, tx.Exec("INSERT INTO reservations VALUES (?, ?, ?)", string(h.ID), h.Machine, string(format.Encode(h))))
}

func (h *Held) charge(tx *ledger.Tx, units *big.Int) (err error) {
	for _, t := range h.Charges {
		err = errors.Join(err, t.add(tx, units))
	}
	return err
}

// Settle ends a machine's reservation, if that is in flight. Unless it was spent, its amount is free again.
func Settle(tx *ledger.Tx, machine string, id format.Name, spent bool) error {
	found, err := ledger.Objects[Held](tx, "SELECT body FROM reservations WHERE id = ? AND machine = ?", string(id), machine)
	if len(found) == 0 {
		return err
	}
	_, err = tx.Append(SettleRecord{ID: id, Spent: spent})
	if h := found[0]; !spent {
		err = errors.Join(err, h.charge(tx, new(big.Int).Neg(h.Draw.Amount.Units())))
	}
	return errors.Join(err, tx.Exec("DELETE FROM reservations WHERE id = ?", string(id)))
}
