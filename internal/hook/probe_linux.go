package hook

import "syscall"

// mayWrite tries to make a file with no name in the working folder, which leaves nothing behind.
func mayWrite() bool {
	const unnamed = 0o20000000 | syscall.O_DIRECTORY // O_TMPFILE
	fd, err := syscall.Open(".", unnamed|syscall.O_WRONLY|syscall.O_CLOEXEC, 0o600)
	return err == nil && syscall.Close(fd) == nil
}
