package copilot

import (
	"encoding/binary"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

func inspect(pid int) (ancestor, error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return ancestor{}, err
	}
	// A count, the program's path and padding, the arguments, and then the environment.
	raw, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil {
		return ancestor{}, err
	} else if len(raw) < 4 {
		return ancestor{}, os.ErrProcessDone
	}
	_, rest, _ := strings.Cut(string(raw[4:]), "\x00")
	args := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	count := max(1, min(len(args), int(binary.NativeEndian.Uint32(raw))))
	return ancestor{args: args[:count], parent: int(info.Eproc.Ppid), terminal: info.Eproc.Tdev != -1}, nil
}
