package team

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/cloudflare/circl/sign/mldsa/mldsa87"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/verify/canonical"
	"github.com/writ/writ/verify/format"
)

// maxFed is about how many bytes of statements one answer holds.
const maxFed = 2 << 20

// Sync takes a machine's new records, and tells it what is new at the hub. It also returns how many records it took.
func (m Machine) Sync(ctx context.Context, in wire.Sync, records [][]byte) (out wire.Synced, taken int, err error) {
	if c := in.Checkpoint; c != nil && (len(c.Signature) != mldsa87.SignatureSize || c.Size >= 1<<53) { // or a fork's record could not hold it
		return out, 0, invalid("that is not a signed checkpoint")
	}
	var forked bool
	var witnessed time.Time
	// Most calls only ask, and a lock would make each of those a write to the disk.
	brings := in.Checkpoint != nil || len(in.Commissions) > 0
	err = m.enter(ctx, brings, func(s *store.Scope, t *standing) (err error) {
		before := t.size
		s.Open(t.id)
		if err = m.hub.addCommissions(s, t, in.Commissions); err == nil {
			witnessed, err = m.hub.ingest(s, t, in, records)
		}
		if errors.Is(err, errDiverges) {
			forked = true
			return m.hub.flag(s, t, in.Checkpoint)
		} else if err != nil {
			return err
		}
		if taken = int(t.size - before); taken == 0 && t.unseen {
			s.Do("UPDATE machines SET seen = now() WHERE id = ?", string(t.id))
		}
		s.Open("")
		out, err = m.hub.news(s, t, in.Statement)
		return err
	})
	switch {
	case err != nil:
		return wire.Synced{}, 0, err
	case forked:
		return wire.Synced{}, 0, ErrNewFork
	case taken > 0:
		out.Witness = m.hub.witness(m.Tenant, in.Checkpoint.Checkpoint, witnessed)
	}
	return out, taken, nil
}

func (h *Hub) news(s *store.Scope, t *standing, lastStatement format.Hash) (out wire.Synced, err error) {
	out = wire.Synced{Serial: t.serial, Commission: t.commission, Outstanding: t.outstanding, Queue: t.queue}
	tree, err := ledger.TreeOf(t.size, t.edge)
	if err != nil {
		return out, err
	} else if out.Head, err = tree.Head(); err != nil {
		return out, err
	}
	c := h.knownCharter(s)
	if !bytes.Equal(c.mark, t.charter) {
		if c.Charter, err = h.charter(s); err != nil {
			return out, err
		}
	}
	if out.Statements, err = feed(s, c.Charter, lastStatement); err != nil || out.Statements != nil || t.queue == "" {
		return out, err
	}
	ballots, err := ledger.Objects[approval.Ballot](s, "SELECT body FROM ballots WHERE machine = ? ORDER BY time", string(t.id))
	for _, ballot := range ballots {
		out.Ballots = append(out.Ballots, *ballot)
	}
	return out, err
}

// feed returns the statements after one, or from the first if the hub never had that one.
func feed(db ledger.State, c *mandate.Charter, after format.Hash) (statements []jsontext.Value, err error) {
	next := 0
	for i, adopted := range slices.Backward(c.Adopted) {
		if adopted.ID == after {
			next = i + 1
			break
		}
	}
	for size := 0; next < len(c.Adopted) && size < maxFed; next++ {
		var record []byte
		if err := db.Row("SELECT body FROM records WHERE idx = ?", c.Adopted[next].Index).Scan(&record); err != nil {
			return nil, err
		}
		statements, size = append(statements, jsontext.Value(canonical.Value(record).Member("statement"))), size+len(record)
	}
	return statements, nil
}
