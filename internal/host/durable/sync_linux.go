package durable

import (
	"os"
	"syscall"
)

// SyncData makes a file's content durable. It skips the file's times, which
// would cost a second write to the disk.
func SyncData(file *os.File) error { return syscall.Fdatasync(int(file.Fd())) }
