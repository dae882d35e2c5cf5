package behavior

import (
	"io/fs"
	"syscall"
)

func stampOf(info fs.FileInfo) stamp {
	system := info.Sys().(*syscall.Stat_t)
	return stamp{system.Ino, info.Size(), system.Ctim.Nano()}
}
