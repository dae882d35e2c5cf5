// Package follow replays a live ledger as a verifier would, as far as it has grown.
package follow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/canonical"
	"github.com/writ/writ/verify/format"
	"github.com/writ/writ/verify/replay"
)

const (
	// maxKept is how many of the latest findings are remembered.
	maxKept      = 10_000
	publishEvery = 1000 // records
)

var errFault = errors.New("the replay met a fault, which is in the daemon's log")

// A Follower checks no signature. Its zero value is ready, and it is safe for concurrent use.
type Follower struct {
	mu          sync.Mutex
	replay      *replay.Replay
	next        uint64
	commissions int
	findings    []replay.Finding
	refused     error // a record stays as it is, so only a new commission makes another try worth its time

	tally atomic.Pointer[Tally]
	pass  atomic.Pointer[pass]
}

// A Tally is what the first Replayed records add up to. It says nothing of the others.
type Tally struct {
	Replayed uint64
	Zeros    format.Zeros
	Findings []replay.Finding // the latest, oldest first
	Stopped  error            // why it got no further
}

// Breaches returns the findings so far, oldest first. Only the first call reads the whole ledger.
func (f *Follower) Breaches(db *ledger.Reader) ([]replay.Finding, error) {
	tally := f.catchUp(context.Background(), db)
	if tally.Stopped != nil {
		return nil, tally.Stopped
	}
	return tally.Findings, nil
}

func (f *Follower) catchUp(ctx context.Context, db *ledger.Reader) Tally {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.publish(f.advance(ctx, db))
}

func (f *Follower) advance(ctx context.Context, db *ledger.Reader) error {
	// In this order, every commission among the records is known.
	size, err := ledger.Size(db)
	if err == nil {
		err = f.prepare(db)
	}
	if err != nil || f.refused != nil {
		return cmp.Or(err, f.refused)
	}
	var parsed replay.Record
	for record, err := range db.Records(ledger.Filter{From: f.next}) {
		if err = cmp.Or(err, ctx.Err()); err != nil || record.Index >= size {
			return err
		}
		if record.Index%publishEvery == 0 {
			f.publish(nil)
		}
		f.refused = errFault // which stands if the step panics
		if err := f.step(record, &parsed); err != nil {
			f.refused = fmt.Errorf("the ledger does not replay at record %d: %w", record.Index, err)
			return f.refused
		}
		f.refused = nil
	}
	return nil
}

// publish lets others read the tally while the replay goes on.
func (f *Follower) publish(stopped error) Tally {
	tally := Tally{Stopped: stopped}
	if f.replay != nil {
		tally = Tally{f.next, f.replay.Zeros, slices.Clip(f.findings), stopped}
	}
	f.tally.Store(&tally)
	return tally
}

func (f *Follower) prepare(db *ledger.Reader) error {
	var count int
	if err := db.Row("SELECT count(*) FROM commissions").Scan(&count); err != nil || f.replay != nil && count == f.commissions {
		return err
	}
	signed, err := authority.Commissions(db)
	if err != nil {
		return err
	}
	var commissions []replay.Commission
	for _, c := range append(signed, format.Signed{}) { // a replay needs one, and a new ledger has none
		commissions = append(commissions, replay.Summarize(&c))
	}
	f.replay, f.next, f.commissions, f.findings, f.refused = replay.New(format.WholeLedger, commissions), 0, len(signed), nil, nil
	return nil
}

func (f *Follower) step(record ledger.Record, parsed *replay.Record) error {
	if !canonical.Valid(record.Body) {
		return format.NotCanonical
	}
	parsed.Read(record.Body)
	if err := f.replay.Step(record.Index, parsed); err != nil {
		return err
	}
	f.findings = append(f.findings[max(len(f.findings)-maxKept, 0):], f.replay.Findings...)
	f.next, f.replay.Findings = record.Index+1, nil
	return nil
}

// Forget frees the replay's memory.
func (f *Follower) Forget() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.replay, f.findings = nil, nil
	f.publish(nil)
}
