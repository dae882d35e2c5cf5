// Package index keeps what the Activity page needs to be quick on a large ledger: which records
// make up each call, the words of each action, and counts by run and by hour.
//
// It is derived from the ledger when a page asks, in a file of its own, so no hook waits for it
// and losing it costs only time. It says where to look: the records themselves come from the ledger.
package index

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
)

// An Index is safe for concurrent use. It opens its file when it is first asked.
type Index struct {
	path   string
	ledger *ledger.Reader
	life   context.Context
	end    context.CancelFunc

	using sync.RWMutex // held for writing to open or close the file
	file  *file

	mu      sync.Mutex
	pass    *pass // nil unless it is catching up
	indexed uint64
	current bool // indexed was read from the file that is open
}

// A pass catches up with the ledger, in the background.
type pass struct {
	done chan struct{}
	err  error
}

// Behind is the error for an index that is still catching up.
type Behind struct{ Done, Of uint64 }

func (b Behind) Error() string {
	return fmt.Sprintf("%d of %d records are indexed: try again soon", b.Done, b.Of)
}

// New returns the index of a ledger, kept at path.
func New(path string, l *ledger.Reader) *Index {
	x := &Index{path: path, ledger: l}
	x.life, x.end = context.WithCancel(context.Background())
	return x
}

// Look calls look on an index that has every record so far. If that takes longer
// than patience it returns [Behind], and the work goes on. A damaged file is built again.
func (x *Index) Look(patience time.Duration, look func(View) error) error {
	err := x.try(patience, look)
	if isDamage(err) {
		if err = x.discard(); err == nil {
			err = x.try(patience, look)
		}
	}
	return err
}

func (x *Index) try(patience time.Duration, look func(View) error) error {
	size, err := ledger.Size(x.ledger)
	if err != nil {
		return err
	}
	for timeout := time.After(patience); ; {
		p, indexed := x.catchUp(size)
		if p == nil {
			break
		}
		select {
		case <-p.done:
			if p.err != nil {
				x.forget(p)
				return fmt.Errorf("index the ledger in %s: %w", x.path, p.err)
			}
		case <-timeout:
			return Behind{indexed, size}
		}
	}
	x.using.RLock()
	defer x.using.RUnlock()
	if x.file == nil {
		return Behind{0, size}
	}
	if archive, err := ledger.ArchiveOf(x.ledger); err != nil || archive.Records != x.file.archived {
		return cmp.Or(err, errAstray)
	}
	return look(View{x.file, x.ledger})
}

// catchUp returns the pass that is under way, or nil if size records are indexed.
func (x *Index) catchUp(size uint64) (*pass, uint64) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.current && x.indexed >= size {
		return nil, x.indexed
	}
	if x.pass == nil {
		p := &pass{done: make(chan struct{})}
		x.pass = p
		go func() {
			defer close(p.done)
			// One that failed stays until a page has heard why.
			if p.err = x.work(); p.err == nil {
				x.forget(p)
			}
		}()
	}
	return x.pass, x.indexed
}

func (x *Index) forget(p *pass) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.pass == p {
		x.pass = nil
	}
}

func (x *Index) work() (err error) {
	defer func() {
		if fault := recover(); fault != nil { // which would otherwise end the daemon, and every hook with it
			err = fmt.Errorf("it crashed, which is a fault in Writ: %v", fault)
		}
	}()
	for more := true; more && err == nil; {
		if err = x.open(); err == nil {
			more, err = x.step()
		}
	}
	return err
}

func (x *Index) open() (err error) {
	x.using.RLock()
	isOpen := x.file != nil
	x.using.RUnlock()
	if isOpen {
		return x.life.Err()
	}
	x.using.Lock()
	defer x.using.Unlock()
	if err = x.life.Err(); err == nil {
		x.file, err = openFile(x.path, x.ledger)
	}
	return err
}

func (x *Index) step() (more bool, err error) {
	x.using.RLock()
	defer x.using.RUnlock()
	if x.file == nil {
		return true, nil
	}
	size, more, err := x.file.extend(x.ledger)
	if err == nil {
		x.note(size)
	}
	return more, err
}

// note needs x.using.
func (x *Index) note(indexed uint64) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.indexed, x.current = indexed, x.file != nil
}

func (x *Index) discard() error {
	x.using.Lock()
	defer x.using.Unlock()
	x.release()
	return remove(x.path)
}

// Close stops the work, which the next daemon takes up where it was left.
func (x *Index) Close() {
	x.end()
	x.using.Lock()
	defer x.using.Unlock()
	x.release()
}

func (x *Index) release() {
	if x.file != nil {
		_ = x.file.Close()
	}
	x.file = nil
	x.note(0)
}
