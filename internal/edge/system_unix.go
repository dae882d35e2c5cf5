//go:build unix

package edge

import (
	"os"
	"syscall"
)

// ownUmask is what a command inherits. Reading it means setting it, which is
// safe only while the program starts.
var ownUmask = func() uint16 {
	mask := syscall.Umask(0o077)
	syscall.Umask(mask)
	return uint16(mask)
}()

func makePipe(path string) error { return syscall.Mkfifo(path, 0o600) }

// readBuffered reads what a stream already holds, and does not wait for more.
func readBuffered(source *os.File, into []byte) (n int) {
	control(source, func(fd int) { n, _ = syscall.Read(fd, into) })
	return n
}

// control lends a file's descriptor, unless the file is closed.
func control(file *os.File, use func(fd int)) {
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { use(int(fd)) })
	}
}

func supported() error { return nil }
