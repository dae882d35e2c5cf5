package box

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/internal/host/sandbox"
)

// A room is one sandbox, with the files and listeners that serve it.
type room struct {
	dir     string
	notes   string // the folder for its stages' notes
	private bool   // to one granted command
	box     *sandbox.Box
	network *network
	mounts  []sandbox.Mount
	stages  []*stage

	commands int      // not yet waited for
	excludes *string  // what git was last told to pass over
	dropped  []string // what the stages dropped, once the room is closed
	close    func() error
}

// open opens the usual box or, given a grant that needs one, a wider box for one command.
func (r *run) open(s *site, g grant, env environment) (_ *room, err error) {
	rm := &room{private: g.needsRoom(s), notes: stageNotes(r.pool.Dirs)}
	if rm.dir, err = os.MkdirTemp(r.dir, "room-"); err != nil {
		return nil, err
	}
	rm.close = sync.OnceValue(rm.shut)
	defer func() {
		if err != nil {
			err = errors.Join(err, rm.close())
		}
	}()

	temp := sandbox.Mount{Path: "/tmp", Source: r.temp(), Access: sandbox.Writable}
	w := widening{view{s, slices.Concat([]sandbox.Mount{temp}, s.spec.Mounts)}, g, rm}
	if err := w.addSettings(); err != nil {
		return nil, err
	}
	usual := slices.Clone(w.mounts)
	if err := w.widen(env); err != nil {
		return nil, err
	}
	w.dropUnmountable()
	if err := w.makeMountPoints(usual); err != nil {
		return nil, err
	}

	spec := s.spec
	spec.Dir, spec.Mounts, spec.HostNetwork = filepath.Join(rm.dir, "box"), w.mounts, g.network
	if rm.box, err = sandbox.Start(spec); err != nil {
		return nil, err
	}
	for _, st := range rm.stages {
		st.props = st.entries()
	}
	rm.mounts = w.mounts
	if rm.network, err = r.openNetwork(rm, g); err != nil {
		return nil, err
	}
	r.rooms = append(r.rooms, rm)
	return rm, nil
}

// addSettings leaves as it is a file that the box already shows, as in a workspace of dotfiles.
func (w *widening) addSettings() error {
	settings, err := w.room.copySettings(w.site, w.grant)
	for _, m := range settings {
		if !w.owns(m.Path) {
			w.add(m)
		}
	}
	return err
}

// dropUnmountable drops the mounts that lie in a folder of the host's, and have nothing there to cover.
func (w *widening) dropUnmountable() {
	w.mounts = slices.DeleteFunc(slices.Clone(w.mounts), func(m sandbox.Mount) bool {
		outer, found := over(w.mounts, filepath.Dir(m.Path))
		hosts := found && outer.Access != sandbox.Hidden && outer.Source == ""
		return hosts && (!fspath.Exists(m.Path) || action.OnDisk(m.Path) != m.Path)
	})
}

// makeMountPoints readies the folders of ours that have other mounts inside them.
//
// In one that other boxes write too, contained code could lay a link on the way
// to a mount point, for the next box to follow as it opens. So the first step
// of the way is itself made a mount point, which cannot be moved. A path that
// only this box has was never held so, and gets a fresh folder around it.
func (w *widening) makeMountPoints(usual []sandbox.Mount) error {
	inner := append([]sandbox.Mount{{Path: w.workspace}, {Path: w.git.Common}}, w.mounts...)
	for i, m := range inner {
		outer, _ := over(w.mounts, filepath.Dir(m.Path))
		if m.Path == "" || w.owns(filepath.Dir(m.Path)) || !fspath.Within(w.folder, outer.Source) {
			continue
		}
		way, _ := filepath.Rel(outer.Path, m.Path)
		first, _, _ := strings.Cut(way, string(filepath.Separator))
		var err error
		switch {
		case outer.Access == sandbox.ReadOnly:
			err = makeLike(m, filepath.Join(outer.Source, way))
		case !slices.Contains(usual, outer):
		case i >= 2 && !slices.Contains(usual, m):
			outer.Source, err = os.MkdirTemp(w.room.dir, "fresh-")
			w.add(outer)
		default:
			if info, failure := os.Lstat(filepath.Join(outer.Source, first)); failure == nil && info.Mode().Type() == fs.ModeSymlink {
				err = os.Remove(filepath.Join(outer.Source, first))
			}
			if first != way {
				w.hide(filepath.Join(outer.Path, first))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// makeLike makes an empty file or folder, whichever the mount is.
func makeLike(m sandbox.Mount, path string) error {
	info, err := os.Stat(cmp.Or(m.Source, m.Path))
	switch {
	case err != nil || fspath.Exists(path):
		return nil //nolint:nilerr // a mount with no source is left out
	case info.IsDir():
		return os.MkdirAll(path, 0o700)
	}
	return replaceFile(path, nil)
}

func (r *room) shut() (err error) {
	if r.network != nil {
		r.network.close()
	}
	if r.box != nil {
		err = r.box.Close()
	}
	for _, st := range slices.Backward(r.stages) {
		dropped, failure := st.strike()
		r.dropped, err = append(r.dropped, dropped...), errors.Join(err, failure)
	}
	return errors.Join(err, fspath.RemoveAll(r.dir))
}
