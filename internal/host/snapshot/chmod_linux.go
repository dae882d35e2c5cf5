package snapshot

import (
	"strconv"

	"golang.org/x/sys/unix"
)

// chmod pins the name with a descriptor first, as before Linux 6.6 fchmodat
// always follows a link.
func (h handle) chmod(name string, mode uint16) error {
	fd, err := h.open(name, unix.O_PATH)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	var raw unix.Stat_t
	if err := unix.Fstat(fd, &raw); err != nil {
		return err
	}
	if raw.Mode&unix.S_IFMT == unix.S_IFLNK {
		return unix.ELOOP
	}
	return unix.Chmod("/proc/self/fd/"+strconv.Itoa(fd), uint32(mode))
}
