//go:build unix

package lure

import (
	"os/exec"
	"syscall"
)

// startGroup returns the way to end a program with all that it has started, even once it has itself exited.
func startGroup(cmd *exec.Cmd) (end func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }, cmd.Start()
}
