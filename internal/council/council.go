// Package council answers a question so that no model checks its own claims.
//
// The stages of a sitting are a function of its matter and of the replies in
// the ledger. To resume one is to go through them again, and pay only for what is missing.
package council

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/evidence/keys"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/host/model"
)

// Budgets, in tokens. The default covers four seats and 32 claims about 50 kB of files.
const (
	DefaultBudget = 1_000_000
	MaxBudget     = 1_000_000_000
)

// A Council holds the sittings of one user. It is safe for concurrent use.
type Council struct {
	Ledger *ledger.Ledger
	Key    keys.Key
	// Life ends when the daemon does. A call lasts that long, and not only as
	// long as whoever asked: it is paid for, and its reply is worth keeping.
	Life context.Context

	meeting sync.Map // by id: a channel that is closed when that meeting ends
}

// A Motion puts a matter to the council, or takes one up again.
type Motion struct {
	Question string   `json:"question,omitempty"`
	Files    []File   `json:"files,omitempty"`
	Seats    []string `json:"seats,omitempty"` // by name; none for all
	Claims   []Given  `json:"claims,omitempty"`
	Sitting  string   `json:"sitting,omitempty"` // an id or its start; none for the latest
	Budget   int      `json:"budget,omitzero"`
	Fresh    bool     `json:"fresh,omitzero"` // leave an unfinished sitting on the same matter as it is
	Env      []string `json:"env,omitempty"`  // the operator's, with the seats' keys

	Configured []model.Seat `json:"-"`
	Progress   func(string) `json:"-"`
}

// Ask holds a sitting on the motion's question, or goes on with an unfinished one on the same.
func (c *Council) Ask(ctx context.Context, r Motion) (*sitting.Sitting, error) {
	m, err := newMatter(r)
	if err != nil {
		return nil, err
	}
	id, err := c.open(m, r)
	if err != nil {
		return nil, err
	}
	return c.hold(ctx, id, r)
}

// Compare checks claims twice. With none given, they are those of the motion's sitting.
func (c *Council) Compare(ctx context.Context, r Motion) (*sitting.Sitting, error) {
	if len(r.Claims) == 0 {
		earlier, err := find(c.Ledger, r.Sitting)
		if err != nil {
			return nil, err
		}
		r.Question, r.Files, r.Claims = earlier.matter.Question, earlier.matter.Files, contestable(earlier.result)
		if len(r.Claims) == 0 {
			return nil, fmt.Errorf("the sitting %s is unfinished, or has no claim that another maker could check", earlier.id)
		}
	}
	return c.Ask(ctx, r)
}

// Resume goes on with a sitting. One that is final is returned as it is.
func (c *Council) Resume(ctx context.Context, r Motion) (*sitting.Sitting, error) {
	s, err := find(c.Ledger, r.Sitting)
	if err != nil {
		return nil, err
	}
	return c.hold(ctx, s.id, r)
}

// Show returns a sitting as far as it has got, and asks no seat.
func (c *Council) Show(ctx context.Context, r Motion) (*sitting.Sitting, error) {
	s, err := find(c.Ledger, r.Sitting)
	if err != nil || s.result != nil {
		return s.result, err
	}
	m, err := c.convene(ctx, s, nil)
	if err != nil {
		return nil, err
	}
	m.sit()
	m.Status = c.present(s.id, s.status)
	return m.Sitting, m.fault
}

// present tells a sitting that is running from one whose daemon died.
func (c *Council) present(id string, stored sitting.Status) sitting.Status {
	if _, meeting := c.meeting.Load(id); meeting {
		return sitting.Running
	} else if stored == sitting.Running {
		return sitting.Interrupted
	}
	return stored
}

func (c *Council) hold(ctx context.Context, id string, r Motion) (*sitting.Sitting, error) {
	leave, err := c.enter(ctx, id, r.Progress)
	if err != nil {
		return nil, err
	}
	defer leave()
	s, err := find(c.Ledger, id)
	if err != nil || s.result != nil {
		return s.result, err
	}
	s.budget = cmp.Or(r.Budget, s.budget)
	m, err := c.convene(ctx, s, &r)
	if err != nil {
		return nil, err
	}
	if err := m.takeSeats(r.Configured); err != nil {
		return nil, err
	}
	m.sit()
	if m.fault != nil {
		return nil, fmt.Errorf("%w; once that is mended, `writ council resume %s` goes on", m.fault, id)
	}
	return m.Sitting, c.conclude(m.Sitting)
}

// enter waits until no other meeting of a sitting is under way, as one is while its last calls come in.
func (c *Council) enter(ctx context.Context, id string, progress func(string)) (leave func(), err error) {
	ended := make(chan struct{})
	for {
		other, taken := c.meeting.LoadOrStore(id, ended)
		if !taken {
			return func() { c.meeting.Delete(id); close(ended) }, nil
		}
		progress("waiting for the calls of " + id + " that are under way")
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// takeSeats finds the sitting's seats in the configuration. Without one that has
// served, the rest of the sitting would be failures, and what was paid for wasted.
func (m *meeting) takeSeats(configured []model.Seat) error {
	var lacking []error
	for _, seat := range m.Seats {
		i := slices.IndexFunc(configured, func(s model.Seat) bool { return s.Name == seat.Name && s.Maker == seat.Maker && s.Model == seat.Model })
		if i < 0 {
			lacking = append(lacking, fmt.Errorf("the seat %s is no longer configured as it was: put it back, or ask again with --fresh", seat.Name))
			continue
		}
		if err := model.Ready(configured[i], m.motion.Env); err != nil && m.minutes.served(seat.Name) {
			lacking = append(lacking, fmt.Errorf("seat %s: %w", seat.Name, err))
		}
		m.chairs[seat.Name] = chair{configured[i], make(chan struct{}, configured[i].AtOnce())}
	}
	return errors.Join(lacking...)
}
