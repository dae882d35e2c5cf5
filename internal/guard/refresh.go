package guard

import (
	"errors"
	"slices"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/policy"
)

// Refresh closes and releases what has expired, and decides open requests afresh where the
// policy has changed. Safety never waits for it: a grant is checked when used.
func (g *Guard) Refresh() error { return errors.Join(g.refreshRequests(), g.release()) }

func (g *Guard) refreshRequests() error {
	requests, err := approval.All(g.Ledger)
	charter, charterErr := g.Charter()
	if err := errors.Join(err, charterErr); err != nil {
		return err
	}
	current := map[string]Rules{}
	for _, request := range requests {
		if _, loaded := current[request.Workspace]; !loaded {
			// While a policy is broken nothing runs, and its requests can wait for the fix.
			current[request.Workspace], _ = g.Rules(request.Workspace)
		}
	}
	outdated := func(r *approval.Request) bool {
		rules := current[r.Workspace]
		return rules.Policy != nil && rules.Digest != r.Policy
	}
	now := g.Now()
	if !slices.ContainsFunc(requests, func(r *approval.Request) bool { return !r.Live(now) || outdated(r) || !backed(r, charter, now) }) {
		return nil
	}
	defer g.Desk.Announce()
	return g.underCharter(func(tx *ledger.Tx, charter *mandate.Charter) error {
		latest, err := approval.All(tx)
		for _, request := range latest {
			// One made since the rules were read may know a newer policy than they do.
			seen := slices.ContainsFunc(requests, func(r *approval.Request) bool { return r.ActionHash == request.ActionHash })
			switch {
			case !request.Live(tx.Now):
				err = errors.Join(err, request.Close(tx, "expired"))
			case !backed(request, charter, tx.Now):
				err = errors.Join(err, request.Close(tx, unbacked))
			case seen && outdated(request):
				err = errors.Join(err, g.reconsider(tx, request, current[request.Workspace]))
			}
		}
		return err
	})
}

func (g *Guard) reconsider(tx *ledger.Tx, request *approval.Request, rules Rules) error {
	if err := notePolicy(tx, request.Workspace, rules); err != nil {
		return err
	}
	decision := rules.Decide(request.Question)
	switch {
	case decision.Verdict == policy.Allow:
		return request.Close(tx, "now allowed")
	case decision.Verdict == policy.Deny:
		return request.Close(tx, "now denied")
	case request.State != approval.Open && request.State != approval.Rejected:
		return request.Close(tx, "the policy changed")
	}
	request.Decision, request.Policy, request.Yeses = decision, rules.Digest, nil
	request.ActionHash = actionHash(g.Key, request.Binding, rules.Digest)
	others, err := approval.ForHash(tx, request.ActionHash)
	if err != nil || len(others) > 0 {
		return errors.Join(err, request.Close(tx, "asked again under the new policy"))
	}
	return request.AskAgain(tx)
}
