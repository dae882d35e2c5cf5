//go:build unix

package hook

import (
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

const resizeSignal = syscall.SIGWINCH

var forwardedSignals = []os.Signal{
	syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2, resizeSignal,
}

func umask() uint16 {
	mask := syscall.Umask(0o077)
	syscall.Umask(mask)
	return uint16(mask)
}

// inBackground reports whether another job has the terminal.
func inBackground() bool {
	foreground, err := unix.IoctlGetInt(syscall.Stdin, unix.TIOCGPGRP)
	return err == nil && foreground != syscall.Getpgrp()
}

// dieBy ends this process by a signal. It becomes a shell to do so, since Go
// ignores some signals and answers others with a dump of its stacks.
func dieBy(signal int) (exit int) {
	exit = 128 + signal
	script := "ulimit -c 0; kill -" + strconv.Itoa(signal) + " $$; exit " + strconv.Itoa(exit)
	_ = syscall.Exec("/bin/sh", []string{"sh", "-c", script}, nil)
	return exit
}
