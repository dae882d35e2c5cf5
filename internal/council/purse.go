package council

import (
	"cmp"
	"sync"
)

const (
	bytesPerToken = 3    // fewer than in most prose and code, so an estimate errs high
	usualReply    = 1000 // tokens
	anySeat       = ""   // stands in for one that has not replied yet
)

// A purse holds a sitting to its budget. Each call reserves its likely cost first,
// or many calls at once would each find the budget unspent.
type purse struct {
	mu              sync.Mutex
	settled         *sync.Cond
	left, reserved  int
	largestOverhead map[string]int // by seat: the most that a call has cost beyond its prompt
}

func newPurse(budget int, earlier minutes) *purse {
	p := &purse{left: budget, largestOverhead: map[string]int{}}
	for _, reply := range earlier {
		p.spend(reply.Seat, reply.Tokens(), reply.OutputTokens)
	}
	p.settled = sync.NewCond(&p.mu)
	return p
}

// reserve waits until a call fits. It reports false if none under way could make room for it.
func (p *purse) reserve(seat string, promptTokens int) (settle func(spent int), ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	likely := func() int {
		return promptTokens + max(usualReply, cmp.Or(p.largestOverhead[seat], p.largestOverhead[anySeat]))
	}
	for p.reserved+likely() > p.left {
		if p.reserved == 0 {
			return nil, false
		}
		p.settled.Wait()
	}
	held := likely()
	p.reserved += held
	return func(spent int) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.reserved -= held
		p.spend(seat, spent, spent-promptTokens)
		p.settled.Broadcast()
	}, true
}

func (p *purse) spend(seat string, tokens, overhead int) {
	p.left -= tokens
	for _, name := range []string{seat, anySeat} {
		p.largestOverhead[name] = max(p.largestOverhead[name], overhead)
	}
}
