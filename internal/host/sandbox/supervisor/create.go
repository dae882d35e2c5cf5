//go:build linux

package supervisor

import (
	"golang.org/x/sys/unix"

	"github.com/writ/writ/internal/host/fspath"
)

// permissions are the mode bits that a command may set.
const permissions = 0o7777 &^ unix.S_ISUID

func (c *call) mkdir(arg pathArg, mode uint64) error {
	e, err := c.vacant(arg)
	if err != nil {
		return err
	}
	if c.Rules.Protects(e.path) && !fspath.HoldsAny(e.path, c.Rules.Opened) {
		return c.refuse(e.path)
	}
	if err := c.adoptUmask(); err != nil {
		return err
	}
	return unix.Mkdirat(e.dir, e.name, uint32(mode&permissions))
}

func (c *call) mknod(arg pathArg, mode uint64) error {
	e, err := c.vacant(arg)
	if err != nil {
		return err
	}
	if c.Rules.Protects(e.path) || e.inGit {
		return c.refuse(e.path)
	}
	if err := c.adoptUmask(); err != nil {
		return err
	}
	return unix.Mknodat(e.dir, e.name+e.slash, uint32(mode&(unix.S_IFMT|permissions)), 0)
}

func (c *call) symlink(targetAddress uint64, arg pathArg) error {
	target, err := c.text(targetAddress)
	if err != nil {
		return err
	}
	e, err := c.vacant(arg)
	if err != nil {
		return err
	}
	if !c.admits(e.path, true) {
		return c.refuse(e.path)
	}
	if err := c.mayRedirect(unix.S_IFLNK); err != nil {
		return err
	}
	return unix.Symlinkat(target, e.dir, e.name+e.slash)
}

// vacant resolves a name that is about to be made.
func (c *call) vacant(arg pathArg) (entry, error) {
	e, err := c.entry(arg)
	if err == nil && e.kind() != 0 {
		err = unix.EEXIST
	}
	return e, err
}

// admits reports whether a file may appear at path.
func (c *call) admits(path string, isLink bool) bool {
	return !c.Rules.Protects(path) && (!isLink || !c.Rules.Redirects(path))
}
