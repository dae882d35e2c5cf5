package undo

import (
	"errors"
	"log/slog"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/host/snapshot"
)

const (
	maxIdle    = 5 * time.Minute
	firstPrune = time.Minute
	pruneEvery = 10 * time.Minute

	maxAge = 14 * 24 * time.Hour
	// ageSlack lets steps expire in batches, as each pruning reads the whole store.
	ageSlack = 24 * time.Hour
	// minAge is how long a step is kept whatever its size.
	minAge = time.Hour
)

// maxHistory is how many bytes a workspace's steps may take, beyond one copy of its files.
var maxHistory int64 = 1 << 30

// Tidy frees the memory of idle workspaces, and now and then drops old steps.
// It returns at once, and is cheap enough to call each second.
func (j *Journal) Tidy() {
	now := j.now()
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.tidying || j.closed {
		return
	}
	due := !now.Before(j.nextPrune)
	if due {
		j.nextPrune = now.Add(pruneEvery)
		maps.DeleteFunc(j.running, func(_ callKey, step *Step) bool { return now.Sub(step.Time) > maxAge })
	}
	j.tidying = true
	j.background.Go(func() {
		var err error
		if due {
			err = j.pruneAll(now)
		}
		if err = errors.Join(err, j.releaseIdle(now)); err != nil {
			slog.Error("tidy snapshots", "error", err)
		}
		j.mu.Lock()
		defer j.mu.Unlock()
		j.tidying = false
	})
}

func (j *Journal) releaseIdle(now time.Time) (err error) {
	for _, w := range j.everyWorkspace() {
		w.mu.Lock()
		idle := w.store != nil && now.Sub(w.used) > maxIdle
		if idle {
			err = errors.Join(err, w.release())
		}
		w.mu.Unlock()
		if idle {
			debug.FreeOSMemory()
		}
	}
	return err
}

func (j *Journal) pruneAll(now time.Time) error {
	oldest, err := oldestSteps(j.ledger)
	for root, since := range oldest {
		w := j.workspace(root)
		w.mu.Lock()
		size := snapshot.Size(w.dir)
		// Pruning holds up the workspace, so it waits for a lull unless the store keeps growing.
		lull, growth := now.Sub(w.used) >= firstPrune, size-w.swept
		if lull && (now.Sub(since) > maxAge+ageSlack || size > maxHistory && growth > maxHistory/4) || growth > 2*maxHistory {
			err = errors.Join(err, w.use(w.used, func(w *workspace) error { return j.prune(w, now) }))
		}
		w.mu.Unlock()
	}
	return err
}

// oldestSteps returns when the oldest step of each workspace began.
func oldestSteps(db ledger.State) (map[string]time.Time, error) {
	oldest := map[string]time.Time{}
	return oldest, ledger.Each(db, func(row ledger.Row) error {
		var root string
		var at time.Time
		err := row.Scan(&root, (*ledger.Micros)(&at))
		oldest[root] = at
		return err
	}, "SELECT workspace, min(time) FROM steps GROUP BY workspace")
}

func (j *Journal) prune(w *workspace, now time.Time) error {
	steps, err := loadSteps(j.ledger, w.root)
	if err != nil {
		return err
	}
	fit, _, err := w.fitting(steps, now)
	if err != nil {
		return err
	}
	if dropped := steps[fit:]; len(dropped) > 0 {
		err := j.record(w, func(tx *ledger.Tx) error {
			_, err := tx.Append(PruneRecord{Workspace: w.root, Steps: len(dropped), Through: dropped[0].ID})
			return errors.Join(err, tx.Exec("DELETE FROM steps WHERE workspace = ? AND coalesce(ended, began) <= ?", w.root, int64(dropped[0].last)))
		})
		if err != nil {
			return err
		}
	}
	if fit == 0 {
		w.swept = 0
		return errors.Join(w.release(), os.RemoveAll(w.dir))
	}
	_, keep, err := w.fitting(steps[:fit], now)
	if size := snapshot.Size(w.dir); err == nil && keep.Size < size-size/10 {
		err, w.store = w.store.Sweep(keep), nil
	}
	w.swept = snapshot.Size(w.dir)
	return err
}

// fitting counts the newest steps that are within the limits, and returns what
// those and the first that is not need. The latest change fits at any size.
func (w *workspace) fitting(steps []*Step, now time.Time) (int, *snapshot.Keep, error) {
	keep, err := w.store.NewKeep()
	if err != nil {
		return 0, nil, err
	}
	limit, latest := keep.Size+maxHistory, slices.IndexFunc(steps, (*Step).mayHaveChanged)
	// A step is no older than one that came before it, whatever a wrong clock said then.
	var lastRecent int
	for i, step := range steps {
		if now.Sub(step.Time).Abs() <= maxAge {
			lastRecent = i
		}
	}
	for i, step := range steps {
		age := now.Sub(step.Time).Abs()
		if now.Sub(step.Time) > maxAge && i >= lastRecent {
			return i, keep, nil
		}
		if err = keep.Add(step.before); err == nil && !step.Unfinished {
			err = keep.Add(step.after)
		}
		if err != nil || keep.Size > limit && i > latest && age > minAge {
			return i, keep, err
		}
	}
	return len(steps), keep, nil
}
