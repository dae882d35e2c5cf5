package home

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
)

// ChannelVariable names, inside a box, the one socket that leads to the daemon.
const ChannelVariable = "WRIT_CHANNEL"

// maxAddress is the longest socket path that every system accepts.
const maxAddress = 103

// WithAddress calls use with an address for the socket at path. A path can be
// far longer than an address, so on Linux a long one goes by a descriptor.
func WithAddress(path string, use func(address string) error) error {
	if len(path) <= maxAddress {
		return use(path)
	}
	if runtime.GOOS != "linux" {
		return errors.New(path + " is too long for a socket: set WRIT_HOME to a shorter folder")
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer dir.Close()
	return use("/proc/self/fd/" + strconv.Itoa(int(dir.Fd())) + "/" + filepath.Base(path))
}
