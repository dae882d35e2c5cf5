//go:build unix

package behavior

import (
	"os"
	"os/exec"
	"syscall"
)

// findShell does not go by PATH, which may lead through the workspace.
func findShell() (string, error) {
	for _, shell := range []string{"/bin/bash", "/usr/bin/bash", "/usr/local/bin/bash"} {
		if _, err := exec.LookPath(shell); err == nil {
			return shell, nil
		}
	}
	return exec.LookPath("/bin/sh")
}

func makeLink(target, at string) error { return os.Symlink(target, at) }

// runGroup runs a command in a process group of its own, which ends with it.
func runGroup(cmd *exec.Cmd) (int, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	err := cmd.Wait()
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // most often nothing is left
	if cmd.ProcessState != nil {
		if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
			return 128 + int(status.Signal()), err
		}
	}
	return cmd.ProcessState.ExitCode(), err
}
