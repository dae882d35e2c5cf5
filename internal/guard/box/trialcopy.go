package box

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/internal/host/git"
	"github.com/writ/writ/internal/host/sandbox"
)

// openOnCopy starts the room's box, with the copy in the workspace's place.
func (w *widening) openOnCopy(t Trial, points *mountPoints, p *Pool) error {
	omitted := slices.Clone(t.Omitted)
	if len(t.Secrets) > 0 {
		secrets := git.Compare(t.Secrets)
		omitted = sorted(slices.Concat(omitted, secrets.Untracked, secrets.Changed))
	}
	omitted = slices.DeleteFunc(omitted, func(path string) bool {
		return slices.ContainsFunc(t.Needs.EnvFiles, func(name string) bool { return filepath.Join(w.workspace, name) == path })
	})

	// Otherwise a job of the agent's could swap what was just looked at for a link to something private.
	release, err := sandbox.NewLatch(p.Dirs.Latch()).Hold()
	if err != nil {
		return err
	}
	defer release()

	w.add(sandbox.Mount{Path: w.workspace, Source: t.Copy, Access: sandbox.Writable})
	for _, path := range t.Borrowed {
		err = errors.Join(err, w.borrow(path, path, sandbox.Layered, points))
	}
	for _, name := range t.Needs.EnvFiles {
		path := filepath.Join(w.workspace, name)
		if source := action.OnDisk(path); fspath.Within(w.workspace, source) && !isFolder(source) && !fspath.WithinAny(t.Borrowed, path) {
			err = errors.Join(err, w.borrowEnvFile(path, source, points))
		}
	}
	if w.git.Common != "" {
		w.add(sandbox.Mount{Path: w.git.Common})
		dotGit := filepath.Join(w.workspace, ".git")
		err = errors.Join(err, w.borrow(dotGit, dotGit, sandbox.ReadOnly, points))
	}
	if err != nil {
		return err
	}
	w.room.box, err = sandbox.Start(sandbox.Spec{
		Program: p.Program, Dir: filepath.Join(w.room.dir, "box"), Workspace: w.workspace,
		Mounts: w.mounts, Omitted: omitted, Disposable: true,
	})
	return err
}

// borrowEnvFile leaves alone a link that the tree has. If that leads to a secret
// file, the needs must name the file itself.
func (w *widening) borrowEnvFile(path, source string, points *mountPoints) error {
	info, err := os.Lstat(filepath.Join(points.copy, path[len(w.workspace):]))
	if err == nil && info.Mode().Type() == fs.ModeSymlink || source != path && !action.SecretPath(path) {
		return nil
	}
	return w.borrow(path, source, sandbox.ReadOnly, points)
}

// borrow shows something of the real workspace in the copy. A link is made anew, never followed.
func (w *widening) borrow(path, source string, access sandbox.Access, points *mountPoints) error {
	name, _ := filepath.Rel(w.workspace, path)
	if parent := filepath.Dir(source); !filepath.IsLocal(name) || name == "." || action.OnDisk(parent) != parent {
		return fmt.Errorf("%s is not plainly inside the workspace", path)
	}
	info, err := os.Lstat(source)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.IsDir():
		w.add(sandbox.Mount{Path: path, Source: source, Access: access})
		return points.make(name, fs.ModeDir, func(at string) error { return os.Mkdir(at, 0o755) })
	case info.Mode().IsRegular():
		w.add(sandbox.Mount{Path: path, Source: source})
		return points.make(name, 0, func(at string) error { return os.WriteFile(at, nil, 0o644) })
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := os.Readlink(source)
		if err != nil {
			return err
		}
		return points.make(name, fs.ModeSymlink, func(at string) error { return os.Symlink(target, at) })
	}
	return nil
}

// mountPoints are what was added to a copy, to mount on. Bubblewrap would make
// them too, but through whatever links the copy has.
type mountPoints struct {
	copy string
	made []string
}

func (m *mountPoints) make(name string, kind fs.FileMode, create func(at string) error) error {
	if i := strings.LastIndexByte(name, filepath.Separator); i >= 0 {
		if err := m.make(name[:i], fs.ModeDir, func(at string) error { return os.Mkdir(at, 0o755) }); err != nil {
			return err
		}
	}
	at := filepath.Join(m.copy, name)
	if info, err := os.Lstat(at); err == nil {
		if info.Mode().Type() != kind {
			return fmt.Errorf("%s is another kind of file in the copy than in the workspace", name)
		}
		return nil
	}
	m.made = append(m.made, name)
	return create(at)
}

// remove spares a folder that the trial has put files in, and follows no link of its out of the copy.
func (m *mountPoints) remove() {
	root, err := os.OpenRoot(m.copy)
	if err != nil {
		return
	}
	defer root.Close()
	for _, name := range slices.Backward(m.made) {
		_ = root.Remove(name)
	}
}
