//go:build unix

package guard

import (
	"fmt"
	"os"
	"slices"
	"syscall"

	"github.com/writ/writ/internal/guard/box"
)

// A plainProcess runs outside any box, in a session of its own.
type plainProcess struct{ *os.Process }

func startPlainly(job box.Job, path string) (process, error) {
	files := slices.Concat(job.Stdio[:], job.Extra)
	if job.Program != nil {
		path, files = fmt.Sprint("/proc/self/fd/", len(files)), append(files, job.Program)
	}
	started, err := os.StartProcess(path, job.Argv, &os.ProcAttr{Dir: job.Dir, Env: job.Env, Files: files, Sys: &syscall.SysProcAttr{Setsid: true}})
	return plainProcess{started}, err
}

func (p plainProcess) Signal(signal os.Signal) error {
	number, _ := signal.(syscall.Signal)
	return syscall.Kill(-p.Pid, number)
}

func (p plainProcess) Wait() (box.Exit, error) {
	state, err := p.Process.Wait()
	if err != nil {
		return box.Exit{}, err
	}
	exit := box.Exit{Code: state.ExitCode()}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		exit.Signal = int(status.Signal())
	}
	return exit, nil
}

func (plainProcess) Hint(box.Exit, []byte) string { return "" }
