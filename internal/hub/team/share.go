package team

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/internal/narrate"
	"github.com/writ/writ/verify/format"
)

// maxRequest keeps one machine from making the team's queue slow. One with more effects than that stays on its machine.
const maxRequest = 256 << 10

// Share replaces the machine's part of the team's queue. A request that stays as it was keeps its votes.
func (m Machine) Share(ctx context.Context, queue wire.Queue) error {
	if len(queue.Cards) > wire.MaxCards || queue.Digest != "" && new(format.Hash).UnmarshalText([]byte(queue.Digest)) != nil {
		return invalid("that is not a queue of at most %d requests", wire.MaxCards)
	}
	return m.as(ctx, func(s *store.Scope, t *standing) error {
		if queue.Replaces != nil && *queue.Replaces != t.queue {
			return nil
		}
		s.Do("SELECT FROM tenants WHERE tenant = ? FOR NO KEY UPDATE", string(s.Tenant))
		known, err := ledger.Objects[wire.Card](s, "SELECT json_build_object('id', id, 'asked', asked, 'action_hash', action_hash)::text FROM requests WHERE machine = ?", string(t.id))
		if err != nil {
			return err
		}
		fresh := map[format.Name]wire.Card{}
		for _, card := range queue.Cards {
			fresh[card.ID] = card
		}
		for _, old := range known {
			if card := fresh[old.ID]; card.Asked == old.Asked && card.ActionHash == old.ActionHash {
				delete(fresh, old.ID)
			} else {
				s.Do("DELETE FROM requests WHERE machine = ? AND id = ?", string(t.id), string(old.ID))
			}
		}
		s.Open(t.id)
		for _, card := range queue.Cards {
			if _, isFresh := fresh[card.ID]; isFresh && err == nil {
				delete(fresh, card.ID)
				err = addRequest(s, t, card)
			}
		}
		s.Do("UPDATE machines SET queue = ? WHERE id = ?", queue.Digest, string(t.id))
		return err
	})
}

// addRequest takes the action from the machine's ledger, so that approvers see what a verifier will.
func addRequest(s *store.Scope, t *standing, card wire.Card) error {
	var body []byte
	var decision guard.DecisionRecord
	err := s.Row("SELECT body FROM records WHERE idx = ? AND type = 'decision'", int64(card.Asked-1)).Scan(&body)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	if json.Unmarshal(body, &decision) != nil || card.ID == "" || decision.Request != string(card.ID) || card.ActionHash == "" || len(card.Preview) > 2*wire.MaxPreview {
		return invalid("the request %s is not in the machine's ledger", card.ID)
	}
	r := Request{Machine: t.id, MachineName: t.name, Owner: t.owner, Cut: card.Cut}
	r.Gets, r.Request = card.Gets, approval.Request{
		ID: string(card.ID), ActionHash: string(card.ActionHash), Asked: card.Asked, State: approval.Open, Created: time.Now(), Expires: card.Expires,
		Run: decision.Run, Dir: decision.Dir, Summary: decision.Summary, Question: decision.Question, Decision: decision.Decision,
	}
	// Only a change of policy gives a request another hash, and with it other reasons.
	if decision.ActionHash != r.ActionHash {
		r.Decision = card.Decision
	}
	outside := func(reason policy.Reason) bool {
		return slices.ContainsFunc(reason.Effects, func(i int) bool { return i < 0 || i >= len(r.Effects) })
	}
	if body, err = json.Marshal(r); err != nil || slices.ContainsFunc(r.Reasons, outside) {
		return invalid("the request %s does not have its shape", card.ID)
	} else if len(body) > maxRequest {
		return nil
	}
	s.Do("INSERT INTO requests VALUES (?, ?, ?, ?, clock_timestamp(), ?, ?, ?)", string(t.id), r.ID, r.Asked, r.ActionHash, r.Expires, string(body), append([]byte{}, card.Preview...))
	return announce(s, Announcement{
		Event: "request", Machine: t.id, Owner: t.owner, Request: r.Key(), Agent: r.Agent, Risk: r.Risk, Approvers: r.Approvers, Action: narrate.Action(r.Tool, r.Summary, r.Question),
	})
}
