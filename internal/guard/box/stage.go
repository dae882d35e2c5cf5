package box

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/internal/host/sandbox"
)

// A stage lets a command create, replace or delete granted names in a folder
// that it may not otherwise change. It stands in for that folder, and lies
// inside it, so that afterwards each name takes its place by one rename.
// Whatever else the command wrote there is dropped.
type stage struct {
	folder, dir string
	names       []string // under the folder
	linked      []string // those that also stayed in the folder, as hard links
	moved       []string // those that are folders, and so are only here
	note        string   // the path of its stageNote
	props       []string // entries that we put there ourselves
}

func (w *widening) stage(path string) error {
	folder := filepath.Dir(path)
	for !fspath.Exists(folder) {
		folder = filepath.Dir(folder)
	}
	st, err := w.stageFor(folder)
	if err != nil {
		return err
	}
	name, _ := filepath.Rel(folder, path)
	staged := filepath.Join(st.dir, name)
	if isFolder(path) {
		st.moved = append(st.moved, name)
		if err = st.writeNote(); err == nil {
			err = os.Rename(path, staged)
		}
	} else if fspath.Exists(path) {
		if err = os.Link(path, staged); err == nil {
			st.linked = append(st.linked, name)
		}
	}
	if err != nil {
		return err
	}
	st.names = append(st.names, name)
	w.mounts = slices.DeleteFunc(w.mounts, func(m sandbox.Mount) bool { return m.Path == path })
	return nil
}

func (w *widening) stageFor(folder string) (*stage, error) {
	if i := slices.IndexFunc(w.room.stages, func(st *stage) bool { return st.folder == folder }); i >= 0 {
		return w.room.stages[i], nil
	}
	if folder == filepath.Dir(folder) {
		return nil, errTooBroad
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	st := &stage{folder: folder}
	if st.dir, err = os.MkdirTemp(folder, ".writ-stage-"); err != nil {
		return nil, err
	}
	w.room.stages = append(w.room.stages, st)
	st.note = filepath.Join(w.room.notes, rand.Text())
	if err := st.writeNote(); err != nil {
		return nil, err
	}
	// What the box showed of this folder, it must go on showing.
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if m, _ := over(w.mounts, path); m.Path == path || w.owns(path) || !w.shows(path) || slices.Contains(w.grant.changes, path) {
			continue
		}
		if target, err := os.Readlink(path); err != nil {
			w.add(sandbox.Mount{Path: path})
		} else if err := os.Symlink(target, filepath.Join(st.dir, entry.Name())); err != nil {
			return nil, err
		}
	}
	w.add(sandbox.Mount{Path: folder, Source: st.dir, Access: sandbox.Writable})
	return st, nil
}

// entries lists the top of the stage.
func (st *stage) entries() (names []string) {
	entries, _ := os.ReadDir(st.dir)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// strike carries out the granted changes and removes the stage. It returns the
// paths that it dropped. No process may be left in the box.
func (st *stage) strike() (dropped []string, err error) {
	for _, name := range st.names {
		staged, path := filepath.Join(st.dir, name), filepath.Join(st.folder, name)
		switch {
		case action.OnDisk(filepath.Dir(staged)) != filepath.Dir(staged):
			// A link here would have us move some other file.
		case fspath.Exists(staged):
			if isFolder(staged) && slices.Contains(st.linked, name) {
				err = errors.Join(err, os.Remove(path))
			}
			err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.Rename(staged, path))
		case slices.Contains(st.linked, name):
			if failure := os.Remove(path); !errors.Is(failure, fs.ErrNotExist) {
				err = errors.Join(err, failure)
			}
		}
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(st.note)) // the stage may hold the only copy, so it stays for good
	}
	for _, name := range st.entries() {
		if !slices.Contains(st.props, name) && !fspath.HoldsAny(name, st.names) {
			dropped = append(dropped, filepath.Join(st.folder, name))
		}
	}
	return dropped, errors.Join(fspath.RemoveAll(st.dir), os.Remove(st.note))
}
