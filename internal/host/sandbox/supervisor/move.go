//go:build linux

package supervisor

import (
	"errors"
	"io/fs"
	"path/filepath"

	"golang.org/x/sys/unix"
)

func (c *call) link(oldArg, newArg pathArg, flags uint64) error {
	to, err := c.vacant(newArg)
	if err != nil {
		return err
	}
	r, err := c.route(oldArg)
	if err != nil {
		return err
	}
	if r.rest == "" && flags&(unix.AT_EMPTY_PATH|unix.AT_SYMLINK_FOLLOW) != 0 {
		return c.linkDescriptor(r.from, to)
	}
	from, err := c.resolve(r.from, r.rest)
	if err == nil && flags&unix.AT_SYMLINK_FOLLOW != 0 {
		from, err = c.follow(from)
	}
	switch {
	case err != nil:
		return err
	// A second name would be a way to write to the first. So git's folder has links
	// only to put new objects in place, and programs copy when they are told EXDEV.
	case c.Rules.Protects(from.path), c.Rules.Keeps(from.path):
		return unix.EXDEV
	case (from.inGit || to.inGit) && (!c.Rules.InObjects(from.path) || !c.Rules.InObjects(to.path)):
		return unix.EXDEV
	case !c.admits(to.path, from.kind() == unix.S_IFLNK):
		return c.refuse(to.path)
	}
	if err := c.mayRedirect(from.kind()); err != nil {
		return err
	}
	return unix.Linkat(from.dir, from.name+from.slash, to.dir, to.name+to.slash, 0)
}

// linkDescriptor names a file that was opened with O_TMPFILE.
func (c *call) linkDescriptor(fd int, to entry) error {
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) != nil || stat.Nlink != 0 || to.inGit {
		return unix.EXDEV
	}
	if !c.admits(to.path, stat.Mode&unix.S_IFMT == unix.S_IFLNK) {
		return c.refuse(to.path)
	}
	return unix.Linkat(unix.AT_FDCWD, descriptorPath(fd), to.dir, to.name+to.slash, unix.AT_SYMLINK_FOLLOW)
}

func (c *call) rename(oldArg, newArg pathArg, flags uint64) error {
	from, err := c.entry(oldArg)
	if err != nil {
		return err
	}
	to, err := c.entry(newArg)
	switch {
	case err != nil:
		return err
	case flags&^(unix.RENAME_NOREPLACE|unix.RENAME_EXCHANGE) != 0:
		return unix.EINVAL
	case from.kind() == 0:
		return errKernel
	case from.inGit != to.inGit:
		return unix.EXDEV
	case from.inGit:
		return c.renameInGit(from, to, uint(flags))
	}
	if err := c.mayRedirect(from.kind(), to.kind()); err != nil {
		return err
	}
	err = c.checkMove(from, to)
	if err == nil && flags&unix.RENAME_EXCHANGE != 0 {
		err = c.checkMove(to, from)
	}
	if err != nil {
		return err
	}
	return c.noteWrite(to, unix.Renameat2(from.dir, from.name+from.slash, to.dir, to.name+to.slash, uint(flags)))
}

// checkMove refuses a move that takes a protected path away, or makes one appear.
func (c *call) checkMove(from, to entry) error {
	kind := from.kind()
	switch {
	case c.Rules.Protects(from.path), c.Rules.Pins(from.path):
		return c.refuse(from.path)
	case !c.admits(to.path, kind == unix.S_IFLNK):
		return c.refuse(to.path)
	case kind != unix.S_IFDIR, !c.Rules.Watches(to.path) && !c.Rules.Pins(to.path):
		return nil
	}
	root := descriptorPath(from.dir) + "/" + from.name
	return filepath.WalkDir(root, func(path string, file fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if moved := to.path + path[len(root):]; err != nil || !c.admits(moved, file.Type() == fs.ModeSymlink) {
			return c.refuse(moved)
		}
		return nil
	})
}

func (c *call) remove(arg pathArg, flags uint64) error {
	e, err := c.entry(arg)
	if err != nil {
		return err
	}
	kind := e.kind()
	switch {
	case kind == 0:
		return unix.ENOENT
	case e.inGit && arg.from != unix.AT_FDCWD:
		return unix.EROFS // git never removes by descriptor, and `rm -r` always does
	case kind == unix.S_IFDIR && c.Rules.Protects(e.path):
		return unix.EPERM // not worth a report: git tries the parents of whatever it removes
	case c.Rules.Protects(e.path), kind != unix.S_IFDIR && c.Rules.Keeps(e.path), e.inGit && e.path == c.Rules.GitDir+"/HEAD":
		return c.refuse(e.path)
	}
	// A folder in a link's place gives ".." another meaning.
	if kind == unix.S_IFLNK {
		if err := c.mayRedirect(kind); err != nil {
			return err
		}
	}
	return unix.Unlinkat(e.dir, e.name+e.slash, int(flags))
}
