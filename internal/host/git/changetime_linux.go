package git

import (
	"io/fs"
	"syscall"
)

// changeTime is the inode's, which unlike the modification time cannot be set back.
func changeTime(info fs.FileInfo) int64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ctim.Nano()
	}
	return info.ModTime().UnixNano()
}
