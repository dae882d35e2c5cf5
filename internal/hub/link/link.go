// Package link is a machine's side of its hub. It forwards the ledger, and brings back statements and votes.
// No verdict waits for it, but that on an action which draws on a shared resource.
package link

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/verify/format"
)

// How long a machine lets pass between calls.
const (
	whileAsking  = time.Second // a request of its own is open
	whileGrowing = 2 * time.Second
	whileIdle    = 15 * time.Second
	longestRetry = 30 * time.Second

	callLimit = time.Minute
)

// A Link is safe for concurrent use.
type Link struct {
	Guard    *guard.Guard
	Instance *authority.Instance

	syncing sync.Mutex // also held to join and to leave

	mu      sync.Mutex
	session *session
	status  Status
}

// A session is what is known of the hub since the machine joined it, or the daemon started.
type session struct {
	*wire.Client
	join *mandate.JoinRecord

	turn      chan struct{} // held while forwarding
	position  *wire.Synced  // nil until the hub has said
	statement format.Hash   // the last that was adopted, or passed over as old
}

// Status is how a machine stands with its hub.
type Status struct {
	format.Enrolment
	URL       string      `json:"url"`
	Key       format.Hash `json:"key"`
	Records   uint64      `json:"records"`
	Forwarded uint64      `json:"forwarded"`
	Witnessed format.Time `json:"witnessed,omitzero"`
	Reached   time.Time   `json:"reached,omitzero"`
	Fault     string      `json:"fault,omitempty"` // why the last exchange failed
}

// Status returns nil if the machine has joined no hub.
func (l *Link) Status() (*Status, error) {
	c, err := l.Guard.Charter()
	if err != nil || c.Hub == nil {
		return nil, err
	}
	l.mu.Lock()
	status := l.status
	l.mu.Unlock()
	status.Enrolment, status.URL, status.Key = c.Hub.Enrolment, c.Hub.URL, c.Hub.Key.ID()
	status.Records, err = ledger.Size(l.Guard.Ledger)
	return &status, err
}

func (l *Link) note(change func(*Status)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change(&l.status)
}

// Run keeps in step with the hub, whenever there is one, until ctx ends.
func (l *Link) Run(ctx context.Context) {
	var last time.Time
	var retry time.Duration
	for tick := time.Tick(whileAsking / 2); ctx.Err() == nil; {
		if gap, joined := l.pace(); joined && time.Since(last) >= max(gap, retry) {
			err := l.Sync(ctx)
			if err != nil && retry == 0 && ctx.Err() == nil {
				slog.Warn("cannot sync with the hub", "why", err)
			}
			// Spread out, so that a hub which comes back is not met by every machine at once.
			if last, retry = time.Now(), min(2*retry+rand.N(time.Second)+1, longestRetry); err == nil {
				retry = 0
			}
		}
		select {
		case <-tick:
		case <-ctx.Done():
		}
	}
	grace, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_, _ = l.Outstanding(grace) // the next daemon sends what this does not
}

func (l *Link) pace() (gap time.Duration, joined bool) {
	if c, err := l.Guard.Charter(); err != nil || c.Hub == nil {
		return 0, false
	}
	var asking bool
	var size uint64
	_ = l.Guard.Ledger.Row("SELECT EXISTS (SELECT 1 FROM requests WHERE body ->> 'state' = 'open'), (SELECT max(idx) + 1 FROM records)").Scan(&asking, &size)
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case asking:
		return whileAsking, true
	case size != l.status.Forwarded:
		return whileGrowing, true
	}
	return whileIdle, true
}

// ErrNoHub is the error for asking a machine that has joined none.
var ErrNoHub error = &mandate.Refusal{Why: "this machine has joined no hub: `writ join URL` does that"}

func (l *Link) current() (*session, error) {
	c, err := l.Guard.Charter()
	if err != nil {
		return nil, err
	} else if c.Hub == nil {
		return nil, ErrNoHub
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.session == nil || l.session.join != c.Hub {
		client, err := l.dial(c.Hub)
		if err != nil {
			return nil, errors.Join(errors.New("this machine's credential for its hub cannot be read: run `writ leave`, and join again"), err)
		}
		l.session, l.status = &session{Client: client, join: c.Hub, turn: make(chan struct{}, 1)}, Status{}
		if len(c.Adopted) > 0 {
			l.session.statement = c.Adopted[len(c.Adopted)-1].ID
		}
	}
	return l.session, nil
}
