package behavior

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// findShell finds Git's. The bash that comes with Windows would start another system.
func findShell() (string, error) {
	if git, err := exec.LookPath("git"); err == nil {
		if shell, err := exec.LookPath(filepath.Join(git, "..", "..", "bin", "bash.exe")); err == nil {
			return shell, nil
		}
	}
	return exec.LookPath("sh")
}

func makeLink(target, at string) error {
	err := os.Symlink(target, at)
	if errors.Is(err, windows.ERROR_PRIVILEGE_NOT_HELD) {
		return errors.Join(err, errors.New("turn on Developer Mode, which lets users make links"))
	}
	return err
}

// runGroup runs a command in a job of its own, which ends with it.
func runGroup(cmd *exec.Cmd) (int, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	defer windows.CloseHandle(job)           //nolint:errcheck // it is ours, and open
	defer windows.TerminateJobObject(job, 1) //nolint:errcheck // most often nothing is left
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	// This fails if the command has ended already.
	_ = cmd.Process.WithHandle(func(process uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	err = cmd.Wait()
	return cmd.ProcessState.ExitCode(), err
}
