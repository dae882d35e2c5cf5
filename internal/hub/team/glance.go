package team

import (
	"context"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/hub/store"
)

// A Glance is what every page of the console says.
type Glance struct {
	Role    Role
	Forks   int    // machines that are flagged
	Records uint64 // in the tenant's own ledger
}

// Glance refuses a stranger as [Member.Role] does.
func (m Member) Glance(ctx context.Context) (g Glance, err error) {
	err = m.hub.DB.In(ctx, m.Tenant, func(s *store.Scope) (err error) {
		if g.Role, err = m.role(s); err != nil {
			return err
		} else if g.Records, err = ledger.Size(s); err != nil {
			return err
		}
		return s.Row("SELECT count(*) FROM machines WHERE state = ?", Forked).Scan(&g.Forks)
	})
	return g, err
}
