//go:build !darwin

package copilot

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/writ/writ/internal/agent/internal/objection"
)

func inspect(pid int) (process ancestor, err error) {
	folder := "/proc/" + strconv.Itoa(pid)
	stat, err := os.ReadFile(folder + "/stat")
	if err != nil {
		return process, err
	}
	var state string
	if _, err := fmt.Sscan(string(stat[strings.LastIndexByte(string(stat), ')')+1:]), &state, &process.parent); err != nil {
		return process, err
	}
	if process.args = objection.CommandLine(strconv.Itoa(pid)); process.args[0] == "" {
		return process, os.ErrProcessDone
	}
	input, _ := os.Readlink(folder + "/fd/0")
	process.terminal = strings.HasPrefix(input, "/dev/pts/") || strings.HasPrefix(input, "/dev/tty")
	return process, nil
}
