package guard

import (
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/policy"
)

// A ticket carries a ruling from the hook to the edge. It is good once. It lives
// in memory, so a restart can lose one and never bring one back.
type ticket struct {
	call     Call // without its action, of which the edge brings the command
	ruling   Ruling
	proposal Proposal
	command  string // a digest, since the command may be huge and a prompt may stay open for hours
	expires  time.Time
}

// Errors for a command that comes to the edge and may not run.
var (
	ErrNoTicket = errors.New("this command has already run, has expired, or was never decided: make the call again")
	ErrChanged  = errors.New("the command, its folder, a file that it names or the policy changed after it was decided: make the call again")
)

// takesEdge reports whether Writ, and not the agent, starts a command that may run.
func (g *Guard) takesEdge(call Call, a *Assessment) bool {
	switch {
	case call.Argv != nil:
		return true
	case a.Verdict == policy.Allow:
		return a.Boxed && a.Rules.boxesAll()
	case a.Boxed:
		return true
	}
	// With no box to hold it back, the agent's own read-only mode must.
	return a.Shell && !call.ReadOnly && g.hasBox()
}

func (g *Guard) issue(call Call, ruling Ruling, a *Assessment) string {
	lifetime := a.Rules.Approvals.Grant
	if ruling.Route == Prompted {
		lifetime = a.Rules.Approvals.Request
	}
	id := strings.ToLower(rand.Text()[:16])
	t := &ticket{call: call, ruling: ruling, expires: g.Now().Add(lifetime)}
	t.proposal = Proposal{Action: call.Action, Workspace: a.Workspace, Env: call.Env, inputDigest: a.inputDigest}
	t.call.Action, t.proposal.Input = action.Action{}, nil
	if shell, ok := call.Action.Op.(action.Shell); ok && call.Argv == nil {
		t.command, t.proposal.Op = g.Key.Digest("writ/command", []byte(shell.Command)), nil
	}
	g.tickets.put(id, t)
	g.lastTicket.put(callKey(call.Run.ID, call.ID), id)
	return id
}

// Void takes back a ticket that the agent will not be given.
func (g *Guard) Void(id string) { g.tickets.take(id) }

// redeem uses up a ticket, and decides its action again as things now stand.
func (g *Guard) redeem(id, command, dir string) (*ticket, *Assessment, error) {
	t, ok := g.tickets.take(id)
	if !ok || g.Now().After(t.expires) || t.ruling.Draw != nil && !t.ruling.reservedAt(g.Now()) {
		return nil, nil, ErrNoTicket
	}
	if last, _ := g.lastTicket.get(callKey(t.call.Run.ID, t.call.ID)); last != id && t.ruling.Route == Prompted {
		return nil, nil, ErrNoTicket
	}
	if t.call.Argv == nil {
		if g.Key.Digest("writ/command", []byte(command)) != t.command {
			return nil, nil, ErrChanged
		}
		t.proposal.Op = action.Shell{Command: command}
	}
	if dir != t.proposal.Dir && action.OnDisk(dir) != action.OnDisk(t.proposal.Dir) {
		t.proposal.Dir = dir
	}
	a := g.assessByPolicy(t.proposal)
	record, _, err := g.draft(t.call, t.proposal, &a)
	switch {
	case err != nil:
		return nil, nil, err
	case record.ActionHash == t.ruling.ActionHash && record.Verdict == t.ruling.Verdict && record.Boxed == t.ruling.Boxed &&
		OnlyReads(record.Effects) == OnlyReads(t.ruling.Effects):
		return t, &a, nil
	case !a.Unattended() || a.Draw != nil:
		return nil, nil, ErrChanged
	}
	// An earlier call of the same turn changed something, but nobody need be asked.
	if g.authorize(&a); !a.Unattended() {
		return nil, nil, ErrChanged
	}
	record.Mandate = a.mandate
	t.ruling = Ruling{DecisionRecord: record}
	return t, &a, g.record(&t.ruling, a.Rules)
}

func pick(effects []action.Effect, positions []int) []action.Effect {
	picked := make([]action.Effect, len(positions))
	for i, position := range positions {
		picked[i] = effects[position]
	}
	return picked
}
