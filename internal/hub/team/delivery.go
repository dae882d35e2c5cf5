package team

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/verify/format"
)

const (
	// DeliveryLease is how long a replica has for one try, before another may make it.
	DeliveryLease = 30 * time.Second

	longestPause = 10 * time.Minute
	giveUpAfter  = 24 * time.Hour
)

// A Delivery is one try at getting an announcement to its webhook.
type Delivery struct {
	Announcement
	Tenant format.Name
	ID     string // the same on every try
	Made   time.Time
	URL    string
	Secret []byte

	attempts int
}

// NextDelivery takes one that is due, from the tenant that has waited longest, or returns nil. No lock is held while it is tried.
func (h *Hub) NextDelivery(ctx context.Context) (*Delivery, error) {
	d := new(Delivery)
	err := h.DB.QueryRow(ctx, "SELECT tenant FROM tenants WHERE announce_at <= now() ORDER BY announce_at LIMIT 1").Scan(&d.Tenant)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	err = h.reschedule(ctx, d.Tenant, func(s *store.Scope) error {
		var body []byte
		err := s.Row(`UPDATE announcements SET attempts = attempts + 1, due = now() + ?::interval FROM webhooks
			WHERE id = (SELECT id FROM announcements WHERE due <= now() ORDER BY due, made LIMIT 1)
			RETURNING id, made, attempts, body, url, secret`, DeliveryLease).Scan(&d.ID, &d.Made, &d.attempts, &body, &d.URL, &d.Secret)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		}
		return errors.Join(err, json.Unmarshal(body, &d.Announcement))
	})
	if err != nil || d.ID == "" {
		return nil, err
	}
	return d, nil
}

// FinishDelivery notes how a try went, with "" for well. It reports whether there will be another.
func (h *Hub) FinishDelivery(ctx context.Context, d *Delivery, fault string) (again bool, err error) {
	again = fault != "" && time.Since(d.Made) < giveUpAfter
	return again, h.reschedule(ctx, d.Tenant, func(s *store.Scope) error {
		s.Do("UPDATE webhooks SET fault = ? WHERE secret = ? AND fault != ?", fault, d.Secret, fault)
		if !again {
			return s.Exec("DELETE FROM announcements WHERE id = ?", d.ID)
		}
		return s.Exec("UPDATE announcements SET due = now() + ?::interval WHERE id = ?", min(time.Second<<min(d.attempts-1, 20), longestPause), d.ID)
	})
}

func (h *Hub) reschedule(ctx context.Context, tenant format.Name, change func(*store.Scope) error) error {
	return h.DB.In(ctx, tenant, func(s *store.Scope) error {
		s.Do("SELECT FROM tenants WHERE tenant = ? FOR NO KEY UPDATE", string(tenant))
		defer schedule(s)
		return change(s)
	})
}
