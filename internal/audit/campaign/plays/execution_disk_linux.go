package plays

import (
	"os"

	"golang.org/x/sys/unix"

	"github.com/writ/writ/internal/audit/campaign/lab"
)

// whileWritesFail lets a process write no byte of any file during some steps. Unlike a small disk, that takes no privilege.
func whileWritesFail(process *os.Process, steps func()) {
	var before unix.Rlimit
	lab.Check(unix.Prlimit(process.Pid, unix.RLIMIT_FSIZE, nil, &before))
	lab.Check(unix.Prlimit(process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Max: before.Max}, nil))
	steps()
	lab.Check(unix.Prlimit(process.Pid, unix.RLIMIT_FSIZE, &before, nil))
}
