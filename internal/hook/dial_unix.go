//go:build unix

package hook

import (
	"errors"
	"os"
	"syscall"
	"time"

	"github.com/writ/writ/internal/host/home"
)

type socket struct{ *os.File }

// dial connects with bare system calls: package net would add a third to the
// time that the whole hook takes.
func dial(path string) (line, error) {
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, err
	}
	conn := socket{os.NewFile(uintptr(fd), "socket")}
	err = errors.Join(
		conn.limitSilence(patience),
		home.WithAddress(path, func(address string) error { return syscall.Connect(fd, &syscall.SockaddrUnix{Name: address}) }),
	)
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

func (s socket) limitSilence(limit time.Duration) error {
	fd, timeout := int(s.Fd()), syscall.NsecToTimeval(limit.Nanoseconds())
	return errors.Join(
		syscall.SetsockoptTimeval(fd, syscall.SOL_SOCKET, syscall.SO_RCVTIMEO, &timeout),
		syscall.SetsockoptTimeval(fd, syscall.SOL_SOCKET, syscall.SO_SNDTIMEO, &timeout),
	)
}

// hangUp ends a read that another goroutine is blocked in, as closing would not.
func (s socket) hangUp() {
	if raw, err := s.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _ = syscall.Shutdown(int(fd), syscall.SHUT_RDWR) })
	}
}

// detached keeps the agent's Ctrl-C and hang-up away from the daemon.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
