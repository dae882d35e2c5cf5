package hook

import (
	"errors"
	"io"
	"os"
	"time"

	"github.com/writ/writ/internal/host/home"
)

// A line is a connection to the daemon.
type line interface {
	io.ReadWriteCloser
	// limitSilence sets how long a read or a write may wait. Zero is for ever.
	limitSilence(limit time.Duration) error
}

var errSocketRefused = errors.New("a sandbox or a file mode refuses the connection to the daemon")

// connect opens the agent's channel, and starts the daemon if none is serving.
func connect(program string) (line, error) {
	if channel := os.Getenv(home.ChannelVariable); channel != "" {
		return dial(channel)
	}
	dirs, err := home.Find()
	if err != nil {
		return nil, err
	}
	conn, err := dial(dirs.AgentSocket())
	if err == nil {
		return conn, nil
	}
	// A daemon started from here would be shut in the same sandbox.
	if errors.Is(err, os.ErrPermission) {
		return nil, errSocketRefused
	}
	if err := StartDaemon(program, dirs); err != nil {
		return nil, err
	}
	if conn, err = dial(dirs.AgentSocket()); err != nil {
		return nil, lostError{err}
	}
	return conn, nil
}
