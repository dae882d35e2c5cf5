package supervisor

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

// olderTraps are the calls that newer processors do without.
var olderTraps = []trap{
	{unix.SYS_OPEN, hasAny(1, writing), func(c *call, a args) error { return c.open(a.path(0), int(a[1]), a[2]) }},
	{unix.SYS_CREAT, always, func(c *call, a args) error { return c.open(a.path(0), unix.O_CREAT|unix.O_WRONLY|unix.O_TRUNC, a[1]) }},
	{unix.SYS_MKDIR, always, func(c *call, a args) error { return c.mkdir(a.path(0), a[1]) }},
	{unix.SYS_MKNOD, always, func(c *call, a args) error { return c.mknod(a.path(0), a[1]) }},
	{unix.SYS_SYMLINK, always, func(c *call, a args) error { return c.symlink(a[0], a.path(1)) }},
	{unix.SYS_LINK, always, func(c *call, a args) error { return c.link(a.path(0), a.path(1), 0) }},
	{unix.SYS_RENAME, always, func(c *call, a args) error { return c.rename(a.path(0), a.path(1), 0) }},
	{unix.SYS_RENAMEAT, always, func(c *call, a args) error { return c.rename(a.at(0), a.at(2), 0) }},
	{unix.SYS_UNLINK, always, func(c *call, a args) error { return c.remove(a.path(0), 0) }},
	{unix.SYS_RMDIR, always, func(c *call, a args) error { return c.remove(a.path(0), unix.AT_REMOVEDIR) }},
	{unix.SYS_CHMOD, always, func(c *call, a args) error { return c.chmod(a.path(0), a[1]) }},
}
