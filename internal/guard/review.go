package guard

import (
	"errors"
	"slices"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/policy"
)

// A review is a call that policy has put to a person.
type review struct {
	call       Call
	assessment *Assessment
	binding    string
	mayWait    bool
}

// review finds the route for a call. Looking for a grant and using it up share
// one transaction, so of any number of racing calls one gets it.
func (g *Guard) review(ruling *Ruling, v review) error {
	rules := v.assessment.Rules
	if g.continues(v) {
		ruling.Route = Continued
		return g.record(ruling, rules)
	}
	// A diff can be slow to make, so that happens outside the transaction.
	sealed := g.Key.Seal([]byte(preview(v.assessment.scene, v.call.Action)))
	return g.Ledger.Write(func(tx *ledger.Tx) error {
		request, err := standing(tx, tx.Now, ruling)
		for ; request != nil && !backed(request, rules.Charter, tx.Now); request, err = standing(tx, tx.Now, ruling) {
			if err := request.Close(tx, unbacked); err != nil {
				return err
			}
		}
		if err != nil {
			return err
		}
		ruling.Route = route(request, ruling, v)
		if ruling.Route == Granted && v.call.OnlyAsks {
			ruling.Request, ruling.Note = request.ID, request.Note
			return nil
		}
		if ruling.Route == Granted && ruling.reservation != nil {
			if approvers, _ := request.Backing(rules.Charter, tx.Now); !charges(ruling.reservation, approvers) {
				return errOutdated
			}
		}
		isNew := request == nil
		if isNew {
			if request, err = newRequest(tx, ruling, v.binding); errors.Is(err, approval.ErrTooMany) {
				ruling.Route, ruling.Decision = "", policy.Refusal("queue-full", err)
				return ruling.write(tx, rules)
			} else if err != nil {
				return err
			}
		}
		ruling.Request, ruling.Note = request.ID, request.Note
		if err := ruling.write(tx, rules); err != nil {
			return err
		}
		switch {
		case ruling.Route == Granted:
			return errors.Join(request.Use(tx, ruling.Run, ruling.Call), ruling.spend(tx, rules))
		case ruling.Route == Rejected:
			return request.Tell(tx)
		case isNew:
			err = request.Ask(tx, sealed, rules.Approvals.Request)
		case request.Run != ruling.Run:
			request.Run = ruling.Run
			err = request.AskAgain(tx)
		}
		if err == nil && ruling.Route == Prompted {
			err = request.Prompt(tx, ruling.Call)
		}
		return err
	})
}

// continues reports whether a call makes the very changes that its parent was
// just permitted. Codex announces a patch in a here-document twice.
func (g *Guard) continues(v review) bool {
	if _, isPatch := v.call.Action.Op.(action.ChangeFiles); !isPatch || v.call.Parent == "" {
		return false
	}
	permitted, ok := g.inFlight.take(callKey(v.call.Run.ID, v.call.Parent))
	return ok && slices.Equal(permitted, footprint(v.assessment.analysis.Effects))
}

// standing returns the request that settles a call, or the open one about it, or nil.
func standing(db ledger.State, now time.Time, ruling *Ruling) (*approval.Request, error) {
	requests, err := approval.ForHash(db, ruling.ActionHash)
	for _, fits := range []func(*approval.Request) bool{
		func(r *approval.Request) bool { return r.State == approval.Rejected },
		func(r *approval.Request) bool { return r.Grants(ruling.Run) },
		func(r *approval.Request) bool { return r.State == approval.Open },
	} {
		for _, request := range requests {
			if request.Live(now) && fits(request) {
				return request, nil
			}
		}
	}
	return nil, err
}

func route(request *approval.Request, ruling *Ruling, v review) Route {
	switch {
	case request != nil && request.State == approval.Rejected:
		return Rejected
	case request != nil && request.Grants(ruling.Run):
		return Granted
	case v.mayWait:
		return Waiting
	// Without the call's id, nothing would show how the prompt ended.
	case v.call.CanPrompt && ruling.Call != "" && promptWillDo(ruling, v.assessment.Rules.Charter):
		return Prompted
	}
	return Queued
}

// promptWillDo is false where it matters who says yes, which an agent's prompt does not show.
func promptWillDo(ruling *Ruling, c *mandate.Charter) bool {
	return ruling.Risk != policy.High && ruling.Approvers == 0 && ruling.Draw == nil && !c.UsesMandates()
}

const unbacked = "no mandate covers its approval any longer"

// backed is false for a grant whose approvers have lost their mandates.
func backed(r *approval.Request, c *mandate.Charter, now time.Time) bool {
	_, enough := r.Backing(c, now)
	return enough || r.State == approval.Open || r.State == approval.Rejected
}

func newRequest(db ledger.State, ruling *Ruling, binding string) (*approval.Request, error) {
	id, err := approval.NewID(db)
	return &approval.Request{
		ID: id, ActionHash: ruling.ActionHash, Binding: binding, Policy: ruling.Policy,
		Run: ruling.Run, Dir: ruling.Dir, Summary: ruling.Summary, Question: ruling.Question, Decision: ruling.Decision,
	}, err
}
