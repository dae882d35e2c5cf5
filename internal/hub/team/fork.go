package team

import (
	"errors"

	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/format"
)

// A ForkedHistory is one of two checkpoints that a machine signed, and that cannot both be true.
type ForkedHistory struct {
	Checkpoint format.Checkpoint `json:"checkpoint"`
	Signature  []byte            `json:"signature"`
}

// flag stops a machine whose ledger no longer extends its copy, and records the checkpoints of both histories.
func (h *Hub) flag(s *store.Scope, t *standing, offered *verify.SignedCheckpoint) error {
	e := Event{What: Forked, Person: t.owner, Machine: t.id}
	kept, _, err := h.lastWitnessed(s, t.id)
	if err != nil && !errors.Is(err, errNothingYet) {
		return err
	}
	for _, c := range []*verify.SignedCheckpoint{kept, offered} {
		if c != nil {
			e.Evidence = append(e.Evidence, ForkedHistory{c.Checkpoint, c.Signature})
		}
	}
	if err := h.end(s, e); err != nil {
		return err
	}
	return announce(s, Announcement{Event: "fork", Machine: t.id, Owner: t.owner})
}
