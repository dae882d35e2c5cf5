// Package fault keeps a panic in a goroutine from ending the daemon.
package fault

import (
	"errors"
	"log/slog"
	"runtime/debug"
)

// Catch returns work's error, or one for its panic. It logs where that came from, and not its value, which may quote a secret.
func Catch(work func() error) (err error) {
	defer func() {
		if recover() != nil {
			slog.Error("a call crashed", "stack", string(debug.Stack()))
			err = errors.New("the daemon met a fault, and wrote it to its log")
		}
	}()
	return work()
}
