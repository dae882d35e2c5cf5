// Package gate admits work as done, or refuses to.
//
// An operator's approval fixes a basis. [Gate.Check] then observes one exact tree
// and holds it to that basis through four gates, taking no fact from the agent.
// A clear result is only evidence: [Gate.Complete] is the operator's decision.
package gate

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/follow"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/action"
)

// A Gate serves every workspace of one user. It is safe for concurrent use.
type Gate struct {
	Guard    *guard.Guard
	Instance *authority.Instance
	// Makers says, by an agent's name, who trained its model.
	Makers map[string]string
	// Life ends when the daemon does.
	Life context.Context

	desks      sync.Map // by workspace
	governing  sync.Map // by workspace: the outcome, or nil; the guard asks at each write
	saving     sync.Mutex
	publishing sync.Mutex
	turns      sync.Map // by run
	follower   follow.Follower
	seatEnv    atomic.Pointer[[]string]
	lastUse    atomic.Int64
	lastSweep  time.Time // only Tidy uses it
}

// An Errand says who asks, and about which outcome.
type Errand struct {
	Workspace string `json:"workspace"`
	ID        string `json:"id,omitempty"` // or else the current outcome

	// These come only from an operator.
	Operator bool     `json:"-"`
	Env      []string `json:"env,omitempty"`

	Progress func(string) `json:"-"`

	// These come only from the console.
	Device     string        `json:"-"`
	Seen       *Seen         `json:"-"`
	Remembered bool          `json:"-"` // the variables are from earlier, so they replace no seat's key
	Patience   time.Duration `json:"-"` // how long to wait for the workspace's turn; zero for as long as it takes
}

// Seen is the outcome as it was shown to the operator, whose decision is about no other. Only a completion is bound to the tree.
type Seen struct {
	Version     int
	Basis, Tree string
}

// SeenOf returns what binds a decision to the outcome as it now is.
func SeenOf(o *outcome.Outcome) Seen {
	seen := Seen{Version: o.Version}
	if o.Basis != nil {
		seen.Basis = o.Basis.ID
	}
	if o.Round != nil && o.Round.Report != nil {
		seen.Tree = o.Round.Tree
	}
	return seen
}

const errNotSeen = Refusal("the plan or its approval has changed since it was shown: read it again")

func (s *Seen) hasTermsOf(o *outcome.Outcome) bool {
	now := SeenOf(o)
	return s == nil || s.Version == now.Version && s.Basis == now.Basis
}

// Asker gives a channel the errand within a larger one, to say who made it.
func (r *Errand) Asker() *Errand { return r }

func (r Errand) by() string {
	if r.Operator {
		return outcome.ByOperator
	}
	return outcome.ByAgent
}

func (r Errand) say(form string, args ...any) {
	if r.Progress != nil {
		r.Progress(fmt.Sprintf(form, args...))
	}
}

// A Refusal is the gate saying no, as against failing.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func refuse(form string, args ...any) error { return Refusal(fmt.Sprintf(form, args...)) }

// atDesk runs work in the workspace's turn.
func atDesk[T any](ctx context.Context, g *Gate, r Errand, work func(*desk) (T, error)) (result T, err error) {
	if r.Workspace == "" {
		return result, errors.New("there is no workspace here: go to a git repository")
	}
	d := g.deskOf(r.Workspace)
	if len(d.turn) > 0 {
		r.say("waiting for the gate that is running here")
	}
	var tooLong <-chan time.Time
	if r.Patience > 0 {
		tooLong = time.After(r.Patience)
	}
	select {
	case d.turn <- struct{}{}:
	case <-tooLong:
		return result, refuse("a gate is running in this workspace: try again when it has ended")
	case <-ctx.Done():
		return result, ctx.Err()
	}
	defer func() {
		g.lastUse.Store(g.Guard.Now().Unix())
		<-d.turn
	}()
	if hold := g.Instance.Hold(); hold != nil {
		return result, hold
	}
	return work(d)
}

// onOpen runs work on the errand's outcome, which must be open, in the workspace's turn.
func onOpen[T any](ctx context.Context, g *Gate, r Errand, work func(*desk, *outcome.Outcome) (T, error)) (T, error) {
	return atDesk(ctx, g, r, func(d *desk) (result T, err error) {
		o, err := outcome.Find(g.Guard.Ledger, r.Workspace, r.ID)
		switch {
		case err != nil:
			return result, err
		case !o.Open():
			return result, refuse("the outcome %s is %s: `writ outcome new` starts another", o.ID, o.State)
		case !r.Seen.hasTermsOf(o):
			return result, errNotSeen
		}
		o.Device = r.Device
		return work(d, o)
	})
}

// write is the gate's way to the ledger.
func (g *Gate) write(workspace string, change func(*ledger.Tx) error) error {
	g.saving.Lock()
	defer g.saving.Unlock()
	defer g.governing.Delete(workspace)
	return g.Guard.Ledger.Write(change)
}

func (g *Gate) save(o *outcome.Outcome, facts ...ledger.Fact) error {
	return g.write(o.Workspace, func(tx *ledger.Tx) error { return o.Save(tx, facts...) })
}

// Governing returns the outcome whose basis bounds work in a workspace, or nil. The caller must not change it.
func (g *Gate) Governing(workspace string) (*outcome.Outcome, error) {
	if known, ok := g.governing.Load(workspace); ok {
		return known.(*outcome.Outcome), nil
	}
	g.saving.Lock()
	defer g.saving.Unlock()
	o, err := outcome.Governing(g.Guard.Ledger, workspace)
	if err == nil {
		g.governing.Store(workspace, o)
	}
	return o, err
}

// Scope returns what work in a workspace may change, or nil if no outcome bounds it.
func (g *Gate) Scope(workspace string) (*action.Scope, error) {
	return outcome.ScopeOf(g.Governing(workspace))
}

// Replayed returns how far the ledger's replay has got, and has it go on. Asking keeps it in memory.
func (g *Gate) Replayed() follow.Tally {
	g.lastUse.Store(g.Guard.Now().Unix())
	return g.follower.Glance(g.Life, g.Guard.Ledger.Reader)
}
