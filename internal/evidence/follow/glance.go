package follow

import (
	"context"
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
)

// patience is enough to replay what a busy ledger gains between two glances.
const patience = 100 * time.Millisecond

// A pass is one catching up in the background. It is done when it ends, or has outlasted patience.
type pass struct{ context.Context }

// Glance returns the tally as it stands, and has the replay catch up in the background for as long as life lasts.
func (f *Follower) Glance(life context.Context, db *ledger.Reader) Tally {
	brief, end := context.WithTimeout(life, patience)
	defer end()
	if mine := (&pass{brief}); f.pass.CompareAndSwap(nil, mine) {
		go func() {
			defer end()
			defer f.pass.Store(nil)
			defer func() {
				if recover() != nil { // its value may quote a record
					slog.Error("the replay crashed", "stack", string(debug.Stack()))
					f.tally.Store(&Tally{Stopped: errFault})
				}
			}()
			f.catchUp(life, db)
		}()
	}
	if running := f.pass.Load(); running != nil {
		<-running.Done()
	}
	if tally := f.tally.Load(); tally != nil {
		return *tally
	}
	return Tally{}
}
