package model

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

// cancelWithChildren ends the whole process tree, since what is on the PATH is often only a launcher.
func cancelWithChildren(cmd *exec.Cmd) {
	cmd.Cancel = func() error {
		taskkill := filepath.Join(os.Getenv("SystemRoot"), "System32", "taskkill.exe")
		if exec.Command(taskkill, "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() == nil {
			return nil
		}
		return cmd.Process.Kill()
	}
}
