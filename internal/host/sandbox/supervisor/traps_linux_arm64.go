package supervisor

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

// olderTraps are the calls that newer processors do without.
var olderTraps = []trap{
	{unix.SYS_RENAMEAT, always, func(c *call, a args) error { return c.rename(a.at(0), a.at(2), 0) }},
}
