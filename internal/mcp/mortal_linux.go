package mcp

import "syscall"

// mortal ends a server with a proxy that is killed, as the client meant to kill the server.
func mortal() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
