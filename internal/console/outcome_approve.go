package console

import (
	"fmt"
	"strings"

	"github.com/writ/writ/internal/gate"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/narrate"
)

type approvalPage struct {
	shownOutcome // as it is before the approval
	Offer        gate.Offer
	Base         string // as the operator typed it
	Refused      string // why there is no offer
}

func (p approvalPage) Offered() []narrate.Entry { return narrate.Plan(p.Offer.Plan) }
func (p approvalPage) Terms() []narrate.Entry   { return narrate.Offer(p.Offer) }

// approvalPage is apart from the outcome's, which is live: what is being read here must hold still.
func (v *visit) approvalPage() (any, error) {
	_, request, err := v.aboutOutcome()
	if err != nil {
		return nil, err
	}
	page := approvalPage{Base: strings.TrimSpace(v.FormValue("base"))}
	if page.Outcome, err = outcome.Find(v.console.Guard.Ledger, request.Workspace, request.ID); err != nil {
		return nil, err
	}
	request.ID = page.ID
	if err = v.hasVariablesFor(&request); err == nil {
		page.Offer, err = v.console.Gate.Approve(v.Context(), gate.Approval{Request: request, Base: page.Base, Preview: true})
	}
	if err != nil {
		page.Refused = sentence(err)
	}
	return page, nil
}

// OfferedChange is from the offer itself, as a draft may have been replaced since the outcome was read.
func (p approvalPage) OfferedChange() (string, error) {
	if p.Offer.Outcome.Basis == nil {
		return "", nil
	}
	return narrate.PlanChange(p.Offer.Outcome.Basis.Plan, p.Offer.Plan)
}

// hasVariablesFor gives a request the variables that a basis fixes for its checks. No hash covers
// them, and with none, or with another project's, every check would run wrongly until the next approval.
func (v *visit) hasVariablesFor(request *gate.Request) error {
	opening := v.console.openingIn(request.Workspace)
	if len(opening.Env) == 0 {
		return gate.Refusal("an approval fixes the variables that the checks get, and the console does not have yours for this workspace: run `writ console` again, in " + request.Workspace)
	}
	request.Env = opening.Env
	return nil
}

func (v *visit) approveOutcome(request gate.Request) (string, error) {
	approval := gate.Approval{Request: request, Base: v.PostFormValue("base"), Hash: v.PostFormValue("hash")}
	if len(approval.Hash) < 96 {
		return "", refusal("An approval must carry the whole hash that was shown.")
	} else if err := v.hasVariablesFor(&approval.Request); err != nil {
		return "", err
	}
	offer, err := v.console.Gate.Approve(v.console.Life, approval)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Approved version %d of %s.", offer.Terms.Version, offer.ID), nil
}
