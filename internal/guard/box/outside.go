package box

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/internal/host/sandbox"
)

// A granted folder is searched for what must stay hidden in it, so it cannot be of any size.
const (
	maxGrantedNames  = 500_000
	maxGrantedMounts = 1000
)

// A widening adds a grant's paths to the view of a room.
type widening struct {
	view
	grant grant
	room  *room
}

func (w *widening) widen(env environment) error {
	// A folder comes before what is in it, and the widest use of a path before the others.
	openings := slices.SortedFunc(slices.Values(w.grant.outside), func(a, b opening) int {
		return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(b.use, a.use))
	})
	var written []string
	for _, o := range openings {
		var err error
		switch {
		case w.owns(o.path), fspath.Within(w.state, o.path), fspath.WithinAny(written, o.path):
		case isSocket(o.path) && o.use != toList:
			err = errSocket
		case o.use < toWrite:
			err = w.openToRead(o)
		default:
			written = append(written, o.path)
			err = w.openToWrite(o)
		}
		if err != nil {
			return fmt.Errorf("open %s in the box: %w", o.path, err)
		}
	}
	w.openKits(env, written)
	return nil
}

var (
	errMoved    = errors.New("it is now a link to somewhere else")
	errSocket   = errors.New(`it is a socket, whose server is outside any box: ask with "# writ: unboxed"`)
	errTooBroad = errors.New(`it holds too much to open safely: name a part of it, or ask with "# writ: unboxed"`)
)

func (w *widening) openToRead(o opening) error {
	switch {
	case !fspath.Exists(o.path):
		return nil
	case action.OnDisk(o.path) != o.path:
		return errMoved
	case o.use == toList && w.shows(o.path):
		return nil
	case o.use == toList && mountsMove:
		return w.showNames(o.path)
	}
	within, err := w.search(o.path, false)
	w.mounts = append(append(w.mounts, sandbox.Mount{Path: o.path}), within...)
	return err
}

// showNames stands in for a path with the same names, sizes and times, and no content.
func (w *widening) showNames(path string) error {
	folder, err := os.MkdirTemp(w.room.dir, "names-")
	if err != nil {
		return err
	}
	double := filepath.Join(folder, "double")
	w.add(sandbox.Mount{Path: path, Source: double})
	err = imitate(path, double)
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		err = errors.Join(err, imitate(filepath.Join(path, entry.Name()), filepath.Join(double, entry.Name())))
	}
	return err
}

func imitate(path, double string) error {
	info, err := os.Stat(path)
	if err != nil {
		return os.WriteFile(double, nil, 0o600) // a link that leads nowhere
	}
	if info.IsDir() {
		err = os.Mkdir(double, info.Mode().Perm()|0o700)
	} else if err = os.WriteFile(double, nil, info.Mode().Perm()|0o600); err == nil {
		err = os.Truncate(double, info.Size())
	}
	return errors.Join(err, os.Chtimes(double, info.ModTime(), info.ModTime()))
}

func (w *widening) openToWrite(o opening) error {
	parent := filepath.Dir(o.path)
	switch {
	case w.isGuard(o.path):
		return nil
	case action.OnDisk(parent) != parent:
		return errMoved
	case !slices.Equal(w.lessGuards(o.path), []string{o.path}) || fspath.HoldsAny(o.path, slices.Concat(w.homes, systemFolders, kernelFolders)):
		return errTooBroad
	}
	within, err := w.search(o.path, o.use != toDelete)
	if err != nil {
		return err
	}
	// A mount point cannot be replaced or removed, so a stage is better wherever it will do.
	if mountsMove && (!isFolder(o.path) || o.use == toDelete && within == nil) {
		if err := w.stage(o.path); err == nil || !fspath.Exists(o.path) || action.OnDisk(o.path) != o.path {
			return err
		}
	}
	w.mounts = append(append(w.mounts, sandbox.Mount{Path: o.path, Access: sandbox.Writable}), within...)
	return nil
}

// search returns the mounts that keep a granted folder's secrets and sockets
// hidden, its hook settings as they are and, if asked, its other protected places too.
func (w *widening) search(folder string, protect bool) (mounts []sandbox.Mount, err error) {
	names, writable := 0, slices.Contains(w.grant.changes, folder)
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if names++; names > maxGrantedNames || len(mounts) > maxGrantedMounts {
			return errTooBroad
		}
		if err != nil || path == folder || entry.Type() == fs.ModeSymlink {
			return nil //nolint:nilerr // what we cannot read, neither can the box
		}
		m := sandbox.Mount{Path: path, Access: sandbox.Hidden}
		switch {
		case w.owns(path), slices.ContainsFunc(w.mounts, func(m sandbox.Mount) bool { return m.Path == path && m.Source != "" }), fspath.WithinAny(kernelFolders, path):
			return skip(entry)
		case path == w.state, entry.Type()&(fs.ModeSocket|fs.ModeNamedPipe) != 0:
		case action.SecretPath(path) && !fspath.WithinAny(w.grant.secretReads, path) && !fspath.WithinAny(w.grant.secretChanges, path):
		case writable && action.ProtectedPath(path) && (w.isGuard(path) || protect && !fspath.WithinAny(w.grant.protected, path)):
			m.Access = sandbox.ReadOnly
		default:
			return nil
		}
		mounts = append(mounts, m)
		return skip(entry)
	})
	return mounts, err
}

func skip(entry fs.DirEntry) error {
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

func (w *widening) openKits(env environment, written []string) {
	for _, k := range w.grant.kits {
		for _, name := range k.files {
			m := sandbox.Mount{Path: w.expand(name), Source: w.resolveTrusted(w.expand(name))}
			if k == gpgKit {
				m.Access = sandbox.CopyOnWrite // gpg locks its files even to read them
			}
			if fspath.Exists(m.Source) && !w.owns(m.Source) && !fspath.WithinAny(written, m.Source) {
				w.add(m)
			}
		}
	}
	if agent := absolute(env.get("SSH_AUTH_SOCK")); agent != "" && w.grant.passes("SSH_AUTH_SOCK") {
		if target := w.resolveTrusted(agent); isSocket(target) && !w.owns(target) && !fspath.Within(w.state, target) {
			w.add(sandbox.Mount{Path: sshAgentInside, Source: target, Access: sandbox.Writable})
		}
	}
	if w.grant.has(gpgKit) {
		agent := filepath.Join("/run/user", strconv.Itoa(os.Getuid()), "gnupg")
		w.add(sandbox.Mount{Path: agent, Access: sandbox.Writable})
	}
	// Root's files seem to be a stranger's in a box, and ssh will not start over such an include.
	if includes := "/etc/ssh/ssh_config.d"; w.grant.network && os.Getuid() != 0 && isFolder(includes) {
		w.hide(includes)
	}
}

// sshAgentInside keeps the agent's socket out of /tmp, which other boxes share.
const sshAgentInside = "/var/lib/writ/ssh-agent"

func isSocket(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().Type() == fs.ModeSocket
}
