//go:build linux

package inside

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/internal/host/sandbox/wire"
)

// finishMounts completes what bubblewrap began, for all commands alike.
func finishMounts(setup wire.Setup) error {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return os.NewSyscallError("mount", err)
	}
	for _, o := range setup.Overlays {
		if err := overlay(o); err != nil {
			return err
		}
	}
	// Root owns the kernel's settings and the host's device files, with no
	// capability at all. Read-only devices can still be written to.
	for _, path := range []string{"/proc", "/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"} {
		if err := makeReadOnly(path, unix.AT_RECURSIVE); err != nil {
			return err
		}
	}
	return mask(wire.Staging, wire.BlankFile)
}

func overlay(o wire.Overlay) error {
	nested := map[string]int{}
	for _, path := range o.Nested {
		tree, err := cloneTree(path)
		if err != nil {
			return err
		}
		defer unix.Close(tree)
		nested[path] = tree
	}
	options := fmt.Sprintf("lowerdir=%s,upperdir=%s,workdir=%s,userxattr", o.Lower, o.Upper, o.Work)
	if whiteOut(o) != nil || unix.Mount("overlay", o.Path, "overlay", unix.MS_NOSUID|unix.MS_NODEV, options) != nil {
		if o.Needed {
			return maskAll(o.Omitted) // on the read-only mount that is there already
		}
		// A cold cache is better than none, and nothing is left in it to mount on.
		return pathError("mount", o.Path, unix.Mount(o.Upper, o.Path, "", unix.MS_BIND, ""))
	}
	for path, tree := range nested {
		if err := attach(tree, path); err != nil {
			return err
		}
	}
	return nil
}

// whiteOut marks the omitted paths as deleted, which costs far less than a mount for each.
func whiteOut(o wire.Overlay) error {
	for _, path := range o.Omitted {
		mark := o.Upper + path[len(o.Path):]
		if err := errors.Join(os.MkdirAll(filepath.Dir(mark), 0o755), unix.Mknod(mark, unix.S_IFCHR, 0)); err != nil {
			return err
		}
	}
	return nil
}

func maskAll(paths []string) (err error) {
	for _, path := range paths {
		err = errors.Join(err, mask(path, wire.BlankFile))
	}
	return err
}

// freeze makes a path read-only, all but the opened paths at or below it. A
// mount point cannot be removed or renamed either.
func freeze(path string, opened []string) error {
	if fspath.WithinAny(opened, path) {
		return nil
	}
	fd, err := unix.Open(path, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return unlessAbsent(pathError("open", path, err))
	}
	defer unix.Close(fd)
	var system unix.Statfs_t
	if err := unix.Fstatfs(fd, &system); err != nil || system.Flags&unix.ST_RDONLY != 0 {
		return pathError("statfs", path, err)
	}
	if !fspath.HoldsAny(path, opened) {
		return unlessAbsent(bindReadOnly(path, path))
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		err = errors.Join(err, freeze(filepath.Join(path, entry.Name()), opened))
	}
	return unlessAbsent(err)
}

// mask covers a file with blank, or a folder with an empty one, unless that has been done.
func mask(path, blank string) error {
	info, err := os.Lstat(path)
	if err != nil {
		return unlessAbsent(err)
	}
	if info.IsDir() {
		blank = wire.BlankFolder
	}
	if cover, err := os.Lstat(blank); err != nil || os.SameFile(info, cover) {
		return err
	}
	return unlessAbsent(bindReadOnly(blank, path))
}

func bindReadOnly(source, target string) error {
	tree, err := cloneTree(source)
	if err != nil {
		return err
	}
	defer unix.Close(tree)
	if err := unix.MountSetattr(tree, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, &readOnly); err != nil {
		return pathError("mount_setattr", target, err)
	}
	return attach(tree, target)
}

var readOnly = unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}

func makeReadOnly(mountPoint string, flags uint) error {
	return pathError("mount_setattr", mountPoint, unix.MountSetattr(unix.AT_FDCWD, mountPoint, flags, &readOnly))
}

func cloneTree(path string) (int, error) {
	tree, err := unix.OpenTree(unix.AT_FDCWD, path, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE|unix.AT_SYMLINK_NOFOLLOW)
	return tree, pathError("open_tree", path, err)
}

func attach(tree int, path string) error {
	return pathError("move_mount", path, unix.MoveMount(tree, "", unix.AT_FDCWD, path, unix.MOVE_MOUNT_F_EMPTY_PATH))
}

// unlessAbsent drops an error that means no command can reach the path either.
func unlessAbsent(err error) error {
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.EACCES) || errors.Is(err, unix.ELOOP) {
		return nil
	}
	return err
}

func pathError(op, path string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: path, Err: err}
}
