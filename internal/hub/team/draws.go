package team

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/verify/format"
)

// MaxHeld keeps one machine from using up the reservations that a tenant can have in flight.
const MaxHeld = 250

// Reserve runs the detector on the tenant's own ledger, and signs a reservation that it lets through.
func (m Machine) Reserve(ctx context.Context, r format.Reservation) ([]byte, error) {
	var denial *mandate.Refusal
	err := m.as(ctx, func(s *store.Scope, _ *standing) error {
		if r.Machine != string(m.Machine) || format.Decode(format.Encode(r), new(format.Reservation)) != nil {
			return invalid("that is not a reservation of this machine's")
		}
		return m.hub.write(s, func(tx *ledger.Tx, c *mandate.Charter) (err error) {
			var held int
			if err := s.Row("SELECT count(*) FROM reservations WHERE machine = ?", r.Machine).Scan(&held); err != nil {
				return err
			} else if held >= MaxHeld {
				return &mandate.Refusal{Rule: mandate.NotReserved, Why: fmt.Sprintf("this machine holds %d reservations, which is the limit: use or reject some of its grants", held)}
			}
			denial, err = mandate.Reserve(tx, c, r)
			return err
		})
	})
	if err != nil {
		return nil, err
	} else if denial != nil {
		return nil, denial
	}
	return m.hub.Host.Sign(m.Tenant, format.ReservationLabel, r), nil
}

// Adopt puts a statement in force for the whole tenant. Its signatures are its authority, so any machine may bring one, but for the first registry.
func (m Machine) Adopt(ctx context.Context, file []byte) error {
	return m.as(ctx, func(s *store.Scope, _ *standing) error { return m.hub.adopt(s, file, false) })
}

// Adopt puts a statement in force for the whole tenant.
func (m Member) Adopt(ctx context.Context, file []byte) error {
	return m.as(ctx, Admin, func(s *store.Scope) error { return m.hub.adopt(s, file, true) })
}

func (h *Hub) adopt(s *store.Scope, file []byte, mayFound bool) error {
	statement, err := mandate.Parse(file)
	if err != nil {
		return invalid("%v", err)
	}
	return h.write(s, func(tx *ledger.Tx, c *mandate.Charter) error {
		if c.Registry == nil && !mayFound {
			return refuse(http.StatusForbidden, "only an admin can adopt a tenant's first registry, in the hub's console or with `writ hub adopt`")
		}
		return mandate.Adopt(tx, c, statement)
	})
}

// Survey says where the tenant's resources, mandates and conflicts stand.
func (m Machine) Survey(ctx context.Context) (survey mandate.Survey, err error) {
	err = m.as(ctx, func(s *store.Scope, _ *standing) (err error) {
		survey, err = m.hub.survey(s)
		return err
	})
	return survey, err
}

// Survey says where the tenant's resources, mandates and conflicts stand.
func (m Member) Survey(ctx context.Context) (mandate.Survey, error) {
	return get(ctx, m, Viewer, m.hub.survey)
}

func (h *Hub) survey(s *store.Scope) (mandate.Survey, error) {
	c, err := h.charter(s)
	if err != nil {
		return mandate.Survey{}, err
	}
	return c.Survey(s, time.Now())
}
