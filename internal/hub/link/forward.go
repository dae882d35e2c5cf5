package link

import (
	"context"
	"errors"
	"time"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/verify/format"
)

// batchBytes is where a batch ends, so that a slow line still gets each one through.
const batchBytes = 1 << 20

// forward sends every record that there is now, and returns the hub's last answer. The hub alone remembers how far it has come.
func (l *Link) forward(ctx context.Context, s *session) (wire.Synced, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return wire.Synced{}, errors.New("the hub is slow to take this machine's records")
	}
	size, err := ledger.Size(l.Guard.Ledger)
	for stalls := 0; err == nil; {
		before := s.position
		if err = l.exchange(ctx, s); err != nil {
			break
		} else if reached, err := l.Guard.Ledger.Reaches(s.position.Head); err != nil || reached && s.position.Head.Size >= size {
			return *s.position, err
		}
		if before != nil && before.Head == s.position.Head && before.Serial == s.position.Serial {
			if stalls++; stalls == 2 {
				err = errors.New("the hub takes none of this machine's records")
			}
		}
	}
	return wire.Synced{}, err
}

func (l *Link) exchange(ctx context.Context, s *session) error {
	in, records, err := l.next(s.position)
	if err != nil {
		return err
	}
	l.mu.Lock()
	in.Statement = s.statement
	l.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	out, err := wire.Call[wire.Synced](ctx, s.Client, wire.SyncPath, in, records...)
	if err != nil {
		s.position = nil // which spares a hub that is down the signing and the sending
		return err
	}
	w := out.Witness
	if w != nil && (in.Checkpoint == nil || w.Checkpoint != in.Checkpoint.ID() || !s.join.Key.Signed(format.WitnessLabel, w.Witness, w.Signature)) {
		return errors.New("the countersignature is not that of the hub which this machine joined")
	}
	s.position = &out
	l.note(func(status *Status) {
		if status.Forwarded, status.Reached = out.Head.Size, time.Now(); w != nil {
			status.Witnessed = w.Time
		}
	})
	return nil
}

// next returns what follows the hub's position. With none it only asks.
func (l *Link) next(hub *wire.Synced) (in wire.Sync, records [][]byte, err error) {
	db := l.Guard.Ledger
	size, err := ledger.Size(db)
	if hub == nil || err != nil {
		return in, nil, err
	}
	last := l.Instance.Commission()
	if hub.Serial < last.Serial {
		for line, err := range authority.Lines(db, hub.Serial+1, min(last.Serial, hub.Serial+wire.MaxCommissions)) {
			if in.Commissions = append(in.Commissions, line); err != nil {
				return in, nil, err
			}
		}
		return in, nil, nil
	}
	// A ledger that is behind its copy, or apart from it, still signs what it has, and the hub judges.
	in.From = min(hub.Head.Size, size)
	reached, err := db.Reaches(hub.Head)
	if in.Apart = !reached || hub.Commission != last.ID; err != nil || !in.Apart && in.From == size {
		return in, nil, err
	}
	bytes := 0
	for record, err := range db.Records(ledger.Filter{From: in.From, Archived: true}) {
		if err != nil {
			return in, nil, err
		}
		if records, bytes = append(records, record.Body), bytes+len(record.Body); bytes >= batchBytes || len(records) == wire.MaxRecords {
			break
		}
	}
	checkpoint, err := l.Instance.Vouch(in.From + uint64(len(records)))
	in.Checkpoint = &checkpoint
	return in, records, err
}
