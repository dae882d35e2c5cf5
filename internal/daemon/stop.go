package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/gofrs/flock"
)

// stopGrace is how long a daemon has to answer, and then to end, before it is killed.
const stopGrace = 3 * time.Second

// Stop ends the daemon and waits for it. It reports whether one was running.
// One that does not answer is killed, which loses no record.
func (c Client) Stop(ctx context.Context) (bool, error) {
	pid, _ := os.ReadFile(c.Dirs.PID())
	if c.gone(ctx, pid, 0) {
		return false, nil
	}
	asking, cancel := context.WithTimeout(ctx, stopGrace)
	defer cancel()
	wait := stopGrace
	if response, err := c.post(asking, "stop", none{}); err == nil {
		_ = response.Body.Close()
		wait += ioTimeout
	}
	if c.gone(ctx, pid, wait) {
		return true, nil
	}
	id, err := strconv.Atoi(string(pid))
	if err != nil || id <= 1 {
		return false, fmt.Errorf("the process that holds %s does not answer: end it by hand", c.Dirs.Lock())
	}
	process, err := os.FindProcess(id)
	if err == nil {
		err = process.Kill()
	}
	if err == nil && !c.gone(ctx, pid, stopGrace) {
		err = errors.New("it still holds " + c.Dirs.Lock())
	}
	if err != nil {
		return false, fmt.Errorf("kill the daemon: %w", err)
	}
	return true, nil
}

// gone reports whether, within wait, the lock is free or a hook has started a successor.
func (c Client) gone(ctx context.Context, pid []byte, wait time.Duration) bool {
	for deadline := time.Now().Add(wait); ; time.Sleep(claimRetry) {
		lock := flock.New(c.Dirs.Lock(), flock.SetFlag(os.O_RDONLY))
		if free, err := lock.TryLock(); free || errors.Is(err, os.ErrNotExist) {
			_ = lock.Close()
			return true
		}
		if now, _ := os.ReadFile(c.Dirs.PID()); string(now) != string(pid) {
			return true
		}
		if ctx.Err() != nil || !time.Now().Before(deadline) {
			return false
		}
	}
}
