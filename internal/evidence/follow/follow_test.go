package follow_test

import (
	"context"
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/writ/writ/internal/evidence/follow"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/format"
)

// A bare record has only its type. An "exit" is then a breach, as nothing began.
type bare struct{ kind string }

func (b bare) Describe() ledger.Topic { return ledger.Topic{Type: b.kind} }

func (bare) MarshalJSON() ([]byte, error) { return []byte(`{"run":"r"}`), nil }

func open(t *testing.T) (*ledger.Reader, func(kind string, n int)) {
	l, err := ledger.Open(filepath.Join(t.TempDir(), "ledger.db"), time.Now)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.Close() })
	return l.Reader, func(kind string, n int) {
		if err := l.Write(func(tx *ledger.Tx) (err error) {
			for i := 0; i < n && err == nil; i++ {
				_, err = tx.Append(bare{kind})
			}
			return err
		}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEachGlanceCountsJustWhatItReplayed(t *testing.T) {
	const batch = 1500
	db, add := open(t)
	var f follow.Follower
	for size := uint64(batch); size <= 2*batch; size += batch {
		add("exit", batch)
		for tally := (follow.Tally{}); tally.Replayed < size; {
			tally = f.Glance(t.Context(), db)
			if tally.Stopped != nil || tally.Zeros != (format.Zeros{UnexplainedOutcomes: tally.Replayed}) || len(tally.Findings) != int(tally.Replayed) {
				t.Fatalf("%d records gave %+v, %d findings and %v", tally.Replayed, tally.Zeros, len(tally.Findings), tally.Stopped)
			}
		}
	}
	// One whose life is over goes no further, and leaves the replay fit for the gate.
	f.Forget()
	over, end := context.WithCancel(t.Context())
	end()
	f.Glance(over, db)
	if findings, err := f.Breaches(db); err != nil || len(findings) != 2*batch {
		t.Errorf("%d findings, and %v", len(findings), err)
	}
}

func TestAReplayNeverPassesARecordThatItRefused(t *testing.T) {
	db, add := open(t)
	add("stop", 3)
	add("unheard-of", 1)
	var f follow.Follower
	for range 2 {
		add("stop", 1)
		if _, err := f.Breaches(db); !errors.Is(err, format.UnknownRecord) {
			t.Errorf("the gate is told %v", err)
		}
		if tally := f.Glance(t.Context(), db); tally.Replayed != 3 || !errors.Is(tally.Stopped, format.UnknownRecord) {
			t.Errorf("%+v", tally)
		}
	}
}
