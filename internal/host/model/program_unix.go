//go:build unix

package model

import (
	"os/exec"
	"syscall"
)

// cancelWithChildren ends the whole process group, since what is on the PATH is often only a launcher.
func cancelWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
