package gate

import (
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/host/fspath"
)

const (
	// idleLife is how long a workspace's store stays open, and the ledger's replay in memory.
	idleLife = time.Hour
	// storeLife is how long it stays on disk. Agents make many work trees, and each store is a copy of one.
	storeLife  = 14 * 24 * time.Hour
	sweepEvery = 24 * time.Hour
)

// Tidy frees what has long been idle. Only one caller may use it.
func (g *Gate) Tidy() {
	now := g.Guard.Now()
	if used := g.lastUse.Load(); used != 0 && now.Sub(time.Unix(used, 0)) > idleLife && g.lastUse.CompareAndSwap(used, 0) {
		_ = g.Close() // a store puts itself right when it is next opened
		g.turns.Clear()
		go g.follower.Forget()
	}
	if now.Sub(g.lastSweep) > sweepEvery {
		g.lastSweep = now
		go func() {
			if err := g.sweep(now); err != nil && g.Life.Err() == nil {
				slog.Error("tidy the gate's stores", "error", err)
			}
		}()
	}
}

// sweep removes what is kept for workspaces whose outcomes have long been still.
func (g *Gate) sweep(now time.Time) error {
	still, err := ledger.Column[string](g.Guard.Ledger,
		"SELECT workspace FROM outcomes CROSS JOIN records ON idx = changed GROUP BY workspace HAVING max(time) < ?", now.Add(-storeLife).UnixMicro())
	for _, workspace := range still {
		d := g.deskOf(workspace)
		err = errors.Join(err, d.ifFree(func() error { return g.vacate(d) }))
	}
	return err
}

func (g *Gate) vacate(d *desk) error {
	governing, err := outcome.Governing(g.Guard.Ledger, d.workspace)
	if err != nil {
		return err
	}
	unneeded := d.dir
	if governing != nil {
		if _, err := os.Stat(d.workspace); !errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		unneeded = d.storeDir() // which can be filled again, if the workspace comes back
	}
	// It is moved first, so that half a store is never opened.
	litter := d.dir + ".old"
	if err := errors.Join(d.close(), fspath.RemoveAll(litter)); err != nil {
		return err
	} else if err := os.Rename(unneeded, litter); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return fspath.RemoveAll(litter)
}

// Close releases each workspace that is not in use.
func (g *Gate) Close() (err error) {
	for _, found := range g.desks.Range {
		d := found.(*desk)
		err = errors.Join(err, d.ifFree(d.close))
	}
	return err
}
