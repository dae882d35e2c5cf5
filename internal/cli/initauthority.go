package cli

import (
	"context"
	"fmt"
	"maps"
	"os"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/verify/format"
)

// An authorityPlan is the commission that `writ init` would get.
type authorityPlan struct {
	*commissioning
	terms authority.Terms
	words string
}

// planAuthority returns nil if the commission in force will do. It starts no daemon for a user who has no ledger yet.
func (a *app) planAuthority(ctx context.Context, c *commissioning) (_ *authorityPlan, err error) {
	summary := authority.Summary{Custody: format.File}
	if _, err := os.Stat(a.dirs.State); err == nil {
		if summary, err = a.daemon().Authority(ctx); err != nil {
			return nil, err
		}
	}
	plan, current := &authorityPlan{commissioning: c}, summary.Commission
	if plan.terms, err = c.settle(summary.Custody); err != nil {
		return nil, err
	}
	c.Upgrade = true
	switch hold := summary.Hold; {
	case hold != nil && hold.Kind != authority.ChangedCode:
		return nil, daemon.Refusal(hold.Error())
	case current != nil && c.Tenant != "" && c.Tenant != current.Tenant:
		return nil, fmt.Errorf("this ledger is the tenant %s's, and that cannot change", current.Tenant)
	case current == nil || c.Custody != current.Custody:
		plan.words = fmt.Sprintf("make the keys that sign it: a new root, in %s custody", plan.terms.Custody)
	case !maps.Equal(current.Code, c.Identity.Code):
		plan.words = "accept these programs, which are not the ones that were commissioned"
	default:
		return nil, nil
	}
	return plan, nil
}

func (a *app) carryOutAuthority(ctx context.Context, plan *authorityPlan) (*commissioned, error) {
	if plan == nil {
		return nil, nil
	}
	done, err := a.commission(ctx, plan.commissioning, plan.terms)
	if err == nil && !a.json {
		a.out.commissioned(done)
	}
	return &done, err
}
