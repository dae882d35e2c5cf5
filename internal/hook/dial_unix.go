//go:build unix

package hook

import (
	"errors"
	"io"
	"os"
	"syscall"

	"github.com/writ/writ/internal/host/home"
)

// dial connects with bare system calls: package net would add a third to the
// time that the whole hook takes.
func dial(path string) (io.ReadWriteCloser, error) {
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, err
	}
	conn := os.NewFile(uintptr(fd), "socket")
	limit := syscall.NsecToTimeval(patience.Nanoseconds())
	err = errors.Join(
		syscall.SetsockoptTimeval(fd, syscall.SOL_SOCKET, syscall.SO_RCVTIMEO, &limit),
		syscall.SetsockoptTimeval(fd, syscall.SOL_SOCKET, syscall.SO_SNDTIMEO, &limit),
		home.WithAddress(path, func(address string) error { return syscall.Connect(fd, &syscall.SockaddrUnix{Name: address}) }),
	)
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

// detached keeps the agent's Ctrl-C and hang-up away from the daemon.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
