package team

import (
	"crypto/rand"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/internal/words"
	"github.com/writ/writ/verify/format"
)

// MaxWaiting is the most announcements that wait for one webhook. Past it the oldest are dropped.
const MaxWaiting = 1000

const (
	maxLabel  = 64
	maxAction = 500
)

// An Announcement is for a tenant's webhook. It holds only what the ledger does, and so no secret.
type Announcement struct {
	Event     string        `json:"event"` // "request", "fork" or "leave"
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
	a.Agent, a.Risk, a.Action = words.Shorten(a.Agent, maxLabel), policy.Risk(words.Shorten(string(a.Risk), maxLabel)), words.Shorten(a.Action, maxAction)
	body, err := json.Marshal(a)
	s.Do("INSERT INTO announcements (id, event, body) SELECT ?, ?, ? WHERE EXISTS (SELECT FROM webhooks)", rand.Text(), a.Event, string(body))
	// No flood of requests pushes out a fork or a leave.
	s.Do("DELETE FROM announcements WHERE id IN (SELECT id FROM announcements ORDER BY event = 'request', made DESC OFFSET ?)", MaxWaiting)
	schedule(s)
	return err
}

// schedule says when the tenant's webhook is next due, which is never before the others that are due now. The scope must have the tenant's lock.
func schedule(s *store.Scope) {
	s.Do(`UPDATE tenants SET announce_at = next FROM (SELECT min(greatest(due, now())) AS next FROM announcements) a
		WHERE tenant = ? AND announce_at IS DISTINCT FROM next`, string(s.Tenant))
}
