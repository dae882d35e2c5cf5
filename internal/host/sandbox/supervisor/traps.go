//go:build linux

package supervisor

import (
	"slices"

	"golang.org/x/sys/unix"
)

// A trap hands a system call to the supervisor.
type trap struct {
	call   uint32
	when   test
	handle handler
}

type (
	handler func(*call, args) error
	args    [6]uint64
)

const (
	writing = unix.O_WRONLY | unix.O_RDWR | unix.O_CREAT | unix.O_TRUNC
	// fromCwd is AT_FDCWD as a filter sees it.
	fromCwd = 1<<32 + unix.AT_FDCWD
)

func traps() []trap {
	return slices.Concat(olderTraps, []trap{
		{unix.SYS_OPENAT, hasAny(2, writing), func(c *call, a args) error { return c.open(a.at(0), int(a[2]), a[3]) }},
		{unix.SYS_MKDIRAT, always, func(c *call, a args) error { return c.mkdir(a.at(0), a[2]) }},
		{unix.SYS_MKNODAT, always, func(c *call, a args) error { return c.mknod(a.at(0), a[2]) }},
		{unix.SYS_SYMLINKAT, always, func(c *call, a args) error { return c.symlink(a[0], a.at(1)) }},
		{unix.SYS_LINKAT, always, func(c *call, a args) error { return c.link(a.at(0), a.at(2), a[4]) }},
		{unix.SYS_RENAMEAT2, always, func(c *call, a args) error { return c.rename(a.at(0), a.at(2), a[4]) }},
		{unix.SYS_UNLINKAT, always, func(c *call, a args) error { return c.remove(a.at(0), a[2]) }},
		{unix.SYS_TRUNCATE, always, func(c *call, a args) error { return c.truncate(a.path(0), int64(a[1])) }},
		// Git names its files from the working folder. A recursive chmod does not, and runs at full speed.
		{unix.SYS_FCHMODAT, equals(0, fromCwd), func(c *call, a args) error { return c.chmod(a.at(0), a[2]) }},
	})
}

// A pathArg is a path in the caller's memory, and the descriptor that it starts from.
type pathArg struct {
	from    int32
	address uint64
}

func (a args) at(i int) pathArg   { return pathArg{int32(a[i]), a[i+1]} }
func (a args) path(i int) pathArg { return pathArg{unix.AT_FDCWD, a[i]} }
