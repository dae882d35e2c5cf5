//go:build unix && !linux

package snapshot

import "golang.org/x/sys/unix"

func (h handle) chmod(name string, mode uint16) error {
	return unix.Fchmodat(h.fd, name, uint32(mode), unix.AT_SYMLINK_NOFOLLOW)
}
