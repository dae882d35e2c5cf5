package hook

import (
	"io"
	"net"
	"syscall"
	"time"
)

func dial(path string) (io.ReadWriteCloser, error) {
	conn, err := net.DialTimeout("unix", path, patience)
	if err != nil {
		return nil, err
	}
	return patientConn{conn}, conn.SetWriteDeadline(time.Now().Add(patience))
}

type patientConn struct{ net.Conn }

func (c patientConn) Read(p []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(patience)); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}

// detached keeps the agent's Ctrl-C and console away from the daemon.
func detached() *syscall.SysProcAttr {
	const detachedProcess = 0x8
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP | detachedProcess}
}
