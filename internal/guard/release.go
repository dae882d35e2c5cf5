package guard

import (
	"errors"
	"slices"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/verify/format"
)

// sweep needs g.drawing. It releases each reservation that no grant can use any longer, and returns the rest.
func (g *Guard) sweep(c *mandate.Charter) (kept []*mandate.Held, err error) {
	held, err := mandate.InFlight(g.Ledger, machineOf(c))
	if len(held) == 0 {
		return nil, err
	}
	err = g.Ledger.Write(func(tx *ledger.Tx) error {
		for _, h := range held {
			requests, err := approval.ForHash(tx, string(h.ActionHash))
			granted := slices.ContainsFunc(requests, func(r *approval.Request) bool { return r.State == approval.Granted && r.Live(tx.Now) })
			lapsed := slices.ContainsFunc(h.Mandates, func(id format.Hash) bool { return c.Lapse(id, tx.Now) != "" })
			if granted && !lapsed && h.Registry == c.RegistryID && format.TimeOf(tx.Now) < h.Until {
				kept = append(kept, h)
			} else if err == nil {
				err = mandate.Settle(tx, h.Machine, h.ID, false)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return kept, err
}

// release sweeps, unless a draw is under way, which will.
func (g *Guard) release() error {
	if c, err := g.Charter(); err != nil || c.Registry == nil || !g.drawing.TryLock() {
		return err
	}
	defer g.drawing.Unlock()
	c, err := g.Charter()
	if err == nil {
		_, err = g.sweep(c)
	}
	return err
}

// Disown releases those of a hub's reservations that this machine never heard of, as when an answer was lost.
// One that it has spent since is safe: the hub takes records in order, and that one comes first.
func (g *Guard) Disown(outstanding []format.Name) error {
	if len(outstanding) == 0 {
		return nil
	}
	g.drawing.Lock()
	defer g.drawing.Unlock()
	c, err := g.Charter()
	if err == nil {
		_, err = g.disown(c, outstanding)
	}
	return err
}

func (g *Guard) disown(c *mandate.Charter, outstanding []format.Name) (some bool, err error) {
	err = g.Ledger.Write(func(tx *ledger.Tx) error {
		held, err := mandate.InFlight(tx, machineOf(c))
		for _, id := range outstanding {
			if !slices.ContainsFunc(held, func(h *mandate.Held) bool { return h.ID == id }) {
				_, appendErr := tx.Append(mandate.SettleRecord{ID: id})
				some, err = true, errors.Join(err, appendErr)
			}
		}
		return err
	})
	return some, err
}
