package team

import (
	"cmp"
	"context"
	"time"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/verify/format"
)

// ReplicaLease is how long a replica counts as serving after it last said so.
const ReplicaLease = 10 * time.Second

// Attend says that this process serves. A command never does, so it cannot take the lead from the replicas.
func (h *Hub) Attend(ctx context.Context) error {
	return h.DB.In(ctx, "", func(s *store.Scope) error {
		s.Do("INSERT INTO hub_replicas VALUES (?, ?, ?, now()) ON CONFLICT (id) DO UPDATE SET seen = now()", h.id, h.build(), h.started)
		return s.Exec("DELETE FROM hub_replicas WHERE seen < now() - interval '1 day'")
	})
}

// Depart ends the lease at once.
func (h *Hub) Depart(ctx context.Context) error {
	_, err := h.DB.Exec(ctx, "DELETE FROM hub_replicas WHERE id = $1", h.id)
	return err
}

func (h *Hub) build() string { return string(format.Encode(h.Host.Identity.Code)) }

// leads reports whether, of the replicas that serve, the last to start has this build. So the lead returns when an upgrade is given up.
func (h *Hub) leads(db ledger.State) (leads bool, err error) {
	err = db.Row("SELECT coalesce((SELECT build = ? FROM hub_replicas WHERE seen > now() - ?::interval ORDER BY started DESC, id LIMIT 1), true)",
		h.build(), ReplicaLease).Scan(&leads)
	return leads, err
}

// Ready returns why this process cannot do all that a hub does, if it cannot.
func (h *Hub) Ready(ctx context.Context) error {
	if err := h.DB.Check(ctx); err != nil {
		return err
	}
	return h.DB.In(ctx, "", func(s *store.Scope) error {
		if leads, err := h.leads(s); err != nil || !leads {
			return cmp.Or(err, authority.ErrReplaced)
		}
		return nil
	})
}
