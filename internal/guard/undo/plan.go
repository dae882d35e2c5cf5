package undo

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/host/snapshot"
)

// A Plan is what an undo would do.
type Plan struct {
	Workspace string  `json:"workspace"`
	Steps     []*Step `json:"steps"` // newest first
	Changes   []Item  `json:"changes"`
	Left      []Note  `json:"left"`   // what it cannot put back
	Others    int     `json:"others"` // how many more paths have changed since, and stay so
	Digest    string  `json:"digest"`

	history map[snapshot.Path][]deed
	paths   []snapshot.Path // those of history, in order
	present snapshot.Hash   // how they are now
	edits   []snapshot.Edit
}

// An Item is what a plan does to one path, which is relative if it is in the workspace.
type Item struct {
	Path     string `json:"path"`
	Verb     Verb   `json:"verb"`
	Folder   bool   `json:"folder,omitzero"`
	Git      bool   `json:"git,omitzero"`       // it is part of git's state
	Conflict string `json:"conflict,omitempty"` // why it takes force
}

// A Verb is how a path is put back.
type Verb string

// The verbs.
const (
	Restore Verb = "restore" // it was deleted
	Revert  Verb = "revert"  // it was changed
	Remove  Verb = "remove"  // it was created
)

// A Note says why a path was not put back.
type Note struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

// Conflicts counts the changes that take force.
func (p *Plan) Conflicts() (n int) {
	for _, item := range p.Changes {
		if item.Conflict != "" {
			n++
		}
	}
	return n
}

// draw works out a plan's edits from its history and from how the files are now.
func (w *workspace) draw(plan *Plan, force bool) error {
	plan.paths = slices.SortedFunc(maps.Keys(plan.history), snapshot.Path.Compare)
	found, err := w.take(&Step{Scope: UndonePaths, paths: plan.paths}, false)
	if err != nil {
		return err
	}
	plan.present = found.hash
	d := &draft{w: w, force: force, moves: map[snapshot.Path]*move{}, left: map[snapshot.Path]string{}}
	if d.now, err = w.store.Entries(found.hash); err != nil {
		return err
	}
	for _, path := range plan.paths {
		d.rewind(path, plan.history[path])
	}
	for _, path := range slices.Backward(plan.paths) {
		d.spareIfOccupied(path)
	}
	d.fill(plan)
	return nil
}

// fill writes a finished draft into its plan. The digest covers each path's
// present content, so that a yes cannot outlive an edit.
func (d *draft) fill(plan *Plan) {
	var bound []byte
	for _, step := range plan.Steps {
		bound = fmt.Appendln(bound, step.ID)
	}
	for _, path := range slices.SortedFunc(maps.Keys(d.moves), snapshot.Path.Compare) {
		m := d.moves[path]
		item := d.w.item(path, m.From, m.To)
		item.Conflict = m.conflict
		plan.Changes, plan.edits = append(plan.Changes, item), append(plan.edits, m.Edit)
		bound = fmt.Appendf(bound, "%q %q %s %s\n", path, m.conflict, spell(m.From), spell(m.To))
	}
	for _, path := range slices.SortedFunc(maps.Keys(d.left), snapshot.Path.Compare) {
		plan.Left = append(plan.Left, Note{d.w.display(path), d.left[path]})
	}
	plan.Digest = canon.Digest("writ undo plan", bound)
}

// item is what it takes to turn a path from one thing to another.
func (w *workspace) item(path snapshot.Path, from, to snapshot.Entry) Item {
	item := Item{Path: w.display(path), Verb: Revert, Folder: to.Kind == snapshot.Folder, Git: w.inGitFolder(path)}
	if from.Kind == snapshot.Absent {
		item.Verb = Restore
	} else if to.Kind == snapshot.Absent {
		item.Verb, item.Folder = Remove, from.Kind == snapshot.Folder
	}
	return item
}

func spell(e snapshot.Entry) string { return fmt.Sprintf("%d:%o:%x", e.Kind, e.Mode, e.Hash[:]) }

func (w *workspace) display(path snapshot.Path) string {
	if path.Root == w.root {
		return filepath.Clean(filepath.FromSlash(path.Rel))
	}
	return path.String()
}
