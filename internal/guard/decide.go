package guard

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/guard/undo"
	"github.com/writ/writ/verify/format"
)

// maxRetries is how often a call is decided again because what it rested on changed meanwhile.
const maxRetries = 5

// A Call is a tool call that an agent is about to make.
type Call struct {
	Run         Run
	ID          string
	Parent      string // the call that this one is the second half of
	Action      action.Action
	Env         map[string]string
	CanPrompt   bool     // a person would see the agent's own prompt
	ReadOnly    bool     // the agent is in a mode that should change nothing
	ModeUnknown bool     // ReadOnly is only the safe guess
	OnlyAsks    bool     // it seeks a grant for later: nothing is let through, and no grant is used
	Argv        []string // set by `writ run`, whose command is only these words, quoted
}

// A Ruling is a decision that is in the ledger.
type Ruling struct {
	DecisionRecord
	Note string // the operator's, with a rejection

	// Ticket is set for a command that may run only through [Guard.Start].
	Ticket   string
	Commands []string // the simple commands in it, for the agent's own rules

	reservation *format.Reservation
}

// Permits reports whether the call may run now.
func (r Ruling) Permits() bool {
	return r.Unattended() || r.Route == Granted || r.Route == Continued
}

// Decide rules on a call, and records that first. If an operator is watching it
// waits for the answer, and calls waiting as it begins to.
func (g *Guard) Decide(ctx context.Context, call Call, waiting func()) (Ruling, error) {
	workspace, err := g.Begin(call.Run)
	if err != nil {
		return Ruling{}, err
	}
	proposal := Proposal{Action: call.Action, Workspace: workspace, Env: call.Env}
	began := time.Now()
	for retries := 0; ; {
		// An answer may be minutes in coming, so all is looked at again after it.
		var deadline time.Time
		ruling, err := g.steadily(call, func() (Ruling, error) {
			assessment := g.Assess(proposal)
			limits := assessment.Rules.Approvals
			deadline = began.Add(limits.Wait)
			return g.rule(call, proposal, &assessment, time.Now().Before(deadline) && g.Attended(limits.Idle))
		})
		if errors.Is(err, errOutdated) && retries < maxRetries {
			retries++
			_, _ = g.reloadCharter() // a fault meets the next try
			continue
		} else if err != nil || ruling.Route != Waiting {
			return ruling, err
		}
		waiting()
		if err := g.await(ctx, ruling, deadline); err != nil {
			return Ruling{}, err
		}
	}
}

// Attended reports whether an operator is watching, and has stirred within idle.
func (g *Guard) Attended(idle time.Duration) bool {
	watching, active := g.Desk.Presence()
	return watching && g.Now().Sub(active) < idle
}

