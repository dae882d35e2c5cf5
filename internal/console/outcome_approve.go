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
	_, errand, err := v.aboutOutcome()
	if err != nil {
		return nil, err
	}
	page := approvalPage{Base: strings.TrimSpace(v.FormValue("base"))}
	if page.Outcome, err = outcome.Find(v.console.Guard.Ledger, errand.Workspace, errand.ID); err != nil {
		return nil, err
	}
	errand.ID = page.ID
	if err = v.hasVariablesFor(&errand); err == nil {
		page.Offer, err = v.console.Gate.Approve(v.Context(), gate.Approval{Errand: errand, Base: page.Base, Preview: true})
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

// hasVariablesFor gives an errand the variables that a basis fixes for its checks. No hash covers
// them, and with none, or with another project's, every check would run wrongly until the next approval.
func (v *visit) hasVariablesFor(errand *gate.Errand) error {
	opening := v.console.openingIn(errand.Workspace)
	if len(opening.Env) == 0 {
		return gate.Refusal("an approval fixes the variables that the checks get, and the console does not have yours for this workspace: run `writ console` again, in " + errand.Workspace)
	}
	errand.Env = opening.Env
	return nil
}

func (v *visit) approveOutcome(errand gate.Errand) (string, error) {
	approval := gate.Approval{Errand: errand, Base: v.PostFormValue("base"), Hash: v.PostFormValue("hash")}
	if len(approval.Hash) < 96 {
		return "", refusal("An approval must carry the whole hash that was shown.")
	} else if err := v.hasVariablesFor(&approval.Errand); err != nil {
		return "", err
	}
	offer, err := v.console.Gate.Approve(v.console.Life, approval)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Approved version %d of %s.", offer.Terms.Version, offer.ID), nil
}
