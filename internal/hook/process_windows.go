package hook

import (
	"errors"
	"os"
	"syscall"
)

// Windows has no signal for a change of size.
const resizeSignal = syscall.Signal(-1)

var forwardedSignals = []os.Signal{syscall.SIGINT, syscall.SIGTERM}

func umask() uint16 { return 0 }

func inBackground() bool { return false }

func dieBy(signal int) (exit int) { return 128 + signal }

func knock(string) (line, error) { return nil, errors.ErrUnsupported }
