package team

import (
	"errors"
	"slices"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/verify/format"
)

// settle does to the hub's reservations what a machine's records say became of them.
func (h *Hub) settle(s *store.Scope, t *standing, b *batch) error {
	// The first settlement counts, since a machine may disown what it has just spent.
	outcome := func(id format.Name) int {
		return slices.IndexFunc(b.settled, func(r mandate.SettleRecord) bool { return r.ID == id })
	}
	// The hub holds a reservation until after its record has come, unless it has been restored to a time before it.
	lost := slices.DeleteFunc(b.reserved, func(record mandate.ReservationRecord) bool {
		r := record.Reservation
		if r.Machine != string(t.id) || slices.Contains(t.outstanding, r.ID) {
			return true
		}
		i := outcome(r.ID)
		return i >= 0 && !b.settled[i].Spent || !h.Host.Key(s.Tenant).Signed(format.ReservationLabel, r, record.Signature)
	})
	if len(lost)+len(b.settled) == 0 {
		return nil
	}
	return h.write(s, func(tx *ledger.Tx, c *mandate.Charter) error {
		for _, r := range b.settled {
			if err := mandate.Settle(tx, string(t.id), r.ID, r.Spent); err != nil {
				return err
			}
		}
		// Only now, since a lost draw may have needed the room that those have freed.
		for _, record := range lost {
			err := recount(tx, c, t.id, record.Reservation)
			if err == nil && outcome(record.Reservation.ID) >= 0 {
				err = mandate.Settle(tx, string(t.id), record.Reservation.ID, true)
			}
			if err != nil {
				return err
			}
		}
		return s.Row("SELECT "+outstandingQuery+" FROM machines m WHERE id = ?", string(t.id)).Scan(&t.outstanding)
	})
}

// recount puts a lost reservation to the detector again. If that now denies it, no tally can have it, and only the event says so.
func recount(tx *ledger.Tx, c *mandate.Charter, machine format.Name, r format.Reservation) (err error) {
	e := Event{What: "uncounted", Machine: machine, Lost: new(r)}
	if c.Registry != nil {
		var denial *mandate.Refusal
		r.Registry, r.Until = c.RegistryID, max(r.Until, format.TimeOf(tx.Now.Add(time.Second)))
		if denial, err = mandate.Reserve(tx, c, r); denial == nil {
			e.What = "recounted"
		}
	}
	_, appendErr := tx.Append(e)
	return errors.Join(err, appendErr)
}
