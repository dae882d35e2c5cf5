package undo

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"strings"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/host/snapshot"
)

// A Scope is what a step's snapshots cover.
type Scope string

// The scopes.
const (
	WholeWorkspace Scope = "workspace" // around a command
	SomeFiles      Scope = "files"     // around a file tool's edit
	UndonePaths    Scope = "undo"      // around an undo
)

// A Step is an action or an undo, with the snapshots on either side of it.
type Step struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Run     string    `json:"run,omitempty"`
	Call    string    `json:"call,omitempty"`
	Summary string    `json:"summary"`
	Scope   Scope     `json:"scope"`
	Changed int       `json:"changed"`
	// Unfinished says that it was not seen to end, so what it changed is not known for sure.
	Unfinished bool `json:"unfinished,omitzero"`
	Undone     bool `json:"undone,omitzero"`

	workspace     string
	paths         []snapshot.Path
	before, after snapshot.Hash
	began, last   uint64 // the indexes of its first and last records
	reverts       []string
}

func (j *Journal) newStep(workspace string, scope Scope) *Step {
	var id [5]byte
	_, _ = rand.Read(id[:])
	return &Step{ID: hex.EncodeToString(id[:]), Scope: scope, workspace: workspace, Time: j.now()}
}

func (s *Step) about() About { return About{s.ID, s.workspace, s.Run, s.Call} }

func (s *Step) mayHaveChanged() bool { return s.Changed > 0 || s.Unfinished }

// encloses reports whether s saw the whole workspace both before and after another step.
func (s *Step) encloses(other *Step) bool {
	return s.Scope == WholeWorkspace && !other.Unfinished && s.began < other.began && other.last < s.last
}

func (s *Step) begin(record ledger.Fact) entry {
	return func(tx *ledger.Tx) error {
		index, err := tx.Append(record)
		return errors.Join(err, tx.Exec(`INSERT INTO steps (workspace, id, run, call, summary, scope, time, began, before, paths)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			s.workspace, s.ID, s.Run, s.Call, s.Summary, string(s.Scope), s.Time.UnixMicro(), int64(index), s.before[:], joinPaths(s.paths)))
	}
}

func (s *Step) end(after snapshot.Hash, record ChangeRecord) entry {
	return func(tx *ledger.Tx) error {
		index, err := tx.Append(record)
		return errors.Join(err, tx.Exec(
			"UPDATE steps SET ended = ?, after = ?, changed = ?, reverts = ?, paths = NULL WHERE workspace = ? AND id = ?",
			int64(index), after[:], record.Paths, strings.Join(s.reverts, " "), s.workspace, s.ID))
	}
}

// loadSteps returns a workspace's steps, the last to end first. Given some ids, it returns only those and the undos.
func loadSteps(db ledger.State, workspace string, only ...string) (steps []*Step, err error) {
	rows, err := db.Rows(`SELECT id, run, call, summary, scope, time, began, coalesce(ended, began) AS last, before, after, paths, changed, reverts
		FROM steps WHERE workspace = ?1 AND (?2 = '' OR reverts != '' OR instr(?2, id)) ORDER BY last DESC`, workspace, strings.Join(only, " "))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	undone := map[string]bool{}
	for rows.Next() {
		s := &Step{workspace: workspace}
		var micros int64
		var before, after, paths []byte
		var reverts string
		err := rows.Scan(&s.ID, &s.Run, &s.Call, &s.Summary, &s.Scope, &micros, &s.began, &s.last, &before, &after, &paths, &s.Changed, &reverts)
		if err != nil {
			return nil, err
		}
		copy(s.before[:], before)
		copy(s.after[:], after)
		s.Time, s.paths, s.Unfinished, s.Undone = time.UnixMicro(micros), splitPaths(paths), after == nil, undone[s.ID]
		// An undo that was itself undone no longer counts.
		if !s.Undone {
			for id := range strings.FieldsSeq(reverts) {
				undone[id] = true
			}
		}
		steps = append(steps, s)
	}
	return steps, rows.Err()
}

func joinPaths(paths []snapshot.Path) (joined []byte) {
	for _, path := range paths {
		joined = append(joined, path.Root+"\x00"+path.Rel+"\x00"...)
	}
	return joined
}

func splitPaths(joined []byte) (paths []snapshot.Path) {
	for parts := strings.Split(string(joined), "\x00"); len(parts) >= 2; parts = parts[2:] {
		paths = append(paths, snapshot.Path{Root: parts[0], Rel: parts[1]})
	}
	return paths
}

// History returns the steps that changed something in a workspace, or may have, newest first.
func (j *Journal) History(root string) (history []*Step, err error) {
	err = j.review(root, func(_ *workspace, steps []*Step) error {
		for _, step := range steps {
			if step.mayHaveChanged() {
				history = append(history, step)
			}
		}
		return nil
	})
	return history, err
}

// review runs work on a workspace's steps, once all that have ended are recorded.
func (j *Journal) review(root string, work func(*workspace, []*Step) error) error {
	var known bool
	if err := j.ledger.Row("SELECT EXISTS (SELECT 1 FROM steps WHERE workspace = ?)", root).Scan(&known); err != nil {
		return err
	}
	if !known {
		return work(nil, nil) // and no store is made for it
	}
	return j.within(root, func(w *workspace) error {
		if err := j.catchUp(w); err != nil {
			return err
		}
		steps, err := loadSteps(j.ledger, root)
		if err != nil {
			return err
		}
		return work(w, steps)
	})
}
