package sandbox

import (
	"sync"

	"github.com/gofrs/flock"
)

// A Latch keeps paths leading where they lead. While it is held, a Linux box
// that obeys it waits before it makes, moves or removes a symbolic link, or
// moves a folder. So the host can check a path and then use it.
type Latch struct {
	mu      sync.Mutex
	file    *flock.Flock
	holders int
}

// NewLatch returns the latch at path, which no box may be able to open.
func NewLatch(path string) *Latch { return &Latch{file: flock.New(path)} }

// Hold holds the latch until release is first called.
func (l *Latch) Hold() (release func(), err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.file.RLock(); err != nil {
		return nil, err
	}
	l.holders++
	return sync.OnceFunc(func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.holders--; l.holders == 0 {
			_ = l.file.Unlock() // it also closes the file, which ends the lock
		}
	}), nil
}
