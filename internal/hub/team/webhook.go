package team

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/base64"
	"errors"
	"net/url"

	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/internal/hub/wire"
)

const (
	maxWebhookURL = 2000
	secretStart   = "whsec_" // as Standard Webhooks writes a secret
)

// A Webhook is what may be shown of one. The rest of its address may be a secret.
type Webhook struct {
	Host    string `json:"host"`
	Waiting int    `json:"waiting"`         // announcements that it has yet to take
	Fault   string `json:"fault,omitempty"` // why the last delivery failed
}

// SetWebhook replaces the tenant's webhook, and returns the new secret that signs for it, which is never shown again.
// With "" it removes the webhook, and what waits for it.
func (m Member) SetWebhook(ctx context.Context, address string) (secret string, err error) {
	return get(ctx, m, Admin, func(s *store.Scope) (string, error) {
		target := new(url.URL)
		if address != "" {
			if target, err = wire.ParseURL(address); err != nil {
				return "", invalid("%v", err)
			} else if len(address) > maxWebhookURL {
				return "", invalid("a webhook's address has at most %d characters", maxWebhookURL)
			}
		}
		err := m.hub.note(s, Event{What: "webhook", By: m.name(), Host: target.Host})
		if s.Do("DELETE FROM webhooks"); address == "" {
			s.Do("DELETE FROM announcements")
			return "", err
		}
		key := make([]byte, 32)
		rand.Read(key)
		s.Do("INSERT INTO webhooks (url, secret) VALUES (?, ?)", target.String(), key)
		s.Do("UPDATE announcements SET due = now(), attempts = 0")
		schedule(s)
		return secretStart + base64.StdEncoding.EncodeToString(key), err
	})
}

// Webhook returns nil if the tenant has none.
func (m Member) Webhook(ctx context.Context) (*Webhook, error) {
	return get(ctx, m, Admin, func(s *store.Scope) (*Webhook, error) {
		var w Webhook
		var address string
		err := s.Row("SELECT url, fault, (SELECT count(*) FROM announcements) FROM webhooks").Scan(&address, &w.Fault, &w.Waiting)
		if errors.Is(err, sql.ErrNoRows) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		target, err := wire.ParseURL(address)
		if err != nil {
			return nil, err
		}
		w.Host = target.Host
		return &w, nil
	})
}
