//go:build linux

package supervisor

import (
	"crypto/rand"
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"

	"github.com/writ/writ/internal/host/sandbox/protect"
)

// maxVetted is the size of the largest file that is read to be vetted.
const maxVetted = 8 << 20

func (c *call) renameInGit(from, to entry, flags uint) error {
	vetter := c.Rules.Vetter(to.path)
	switch {
	case flags&unix.RENAME_EXCHANGE != 0:
		return unix.EINVAL
	case c.Rules.Protects(from.path), c.Rules.Keeps(from.path), from.kind() != unix.S_IFREG:
		return c.refuse(from.path)
	case vetter != nil:
		return c.replaceVetted(from, to, flags, vetter)
	case c.Rules.Protects(to.path):
		return c.refuse(to.path)
	// An object that has just been linked into place still has its temporary name.
	case c.Rules.InObjects(from.path) != c.Rules.InObjects(to.path):
		return unix.EXDEV
	case c.Rules.Keeps(to.path):
		flags |= unix.RENAME_NOREPLACE
	}
	return unix.Renameat2(from.dir, from.name, to.dir, to.name, flags)
}

// replaceVetted installs a copy of what it read, as the caller may still have the original open.
func (c *call) replaceVetted(from, to entry, flags uint, accepts protect.Vetter) error {
	after, mode, err := from.read()
	if err != nil {
		return err
	}
	before, _, err := to.read()
	if err != nil && !errors.Is(err, unix.ENOENT) {
		return err
	}
	if !accepts(before, after) {
		return c.refuse(to.path)
	}
	name := "tmp_" + rand.Text()
	fd, err := unix.Openat(to.dir, name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return err
	}
	file := os.NewFile(uintptr(fd), name)
	_, err = file.WriteString(after)
	if err = errors.Join(err, file.Chmod(mode), file.Close()); err == nil {
		err = unix.Renameat2(to.dir, name, to.dir, to.name, flags)
	}
	if err != nil {
		return errors.Join(err, unix.Unlinkat(to.dir, name, 0))
	}
	return unix.Unlinkat(from.dir, from.name, 0)
}

func (e entry) read() (string, os.FileMode, error) {
	fd, err := unix.Openat(e.dir, e.name, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", 0, err
	}
	file := os.NewFile(uintptr(fd), e.name)
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", 0, err
	}
	content, err := io.ReadAll(io.LimitReader(file, maxVetted))
	if len(content) == maxVetted {
		err = unix.EFBIG
	}
	return string(content), info.Mode().Perm(), err
}

// chmod is needed only where the mount is read-only.
func (c *call) chmod(arg pathArg, mode uint64) error {
	if mode&unix.S_ISUID != 0 {
		return unix.EPERM
	}
	e, err := c.entry(arg)
	if err != nil || !e.inGit {
		return errKernel
	}
	kind := e.kind()
	switch {
	case kind != unix.S_IFREG && kind != unix.S_IFDIR:
		return errKernel
	// A shared repository opens up each new folder of objects.
	case c.Rules.Protects(e.path), c.Rules.Keeps(e.path) && (kind != unix.S_IFDIR || mode&0o700 != 0o700):
		return c.refuse(e.path)
	}
	return unix.Fchmodat(e.dir, e.name, uint32(mode&permissions), 0)
}
