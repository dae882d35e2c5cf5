package hook

import (
	"net"
	"syscall"
	"time"
)

type socket struct {
	net.Conn
	limit time.Duration
}

func dial(path string) (line, error) {
	conn, err := net.DialTimeout("unix", path, patience)
	if err != nil {
		return nil, err
	}
	return &socket{conn, patience}, conn.SetWriteDeadline(time.Now().Add(patience))
}

func (s *socket) Read(p []byte) (int, error) {
	if s.limit > 0 {
		if err := s.SetReadDeadline(time.Now().Add(s.limit)); err != nil {
			return 0, err
		}
	}
	return s.Conn.Read(p)
}

func (s *socket) limitSilence(limit time.Duration) error {
	s.limit = limit
	return s.SetDeadline(time.Time{})
}

func (s *socket) hangUp() { _ = s.Close() }

// detached keeps the agent's Ctrl-C and console away from the daemon.
func detached() *syscall.SysProcAttr {
	const detachedProcess = 0x8
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP | detachedProcess}
}
