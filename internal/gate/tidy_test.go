package gate

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/internal/writtest"
)

func TestStoresOfFinishedOrVanishedWorkAreRemoved(t *testing.T) {
	for name, c := range map[string]struct {
		state           outcome.State
		age             time.Duration
		vanished        bool
		store, approved bool // what is left
	}{
		"just completed":        {outcome.Completed, storeLife / 2, false, true, true},
		"completed long ago":    {outcome.Completed, 2 * storeLife, false, false, false},
		"long under way":        {outcome.Approved, 2 * storeLife, false, true, true},
		"its work tree is gone": {outcome.Approved, 2 * storeLife, true, false, true},
	} {
		dirs := home.Dirs{State: t.TempDir()}
		l, err := ledger.Open(dirs.Ledger(), time.Now)
		writtest.Must(t, err)
		g := &Gate{Guard: &guard.Guard{Assessor: &guard.Assessor{Dirs: dirs}, Ledger: l}}
		o := &outcome.Outcome{ID: "work", Workspace: t.TempDir(), State: c.state, Basis: new(outcome.Basis)}
		if c.vanished {
			o.Workspace += "/gone"
		}
		writtest.Must(t, g.save(o, guard.RunRecord{Run: "any"}))
		d := g.deskOf(o.Workspace)
		object := filepath.Join(d.storeDir(), "object")
		guardtest.WriteFile(t, object, "")
		guardtest.WriteFile(t, d.approvedFile(), "")

		writtest.Must(t, g.sweep(time.Now().Add(c.age)))
		for path, want := range map[string]bool{object: c.store, d.approvedFile(): c.approved, d.dir + ".old": false} {
			if _, err := os.Stat(path); (err == nil) != want {
				t.Errorf("%s: %s: %v", name, filepath.Base(path), err)
			}
		}
		writtest.Must(t, l.Close())
	}
}
