//go:build unix

package setup

import (
	"os"
	"syscall"
)

// othersCanChange lets a sticky folder pass, as nobody can replace root's files in it.
func othersCanChange(info os.FileInfo) bool {
	sticky := info.IsDir() && info.Mode()&os.ModeSticky != 0
	return info.Sys().(*syscall.Stat_t).Uid != 0 || info.Mode()&0o022 != 0 && !sticky
}

func lacks(info os.FileInfo, needs os.FileMode) bool { return info.Mode()&needs != needs }
