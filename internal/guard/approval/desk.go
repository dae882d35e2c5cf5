package approval

import (
	"sync"
	"time"
)

// A Desk knows whether an operator is at hand, and wakes those who wait on one.
// Its zero value is ready to use.
type Desk struct {
	mu       sync.Mutex
	watchers int
	active   time.Time
	changed  chan struct{}
}

// Changed returns a channel that closes when a request or a watcher next
// changes. Take it before looking, or a change can slip by.
func (d *Desk) Changed() <-chan struct{} {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.changed == nil {
		d.changed = make(chan struct{})
	}
	return d.changed
}

// Announce wakes everyone who waits for a change.
func (d *Desk) Announce() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.changed != nil {
		close(d.changed)
		d.changed = nil
	}
}

// Arrive counts a watcher in, until it calls leave.
func (d *Desk) Arrive(now time.Time) (leave func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.watchers++
	d.active = now
	return func() {
		d.mu.Lock()
		d.watchers--
		d.mu.Unlock()
		d.Announce()
	}
}

// Stir notes a sign of life from the operator.
func (d *Desk) Stir(now time.Time) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.active = now
}

// Presence reports whether anyone is watching, and the last sign of life.
func (d *Desk) Presence() (watching bool, active time.Time) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.watchers > 0, d.active
}
