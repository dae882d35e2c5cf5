//go:build unix

package authority

import (
	"os"
	"strconv"
	"syscall"
)

// identify names a folder by its inode, which a move keeps and a copy does not. The device's number can change at any boot.
func identify(folder string) (string, error) {
	info, err := os.Stat(folder)
	if err != nil {
		return "", err
	}
	return strconv.FormatUint(info.Sys().(*syscall.Stat_t).Ino, 10), nil
}
