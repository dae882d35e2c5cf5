package undo

import (
	"cmp"
	"slices"

	"github.com/writ/writ/internal/host/snapshot"
)

// Why an edit takes force.
const (
	editedSince   = "it has been changed since"
	editedBetween = "it was also changed between the steps"
	endUnseen     = "the step was not seen to end, so this may be someone else's edit"
	inTheWay      = "what is there now cannot be saved, and would be renamed"
)

// Why a path is left as it is.
const (
	keepsEdit = "it keeps an edit that was made between the steps"
	occupied  = "it holds something that these steps did not make, or that is not saved"
	noFolder  = "what held it is no longer a folder"
)

var whyUnsaved = map[snapshot.Kind]string{
	snapshot.Special: "a pipe, socket or device is not saved",
	snapshot.Secret:  "a secret file is not saved",
	snapshot.Rebuilt: "a build or dependency folder is not saved",
	snapshot.Unsaved: "it was too large to save, or could not be read",
}

// A draft decides, path by path, what an undo does.
type draft struct {
	w     *workspace
	force bool
	now   map[snapshot.Path]snapshot.Entry
	moves map[snapshot.Path]*move
	left  map[snapshot.Path]string
}

type move struct {
	snapshot.Edit
	conflict string
}

// rewind takes a path back through its deeds. A folder must come before what is in it.
func (d *draft) rewind(path snapshot.Path, deeds []deed) {
	m := &move{}
	m.Path, m.From = path, d.now[path]
	m.To, m.conflict = d.earliest(path, deeds)
	lossless := m.From.Kind.Saved() || m.From.Kind == snapshot.Special
	switch {
	case d.w.same(path, m.From, m.To):
	case !m.To.Kind.Saved():
		d.left[path] = whyUnsaved[m.To.Kind]
	case m.To.Kind == snapshot.Absent && !lossless:
		d.left[path] = whyUnsaved[m.From.Kind] + ", so it is not removed"
	case m.To.Kind != snapshot.Absent && !d.provideFolder(path):
		d.left[path] = noFolder
	default:
		// What the step itself wrote is in the store, even if it now counts as a secret.
		if !lossless && (deeds[0].To.Kind != snapshot.File || !m.From.Same(deeds[0].To)) {
			m.Aside, m.conflict = true, inTheWay
		}
		d.moves[path] = m
	}
}

// earliest returns the state to go back to, and whose edit that would overwrite.
func (d *draft) earliest(path snapshot.Path, deeds []deed) (state snapshot.Entry, conflict string) {
	state = d.now[path]
	for i, deed := range deeds {
		switch {
		case d.w.same(path, state, deed.From): // put back already, or also seen by a step that overlapped
			continue
		case d.w.same(path, state, deed.To):
		case i == 0:
			conflict = editedSince
		case d.force:
			conflict = cmp.Or(conflict, editedBetween)
		default:
			d.left[path] = keepsEdit
			return state, conflict
		}
		if state = deed.From; deed.by.Unfinished {
			conflict = cmp.Or(conflict, endUnseen)
		}
	}
	return state, conflict
}

// provideFolder reports whether there will be a folder to hold a path, and makes one that is missing.
func (d *draft) provideFolder(path snapshot.Path) bool {
	parent, _ := path.Split()
	if m := d.moves[parent]; m != nil {
		return m.To.Kind == snapshot.Folder
	}
	if kind := d.now[parent].Kind; kind != snapshot.Absent || parent.Rel == "" {
		return kind == snapshot.Folder
	}
	if !d.provideFolder(parent) {
		return false
	}
	m := &move{}
	m.Path, m.To = parent, snapshot.Entry{Kind: snapshot.Folder, Mode: 0o755}
	d.moves[parent] = m
	return true
}

// spareIfOccupied keeps a folder from going while anything stays in it. What is
// in a folder must come first.
func (d *draft) spareIfOccupied(path snapshot.Path) {
	m := d.moves[path]
	if m == nil || m.From.Kind != snapshot.Folder || m.To.Kind == snapshot.Folder {
		return
	}
	names, err := snapshot.List(path)
	stays := func(name string) bool { return d.moves[path.Child(name)] == nil }
	switch {
	case err == nil && !slices.ContainsFunc(names, stays):
	case m.To.Kind == snapshot.Absent:
		delete(d.moves, path)
		d.left[path] = occupied
	default:
		m.Aside, m.conflict = true, inTheWay
	}
}
