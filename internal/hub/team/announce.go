package team

import (
	"crypto/rand"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/verify/format"
)

// An Announcement is for a tenant's webhook. It holds only what the ledger does, and so no secret.
type Announcement struct {
	Event     string        `json:"event"` // "request" or "fork"
	Machine   format.Name   `json:"machine"`
	Owner     format.Person `json:"owner"`
	Request   string        `json:"request,omitempty"` // its key
	Agent     string        `json:"agent,omitempty"`
	Action    string        `json:"action,omitempty"`
	Risk      policy.Risk   `json:"risk,omitempty"`
	Approvers int           `json:"approvers,omitzero"`
}

// announce leaves word for the webhook, if there is one, in the transaction of what it tells. The scope must have the tenant's lock.
func announce(s *store.Scope, a Announcement) error {
	body, err := json.Marshal(a)
	s.Do("INSERT INTO announcements (id, body) SELECT ?, ? WHERE EXISTS (SELECT FROM webhooks)", rand.Text(), string(body))
	s.Do("UPDATE tenants SET announce_at = now() WHERE tenant = ? AND announce_at IS NULL AND EXISTS (SELECT FROM webhooks)", string(s.Tenant))
	return err
}
