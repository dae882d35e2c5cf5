package undo

import (
	"errors"
	"fmt"
	"slices"

	"github.com/writ/writ/internal/host/snapshot"
)

// The ways in which an undo is refused.
var (
	ErrNothing  = errors.New("there is nothing to undo")
	ErrConflict = errors.New("undoing this would overwrite other edits")
	ErrStale    = errors.New("the files have changed since the preview")
)

// A Request says what to undo. With only a workspace, that is the last change there.
type Request struct {
	Workspace string `json:"workspace"`
	// ID is the start of a step's id, or with Run of a run's. Empty means the last.
	ID  string `json:"id,omitempty"`
	Run bool   `json:"run,omitzero"`
	// All also puts back whatever has changed since, as a background job may have.
	All bool `json:"all,omitzero"`
	// Force overwrites edits that are not the steps' own.
	Force bool `json:"force,omitzero"`
	// Digest is that of the plan to which the operator said yes.
	Digest string `json:"digest,omitempty"`
}

// A Result is an undo that was carried out.
type Result struct {
	ID       string `json:"id"` // undoing this step brings it all back
	Restored int    `json:"restored"`
	Failed   []Note `json:"failed"`
}

// Preview returns what a request would do, and changes nothing.
func (j *Journal) Preview(r Request) (plan *Plan, err error) {
	err = j.review(r.Workspace, func(w *workspace, steps []*Step) (err error) {
		if plan, err = w.choose(r, steps); err == nil && !r.All {
			plan.Others, err = w.countOthers(plan)
		}
		return err
	})
	return plan, err
}

// Undo carries out a request, if its plan still has the digest that was previewed.
func (j *Journal) Undo(r Request) (result Result, err error) {
	err = j.review(r.Workspace, func(w *workspace, steps []*Step) error {
		plan, err := w.choose(r, steps)
		switch {
		case err != nil:
			return err
		case plan.Digest != r.Digest:
			return ErrStale
		case plan.Conflicts() > 0 && !r.Force:
			return ErrConflict
		}
		result, err = j.carryOut(w, plan)
		return err
	})
	return result, err
}

func (j *Journal) carryOut(w *workspace, plan *Plan) (Result, error) {
	step := j.newStep(w.root, UndonePaths)
	step.Summary, step.paths, step.before = plan.summary(), plan.paths, plan.present
	intent := RevertRecord{About: step.about(), Paths: len(plan.edits), Overwritten: plan.Conflicts()}
	for _, reverted := range plan.Steps {
		intent.Reverts = append(intent.Reverts, reverted.ID)
	}
	if err := j.record(w, step.begin(intent)); err != nil {
		return Result{}, err
	}

	failures := w.store.Restore(plan.edits)
	result := Result{ID: step.ID, Restored: len(plan.edits) - len(failures)}
	for _, edit := range plan.edits {
		if err := failures[edit.Path]; err != nil {
			result.Failed = append(result.Failed, Note{w.display(edit.Path), err.Error()})
		}
	}
	// After a failure the steps stay open to undo, so that trying again finishes the job.
	if len(failures) == 0 {
		step.reverts = intent.Reverts
	}
	after, err := w.take(step, true)
	if err == nil {
		err = j.record(w, step.end(after.hash, ChangeRecord{step.about(), result.Restored, len(failures)}))
	}
	if err != nil {
		err = fmt.Errorf("%d paths were put back as step %s, but its end could not be recorded: %w", result.Restored, step.ID, err)
	}
	return result, err
}

func (p *Plan) summary() string {
	if len(p.Steps) == 1 {
		return "undo of " + p.Steps[0].ID
	}
	return fmt.Sprintf("undo of %d steps, back to before %s", len(p.Steps), p.Steps[len(p.Steps)-1].ID)
}

// countOthers counts the paths that [Request.All] would add to a plan.
func (w *workspace) countOthers(plan *Plan) (int, error) {
	first := firstCommand(plan.Steps)
	if first == nil {
		return 0, nil
	}
	since, err := w.changesSince(first)
	others := slices.DeleteFunc(since, func(c snapshot.Change) bool { return plan.history[c.Path] != nil })
	return len(others), err
}
