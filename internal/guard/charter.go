package guard

import (
	"errors"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/policy"
)

// errOutdated is the error for recording a ruling whose grounds changed while it was made. It is then made again.
var errOutdated = errors.New("a mandate, the registry or a grant has just changed: make the call again")

// Charter returns the statements in force. It reads them once: only this process adopts more.
func (a *Assessor) Charter() (*mandate.Charter, error) {
	if c := a.charter.Load(); c != nil {
		return c, nil
	}
	return a.reloadCharter()
}

func (a *Assessor) reloadCharter() (c *mandate.Charter, err error) {
	a.reloading.Lock()
	defer a.reloading.Unlock()
	if c = a.charter.Load(); c == nil {
		c = new(mandate.Charter)
	}
	if a.State != nil {
		if c, err = c.Latest(a.State); err != nil {
			return nil, err
		}
	}
	a.charter.Store(c)
	return c, nil
}

// underCharter is a write that sees the statements in force at that very moment.
func (g *Guard) underCharter(change func(*ledger.Tx, *mandate.Charter) error) error {
	known, err := g.Charter()
	if err != nil {
		return err
	}
	return g.Ledger.Write(func(tx *ledger.Tx) error {
		c, err := known.Latest(tx)
		if err != nil {
			return err
		}
		return change(tx, c)
	})
}

// amend changes the charter, between draws.
func (g *Guard) amend(change func(*ledger.Tx, *mandate.Charter) error) error {
	g.drawing.Lock()
	err := g.underCharter(change)
	_, reloadErr := g.reloadCharter()
	g.drawing.Unlock()
	if err != nil || reloadErr != nil {
		return errors.Join(err, reloadErr)
	}
	return g.Refresh()
}

// Adopt puts a statement in force on this machine.
func (g *Guard) Adopt(s *mandate.Signed) error {
	return g.amend(func(tx *ledger.Tx, c *mandate.Charter) error { return mandate.Adopt(tx, c, s) })
}

// Join takes a hub's word from here on.
func (g *Guard) Join(join mandate.JoinRecord) error {
	return g.amend(func(tx *ledger.Tx, c *mandate.Charter) error { return mandate.Join(tx, c, join) })
}

// Leave ends a team's rules on this machine, and with them every request and grant.
func (g *Guard) Leave() error {
	defer g.Desk.Announce()
	return g.amend(func(tx *ledger.Tx, c *mandate.Charter) error {
		held, err := mandate.InFlight(tx, machineOf(c))
		for _, reservation := range held {
			err = errors.Join(err, mandate.Settle(tx, reservation.Machine, reservation.ID, false))
		}
		return errors.Join(err, approval.CloseAll(tx, "the machine left its team"), mandate.Leave(tx, c))
	})
}

// authorize denies an action that policy would let by, if the tenant uses mandates and the agent has none for it.
func (a *Assessor) authorize(r *Assessment) {
	if r.Verdict == policy.Deny || len(r.Effects) == 0 {
		return
	}
	if covering, err := r.Rules.Charter.Require(r.Question, a.Now(), mandate.AgentHolders(r.Agent)...); err != nil {
		r.Decision = policy.Refusal(mandate.NoMandate, err)
	} else if covering != nil {
		r.mandate = covering[0]
	}
}

// MayDraw reports whether a command at the top of a workspace may draw on a shared resource. One that cannot be read may.
func (a *Assessor) MayDraw(workspace, command string) bool {
	c, err := a.Charter()
	if err != nil || c.Registry == nil || len(c.Registry.Actions) == 0 {
		return err != nil
	}
	proposed := action.Action{Dir: workspace, Op: action.Shell{Command: command}}
	result := a.assessByPolicy(Proposal{Action: proposed, Workspace: workspace})
	draw, err := c.ReadDraw(proposed, result.analysis)
	return draw != nil || err != nil || !result.Judged()
}

// checkGrounds makes sure, as a ruling is recorded, that a replay would find what it rests on still in force.
func (r *Ruling) checkGrounds(tx *ledger.Tx, c *mandate.Charter) error {
	latest, err := c.IsLatest(tx)
	if err == nil && (!latest || r.Mandate != "" && c.Lapse(r.Mandate, tx.Now) != "" || r.Draw != nil && r.Permits() && !r.reservedAt(tx.Now)) {
		return errOutdated
	}
	return err
}
