package guard

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/pin"
	"github.com/writ/writ/internal/guard/policy"
)

// ProxyAgent is the agent of a call that comes through the MCP proxy.
const ProxyAgent = "mcp"

// ToolHeld is the rule that refuses a call to a tool which is not listed as it was pinned.
const ToolHeld = "tool-held"

// A ProxiedCall is a call to a tool, as the proxy sees it.
type ProxiedCall struct {
	Run       Run
	ID        string
	Server    pin.Server
	Tool      pin.Tool // with no definition if the server does not list it
	Arguments []byte
}

// DecideProxied is [Guard.Decide] for the proxy. It reports hooked, and records
// nothing, for a call that an agent's hook has just let through: one call is decided once.
func (g *Guard) DecideProxied(ctx context.Context, c ProxiedCall, waiting func()) (ruling Ruling, hooked bool, err error) {
	workspace, err := g.Begin(c.Run)
	if err != nil {
		return ruling, false, err
	}
	var stands, trusted bool
	if err := g.Ledger.View(func(tx *ledger.Tx) (err error) {
		stands, trusted, err = pin.Stands(tx, c.Server, c.Tool)
		return err
	}); err != nil {
		return ruling, false, err
	}
	charter, err := g.Charter()
	if err != nil {
		return ruling, false, err
	}
	trusted = trusted && charter.Policy == nil // a local trust would loosen the team's rules
	call := Call{Run: c.Run, ID: c.ID, Action: action.Action{
		Agent: ProxyAgent, Tool: c.Server.Name + "/" + c.Tool.Name, Dir: c.Run.Origin, Input: c.Arguments, Through: c.Server.Origin + c.Tool.Digest(),
		Op: action.CallMCP{Server: c.Server.Name, Tool: c.Tool.Name, OnlyReads: trusted && c.Tool.ReadOnly},
	}}
	proposal := Proposal{Action: call.Action, Workspace: workspace}
	if !stands {
		why := fmt.Errorf("this tool is new, or not as its server first defined it, and is held until the user runs `writ mcp accept %s`", c.Server.Name)
		if c.Tool.Definition == "" {
			why = errors.New("the server does not list this tool, and the user can see what Writ knows of that server with `writ mcp list`")
		}
		a := g.Assess(proposal)
		a.refuse(ToolHeld, why)
		ruling, err = g.rule(call, proposal, &a, false)
		return ruling, false, err
	}
	if g.takeHooked(proposal, c.Tool.Name) {
		return ruling, true, nil
	}
	ruling, err = g.Decide(ctx, call, waiting)
	return ruling, false, err
}

// A hookedCall is an MCP call that an agent's hook let through, or put to the agent's own prompt.
type hookedCall struct {
	run, call string
	tool      string // the agent's own name for it, which ends in the server's
	input     string
	expires   time.Time
	ruling    Ruling
}

// settles reports whether the hook has asked all that the proxy would. The agent has
// its own name for the server, so a rule or a draw by the proxy's name may not have been heard.
func (h hookedCall) settles(a *Assessment, now time.Time) bool {
	if a.Draw != nil && (h.ruling.Draw == nil || !h.ruling.Draw.Equal(*a.Draw) || !h.ruling.reservedAt(now)) {
		return false
	}
	// To decide a draw again would count it twice.
	heard := func(r policy.Reason) bool {
		return a.Draw != nil && slices.ContainsFunc(h.ruling.Reasons, func(own policy.Reason) bool { return own.Rule == r.Rule })
	}
	return now.Before(h.expires) && (a.Unattended() || !slices.ContainsFunc(a.Reasons, func(r policy.Reason) bool { return r.Rule != "call-tool" && !heard(r) }))
}

const maxHooked = 100

func (g *Guard) noteHooked(call Call, ruling Ruling, a *Assessment) {
	if op, ok := call.Action.Op.(action.CallMCP); ok && call.Action.Agent != ProxyAgent {
		note := hookedCall{call.Run.ID, call.ID, op.Server + "/" + op.Tool, a.inputDigest, g.Now().Add(a.Rules.Approvals.Grant), ruling}
		g.hooked.update(a.Workspace, func(all []hookedCall) []hookedCall { return append(all[max(len(all)-maxHooked, 0):], note) })
	}
}

// dropHooked forgets a run's call that has ended or, with no call, all of the run's.
func (g *Guard) dropHooked(run, call string) {
	if workspace, ok := g.workspaces.get(run); ok {
		g.hooked.update(workspace, func(all []hookedCall) []hookedCall {
			return slices.DeleteFunc(all, func(h hookedCall) bool { return h.run == run && (call == "" || h.call == call) })
		})
	}
}

// takeHooked uses up the hook's ruling on the same tool and arguments.
func (g *Guard) takeHooked(p Proposal, tool string) (taken bool) {
	if all, _ := g.hooked.get(p.Workspace); len(all) == 0 {
		return false
	}
	a := g.assessByPolicy(p)
	input := digestInput(g.Key, p.Input)
	g.hooked.update(p.Workspace, func(all []hookedCall) []hookedCall {
		i := slices.IndexFunc(all, func(h hookedCall) bool {
			return h.input == input && strings.HasSuffix(action.BareWords(h.tool), " "+action.BareWords(tool)) && h.settles(&a, g.Now())
		})
		if taken = i >= 0; taken {
			return slices.Delete(all, i, i+1)
		}
		return all
	})
	return taken
}
