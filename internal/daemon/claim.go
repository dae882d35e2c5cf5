package daemon

import (
	"context"
	"fmt"
	"net"
	"os"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"github.com/writ/writ/internal/host/home"
)

const (
	claimTimeout = 15 * time.Second
	claimRetry   = 5 * time.Millisecond
)

// claim returns the lock that makes this the one daemon, or nil if another is
// serving. One that holds the lock and is not serving is starting or ending.
func claim(ctx context.Context, dirs home.Dirs) (*flock.Flock, error) {
	if err := os.MkdirAll(dirs.State, 0o700); err != nil {
		return nil, err
	}
	// The folder's mode is what keeps other users from the sockets and the ledger.
	if err := os.Chmod(dirs.State, 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, claimTimeout)
	defer cancel()
	lock := flock.New(dirs.Lock())
	for {
		if won, err := lock.TryLock(); err != nil {
			return nil, err
		} else if won {
			// Only a daemon that stops answering needs this, so a full disk may lose it.
			_ = os.WriteFile(dirs.PID(), []byte(strconv.Itoa(os.Getpid())), 0o600)
			return lock, nil
		}
		if conn, err := dial(ctx, dirs.AgentSocket()); err == nil {
			return nil, conn.Close()
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("another process holds %s and does not answer", dirs.Lock())
		case <-time.After(claimRetry):
		}
	}
}

func dial(ctx context.Context, path string) (conn net.Conn, err error) {
	err = home.WithAddress(path, func(address string) (err error) {
		conn, err = new(net.Dialer).DialContext(ctx, "unix", address)
		return err
	})
	return conn, err
}
