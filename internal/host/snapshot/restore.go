package snapshot

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"slices"
	"strings"
)

// An Edit is a change to carry out. From is what must still be there.
type Edit struct {
	Change
	// Aside says that what is there cannot be saved, and is renamed instead of removed.
	Aside bool
}

// AsideMark comes between a name that was moved aside and a few random letters.
const AsideMark = ".before-undo-"

// ErrMoved is the error for a path that is no longer as an edit expects.
var ErrMoved = errors.New("it changed while it was being put back")

// Restore carries out edits, which must be in the order of [Path.Compare]. It
// does all that it can, and returns why for each path that it could not.
func (s *Store) Restore(edits []Edit) map[Path]error {
	failures := map[Path]error{}
	c := cursor{rights: toChange}
	defer c.backTo(0)
	attempt := func(e Edit, step func(handle, string, Edit) error) {
		parent, name := e.Path.Split()
		if failures[e.Path] != nil {
			return
		}
		dir, err := c.moveTo(parent)
		if err == nil {
			err = step(dir, name, e)
		}
		if err != nil {
			failures[e.Path] = err
		}
	}
	for _, e := range slices.Backward(edits) {
		if e.vacates() {
			attempt(e, vacate)
		}
	}
	for _, e := range edits {
		if e.vacates() {
			e.From = Entry{}
		}
		if e.To.Kind == File || e.To.Kind == Link {
			attempt(e, s.place)
		} else if e.To.Kind == Folder && e.From.Kind == Absent {
			attempt(e, func(dir handle, name string, _ Edit) error { return dir.mkdir(name) })
		}
	}
	// Modes come last, as a folder's may forbid filling it.
	for _, e := range slices.Backward(edits) {
		if e.To.Kind == Folder {
			attempt(e, func(dir handle, name string, e Edit) error { return dir.chmod(name, e.To.Mode) })
		}
	}
	return failures
}

// vacates reports whether the name must be freed first. Otherwise one rename replaces it.
func (e Edit) vacates() bool {
	return e.From.Kind != Absent && (e.Aside || e.To.Kind == Absent || (e.From.Kind == Folder) != (e.To.Kind == Folder))
}

func vacate(dir handle, name string, e Edit) error {
	switch {
	case e.Aside:
		return dir.rename(name, name+AsideMark+randomLetters())
	case e.From.Kind == Folder:
		return dir.rmdir(name)
	}
	if err := expect(dir, name, e.From); err != nil {
		return err
	}
	return dir.unlink(name)
}

// place never writes into the file that is there, which may be a hard link to another.
func (s *Store) place(dir handle, name string, e Edit) error {
	draft := ".writ-undo-" + randomLetters()
	err := s.write(dir, draft, e.To)
	if err == nil {
		err = expect(dir, name, e.From)
	}
	if err == nil {
		err = dir.rename(draft, name)
	}
	if err != nil {
		_ = dir.unlink(draft)
	}
	return err
}

func (s *Store) write(dir handle, name string, e Entry) error {
	if e.Kind == Link {
		target, err := s.Content(e)
		if err != nil {
			return err
		}
		return dir.symlink(string(target), name)
	}
	file, err := dir.create(name)
	if err != nil {
		return err
	}
	return errors.Join(s.pack.copyTo(file, e.Hash), file.Chmod(fileMode(e.Mode)), file.Close())
}

// expect checks, at the last moment, that a name holds what is about to be lost.
func expect(dir handle, name string, want Entry) error {
	st, err := dir.stat(name)
	if err != nil && !gone(err) {
		return err
	}
	found := Entry{Kind: st.kind, Mode: st.mode}
	if st.kind == File || st.kind == Link {
		if found.Hash, err = digest(dir, name, st); err != nil {
			return err
		}
	}
	if !found.Same(want) {
		return ErrMoved
	}
	return nil
}

func fileMode(bits uint16) fs.FileMode {
	mode := fs.FileMode(bits) & fs.ModePerm
	for i, flag := range [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if bits&(0o1000<<i) != 0 {
			mode |= flag
		}
	}
	return mode
}

func randomLetters() string { return strings.ToLower(rand.Text()[:8]) }
