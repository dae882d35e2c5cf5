// Package follow replays a live ledger as a verifier would, as far as it has grown.
package follow

import (
	"fmt"
	"sync"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/canonical"
	"github.com/writ/writ/verify/format"
	"github.com/writ/writ/verify/replay"
)

// maxKept is how many of the latest findings are remembered.
const maxKept = 10_000

// A Follower checks no signature. Its zero value is ready, and it is safe for concurrent use.
type Follower struct {
	mu          sync.Mutex
	replay      *replay.Replay
	next        uint64
	commissions int
	findings    []replay.Finding
}

// Breaches returns the findings so far, oldest first. Only the first call reads the whole ledger.
func (f *Follower) Breaches(db *ledger.Reader) (_ []replay.Finding, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	// In this order, every commission among the records is known.
	size, err := ledger.Size(db)
	if err == nil {
		err = f.prepare(db)
	}
	if err != nil {
		return nil, err
	}
	var parsed replay.Record
	for record, err := range db.Records(ledger.Filter{From: f.next}) {
		if err != nil {
			return nil, err
		} else if record.Index >= size {
			break
		}
		if err := f.step(record, &parsed); err != nil {
			f.replay = nil
			return nil, fmt.Errorf("the ledger does not replay at record %d: %w", record.Index, err)
		}
	}
	return f.findings, nil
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
	f.replay, f.next, f.commissions, f.findings = replay.New(format.WholeLedger, commissions), 0, len(signed), nil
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
}