// await returns when the request is no longer the open one that the ruling named,
// when nobody is left to answer it, or at the deadline.
func (g *Guard) await(ctx context.Context, ruling Ruling, deadline time.Time) error {
	timeout := time.NewTimer(time.Until(deadline))
	defer timeout.Stop()
	for {
		changed := g.Desk.Changed()
		request, err := approval.Get(g.Ledger, ruling.Request)
		if err != nil && !errors.Is(err, approval.ErrNotFound) {
			return err
		}
		watching, _ := g.Desk.Presence()
		if request == nil || request.State != approval.Open || request.ActionHash != ruling.ActionHash || !watching {
			return ctx.Err()
		}
		select {
		case <-changed:
		case <-timeout.C:
			return ctx.Err()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (g *Guard) rule(call Call, p Proposal, a *Assessment, mayWait bool) (Ruling, error) {
	record, bound, err := g.draft(call, p, a)
	if err != nil {
		return Ruling{}, err
	}
	ruling := Ruling{DecisionRecord: record}
	write := func() error { return g.record(&ruling, a.Rules) }
	if ruling.Verdict == policy.Review {
		defer g.Desk.Announce()
		write = func() error {
			return g.review(&ruling, review{call: call, assessment: a, binding: bound, mayWait: mayWait})
		}
	}
	switch {
	case call.OnlyAsks && ruling.Verdict != policy.Review:
	case ruling.Draw != nil && ruling.Verdict != policy.Deny && !call.OnlyAsks:
		err = g.draw(&ruling, a.Rules, write)
	default:
		err = write()
	}
	if err != nil || call.OnlyAsks || !ruling.Permits() && ruling.Route != Prompted {
		return ruling, err
	}
	g.noteHooked(call, ruling, a)
	if ruling.Route == Continued {
		g.inFlight.put(callKey(call.Run.ID, call.ID), nil) // a second half has no second half
	} else if ruling.Permits() && !OnlyReads(ruling.Effects) {
		g.inFlight.put(callKey(call.Run.ID, call.ID), footprint(a.analysis.Effects))
	}
	if g.takesEdge(call, a) {
		ruling.Ticket, ruling.Commands = g.issue(call, ruling, a), a.analysis.Commands
	}
	return ruling, g.saveEdited(call, ruling, a)
}

// saveEdited takes the snapshot of what a file tool is about to change.
func (g *Guard) saveEdited(call Call, ruling Ruling, a *Assessment) error {
	if a.Shell {
		return nil
	}
	var paths, temp []string
	for _, e := range a.analysis.Effects {
		if (e.Kind == action.Write || e.Kind == action.Delete) && e.Zone == action.Workspace {
			paths = append(paths, e.Target)
		} else if e.Kind == action.Write && e.Zone == action.Temp && !e.Has(action.Credentials) {
			temp = append(temp, e.Target)
		}
	}
	if temp != nil {
		g.writingTemp.put(callKey(call.Run.ID, call.ID), temp)
	}
	if paths == nil {
		return nil
	}
	_, err := g.Journal.Before(undo.Subject{Run: call.Run.ID, Call: call.ID, Workspace: a.Workspace, Summary: ruling.Tool + " " + ruling.Summary}, paths)
	return err
}

// draft returns the record of an assessment, and the digest of its binding.
func (g *Guard) draft(call Call, p Proposal, a *Assessment) (DecisionRecord, string, error) {
	b, err := bind(g.Key, p, a)
	if err != nil {
		a.refuse("unreadable-action", err)
	}
	bound, err := b.digest(g.Key)
	summary := summarize(p.Action, a.analysis.Contents, func(content string) string { return g.Key.Digest("writ/content", []byte(content)) })
	if a.Effects == nil {
		a.secrets = redact.Find(maxText, summary)
	}
	record := DecisionRecord{
		Run: call.Run.ID, Call: call.ID, Parent: call.Parent, Dir: p.Dir,
		Summary: a.secrets.Hide(summary, maxText), Question: a.Question, Decision: a.Decision, Mandate: a.mandate,
	}
	if a.Rules.Policy != nil {
		record.Policy = a.Rules.Digest
	}
	record.ActionHash = actionHash(g.Key, bound, record.Policy)
	if !OnlyReads(a.Effects) {
		record.Input = b.Input
		for _, file := range b.Files {
			record.Files = append(record.Files, BoundFile{a.secrets.Hide(file.Path, maxText), file.Content})
		}
	}
	return record, bound, err
}

func (g *Guard) record(r *Ruling, rules Rules) error {
	return g.Ledger.Write(func(tx *ledger.Tx) error {
		if err := r.write(tx, rules); err != nil {
			return err
		}
		return r.spend(tx, rules)
	})
}

// spend makes a reservation final, as its action is let through.
func (r *Ruling) spend(tx *ledger.Tx, rules Rules) error {
	if r.Reserved == "" || !r.Permits() {
		return nil
	}
	return mandate.Settle(tx, machineOf(rules.Charter), r.Reserved, true)
}

func (r *Ruling) write(tx *ledger.Tx, rules Rules) error {
	if rules.Policy != nil {
		if err := r.checkGrounds(tx, rules.Charter); err != nil {
			return err
		}
		if err := notePolicy(tx, r.Workspace, rules); err != nil {
			return err
		}
	}
	return tx.Record(r.DecisionRecord, r.Unattended() && OnlyReads(r.Effects))
}

// Refuse records the denial of a payload that could not be read as a call at all.
func (g *Guard) Refuse(agent string, cause error) (Ruling, error) {
	a := Unreadable(agent, cause)
	ruling := Ruling{DecisionRecord: DecisionRecord{Question: a.Question, Decision: a.Decision}}
	return ruling, g.record(&ruling, Rules{})
}

// OnlyReads reports whether the effects leave everything as it was.
func OnlyReads(effects []action.Effect) bool {
	return !slices.ContainsFunc(effects, func(e action.Effect) bool { return e.Kind != action.Read && !e.Has(action.Reader) })
}

// footprint is what a set of effects touches, and how.
func footprint(effects []action.Effect) []string {
	touched := make([]string, len(effects))
	for i, e := range effects {
		touched[i] = string(e.Kind) + " " + e.Target
	}
	return touched
}
