// Package undo snapshots a workspace around each unattended change, and puts
// changes back when an operator asks.
//
// A [Step] is the difference between two snapshots. Undoing it touches only the
// paths in that difference, and is itself a step.
package undo

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/internal/host/snapshot"
)

const (
	// settleDelay lets one walk end a command and begin the next, when they come back to back.
	settleDelay = 25 * time.Millisecond
	maxSummary  = 400
)

// A Journal keeps the steps of every workspace. It is safe for concurrent use.
type Journal struct {
	ledger     *ledger.Ledger
	dir        string
	now        func() time.Time
	background sync.WaitGroup

	mu         sync.Mutex
	workspaces map[string]*workspace
	running    map[callKey]*Step
	ended      map[string][]*Step // by workspace, until their second snapshot is taken
	tidying    bool
	nextPrune  time.Time
	closed     bool
}

type callKey struct{ run, call string }

var errClosed = errors.New("the journal is closed")

// NewJournal returns a journal that keeps its snapshots in dir, which must be private.
func NewJournal(l *ledger.Ledger, dir string, now func() time.Time) *Journal {
	return &Journal{
		ledger: l, dir: dir, now: now, nextPrune: now().Add(firstPrune),
		workspaces: map[string]*workspace{}, running: map[callKey]*Step{}, ended: map[string][]*Step{},
	}
}

// A Subject is the action that a snapshot is taken for.
type Subject struct{ Run, Call, Workspace, Summary string }

// A Survey is what a snapshot met, as absolute paths.
type Survey struct {
	Snapshot  string   // the step's id
	Secrets   []string // regular files, saved only if git tracks them
	Protected []string // the topmost of what later runs outside the box
	Unsaved   []string // what could not be brought back if it were changed
}

// Before saves the files that an action is about to change, or with nil paths
// the whole workspace. The snapshot is durable and recorded when it returns.
func (j *Journal) Before(s Subject, paths []string) (survey Survey, err error) {
	step := j.newStep(s.Workspace, WholeWorkspace)
	step.Run, step.Call, step.Summary = s.Run, s.Call, redact.Text(s.Summary, maxSummary)
	if paths != nil {
		step.Scope = SomeFiles
		if step.paths, err = locate(s.Workspace, paths); err != nil {
			return Survey{}, err
		}
	}
	j.After(s.Run, s.Call) // some agents announce a call twice
	err = j.within(s.Workspace, func(w *workspace) (err error) {
		found, endings := j.settle(w)
		if editsIgnoreRules(step.paths) && s.Workspace != "" {
			// Only to learn which folders the run must go on saving.
			if _, err = w.take(&Step{Scope: WholeWorkspace, Run: s.Run}, false); err != nil {
				return errors.Join(err, j.record(w, endings...))
			}
		}
		if !found.serves(step) {
			if found, err = w.take(step, false); err != nil {
				return errors.Join(err, j.record(w, endings...))
			}
		}
		survey, step.before = found.Survey, found.hash
		survey.Snapshot = step.ID
		return j.record(w, append(endings, step.begin(SnapshotRecord{step.about(), step.Scope, len(survey.Unsaved)}))...)
	})
	if err != nil {
		return Survey{}, fmt.Errorf("take a snapshot: %w", err)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.running[callKey{s.Run, s.Call}] = step
	return survey, nil
}

// After says that an action has ended. It returns at once, and the next snapshot
// or undo in that workspace waits for what it starts.
func (j *Journal) After(run, call string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	step := j.running[callKey{run, call}]
	if step == nil || j.closed {
		return
	}
	delete(j.running, callKey{run, call})
	j.ended[step.workspace] = append(j.ended[step.workspace], step)
	j.background.Go(func() {
		time.Sleep(settleDelay)
		w := j.workspace(step.workspace)
		w.mu.Lock()
		defer w.mu.Unlock()
		if !j.awaits(step) {
			return
		}
		if err := w.use(j.now(), j.catchUp); err != nil {
			slog.Error("record what an action changed", "workspace", w.root, "error", err)
		}
	})
}

// Close waits for work in progress, and releases the stores.
func (j *Journal) Close() (err error) {
	j.mu.Lock()
	j.closed = true
	j.mu.Unlock()
	j.background.Wait()
	for _, w := range j.everyWorkspace() {
		w.mu.Lock()
		err = errors.Join(err, w.release())
		w.mu.Unlock()
	}
	return err
}

// within runs work with a workspace to itself, and its store open.
func (j *Journal) within(root string, work func(*workspace) error) error {
	w := j.workspace(root)
	w.mu.Lock()
	defer w.mu.Unlock()
	j.mu.Lock()
	closed := j.closed
	j.mu.Unlock()
	if closed {
		return errClosed
	}
	return w.use(j.now(), work)
}

func (j *Journal) workspace(root string) *workspace {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.workspaces[root] == nil {
		j.workspaces[root] = newWorkspace(root, j.dir)
	}
	return j.workspaces[root]
}

func (j *Journal) everyWorkspace() []*workspace {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Collect(maps.Values(j.workspaces))
}

func (j *Journal) awaits(step *Step) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Contains(j.ended[step.workspace], step)
}

// settle takes the second snapshot of each step that has ended, and returns the
// whole one if it took any. A step for which that fails is left unfinished.
func (j *Journal) settle(w *workspace) (whole *findings, endings []entry) {
	j.mu.Lock()
	ended := j.ended[w.root]
	delete(j.ended, w.root)
	j.mu.Unlock()
	for _, step := range ended {
		found, err := whole, error(nil)
		if !found.serves(step) {
			found, err = w.take(step, true)
		}
		var changes []snapshot.Change
		if err == nil {
			changes, err = w.changes(step.before, found.hash)
		}
		if err != nil {
			slog.Error("see what an action changed", "step", step.ID, "error", err)
			continue
		}
		if step.Scope == WholeWorkspace {
			whole = found
		}
		endings = append(endings, step.end(found.hash, ChangeRecord{About: step.about(), Paths: len(changes)}))
	}
	return whole, endings
}

func (j *Journal) catchUp(w *workspace) error {
	_, endings := j.settle(w)
	return j.record(w, endings...)
}

// An entry appends a record, and changes the state that it explains.
type entry func(*ledger.Tx) error

// record syncs the store first, so that no record names a snapshot that could be lost.
func (j *Journal) record(w *workspace, entries ...entry) error {
	if len(entries) == 0 {
		return nil
	}
	if err := w.store.Sync(); err != nil {
		return err
	}
	return j.ledger.Write(func(tx *ledger.Tx) error {
		for _, write := range entries {
			if err := write(tx); err != nil {
				return err
			}
		}
		return nil
	})
}
