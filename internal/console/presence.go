package console

import (
	"sync"
	"time"

	"github.com/writ/writ/internal/config"
)

// pageGap is how long the console counts with no page open, as between one page and the next.
const pageGap = 3 * time.Second

// presence makes the console count as an operator watching while a page is open and was lately used.
// A forgotten tab keeps its stream, and would otherwise keep agents waiting.
type presence struct {
	mu      sync.Mutex
	streams int
	until   time.Time // when the last use is too long ago
	closed  time.Time // when there last was a page
	leave   func()    // nil unless it counts
	timer   *time.Timer
}

func (c *Console) stir() {
	idle := config.Default().Approvals.Idle
	if rules, err := c.Guard.Rules(""); err == nil {
		idle = rules.Approvals.Idle
	}
	c.Guard.Desk.Stir(c.Guard.Now())
	c.attend(func(p *presence) { p.until, p.closed = time.Now().Add(idle), time.Now() })
}

// stream counts an open page in, until done is called.
func (c *Console) stream() (done func()) {
	c.attend(func(p *presence) { p.streams++ })
	return func() { c.attend(func(p *presence) { p.streams, p.closed = p.streams-1, time.Now() }) }
}

func (c *Console) attend(change func(*presence)) {
	p := &c.presence
	p.mu.Lock()
	defer p.mu.Unlock()
	change(p)
	left := time.Until(p.until)
	if p.streams == 0 {
		left = min(left, time.Until(p.closed.Add(pageGap)))
	}
	if p.timer != nil {
		p.timer.Stop()
	}
	switch {
	case left > 0:
		if p.timer = time.AfterFunc(left, func() { c.attend(func(*presence) {}) }); p.leave == nil {
			p.leave = c.Guard.Desk.Arrive(c.Guard.Now())
		}
	case p.leave != nil:
		p.leave()
		p.leave = nil
	}
}
