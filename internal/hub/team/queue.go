package team

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/verify/format"
)

const (
	maxListed = 1000
	maxNote   = 4 << 10

	// Requests over the usual size share a budget in the list, so that they neither swell it nor hide the rest.
	usualRequest = 8 << 10
	largeListed  = 8 << 20
)

// A Request is one machine's, with the votes so far.
type Request struct {
	guard.Card
	Machine     format.Name   `json:"machine"`
	MachineName string        `json:"machine_name"`
	Owner       format.Person `json:"owner"`
	Cut         bool          `json:"cut,omitzero"` // the preview was too long to send whole, so nobody can say yes here
	Barred      error         `json:"-"`            // why [Member.Vote] would refuse a yes from the member who asked for this one
}

var errCut = conflict("the action is too long to be shown here whole, so it cannot be approved here")

// Key names the request among all of a tenant's.
func (r *Request) Key() string { return string(r.Machine) + "-" + r.ID }

// A voted request is a row, and its votes.
type voted struct {
	Request *Request      `json:"request"`
	Votes   []format.Vote `json:"votes"`
}

const votedQuery = `SELECT '{"request":' || body || ',"votes":[' || coalesce((
		SELECT string_agg(vote, ',' ORDER BY time) FROM ballots b WHERE b.machine = r.machine AND b.request = r.id
	), '') || ']}' FROM requests r WHERE expires > now() `

// count runs the votes through the steps that the machine will take. It reports whether the request is still open.
func (v *voted) count(c *mandate.Charter, now time.Time) bool {
	for _, vote := range v.Votes {
		if behind, err := v.Request.CheckVote(v.Request.charter(c), vote, now); err == nil && v.Request.Count(v.Request.charter(c), vote, behind, now) != "" {
			return false
		}
	}
	return true
}

// charter is the tenant's, as the request's machine has it.
func (r *Request) charter(c *mandate.Charter) *mandate.Charter {
	enrolled := *c
	enrolled.Hub = &mandate.JoinRecord{Enrolment: format.Enrolment{Machine: r.Machine, Owner: r.Owner}}
	return &enrolled
}

// Queue returns the oldest thousand open requests, without their previews. A large one may have to wait for room.
func (m Member) Queue(ctx context.Context) ([]*Request, error) {
	return get(ctx, m, Viewer, func(s *store.Scope) (open []*Request, err error) {
		c, err := m.hub.charter(s)
		if err != nil {
			return nil, err
		}
		all, err := ledger.Objects[voted](s, votedQuery+`AND (machine, id) IN (SELECT machine, id FROM (
			SELECT machine, id, heard, octet_length(body) <= ? AS usual,
				sum(octet_length(body)) FILTER (WHERE octet_length(body) > ?) OVER (ORDER BY heard ROWS UNBOUNDED PRECEDING) AS large
			FROM requests WHERE expires > now()
		) sized WHERE usual OR large <= ? ORDER BY heard LIMIT ?) ORDER BY heard`, usualRequest, usualRequest, largeListed, maxListed)
		for _, v := range all {
			if v.count(c, time.Now()) {
				open = append(open, v.Request)
			}
		}
		return open, err
	})
}

// QueueMark is cheap to ask, and changes when the queue does.
func (m Member) QueueMark(ctx context.Context) (string, error) {
	return get(ctx, m, Viewer, func(s *store.Scope) (mark string, err error) {
		err = s.Row("SELECT concat_ws(' ', count(*), max(heard), (SELECT max(idx) FROM records)) FROM requests WHERE expires > now()").Scan(&mark)
		return mark, err
	})
}

// Request returns an open one with its preview, or [approval.ErrNotFound].
func (m Member) Request(ctx context.Context, key string) (*Request, error) {
	return get(ctx, m, Viewer, func(s *store.Scope) (*Request, error) {
		c, err := m.hub.charter(s)
		if err != nil {
			return nil, err
		}
		r, err := findOpen(s, c, key, time.Now())
		if err != nil {
			return nil, err
		}
		previews, err := ledger.Column[[]byte](s, "SELECT preview FROM requests WHERE machine = ? AND id = ? AND action_hash = ?", string(r.Machine), r.ID, r.ActionHash)
		if err != nil || len(previews) == 0 {
			return nil, errors.Join(err, approval.ErrNotFound)
		}
		r.Preview, r.Barred = string(previews[0]), r.bars(c, m.Person)
		return r, nil
	})
}

// bars tries a yes that nobody gave.
func (r *Request) bars(c *mandate.Charter, person format.Person) error {
	if r.Cut {
		return errCut
	}
	yes := format.Vote{ActionHash: format.Hash(r.ActionHash), Asked: r.Asked, Person: person, Request: r.ID, Time: format.TimeOf(r.Expires), Yes: true}
	_, err := r.CheckVote(r.charter(c), yes, time.Now())
	return err
}

func findOpen(s *store.Scope, c *mandate.Charter, key string, now time.Time) (*Request, error) {
	if new(format.Name).UnmarshalText([]byte(key)) != nil {
		return nil, approval.ErrNotFound
	}
	machine, id, _ := strings.Cut(key, "-")
	found, err := ledger.Objects[voted](s, votedQuery+"AND machine = ? AND id = ?", machine, id)
	if err != nil {
		return nil, err
	} else if len(found) == 0 || !found[0].count(c, now) {
		return nil, fmt.Errorf("%w: %s", approval.ErrNotFound, key)
	}
	return found[0].Request, nil
}

// Vote signs a person's answer to the request with this key and action hash, for its machine to fetch.
// It returns the request with the vote counted, and the answer that the votes now make, if any.
func (m Member) Vote(ctx context.Context, key, actionHash string, yes bool, note string) (r *Request, settled approval.Choice, err error) {
	if m.keeper {
		return nil, "", refuse(http.StatusForbidden, "only a person who has signed in can vote")
	}
	err = m.as(ctx, Approver, func(s *store.Scope) error {
		return m.hub.write(s, func(tx *ledger.Tx, c *mandate.Charter) (err error) {
			if r, err = findOpen(s, c, key, tx.Now); err != nil {
				return err
			} else if yes && r.Cut {
				return errCut
			}
			vote := format.Vote{
				ActionHash: format.Hash(actionHash), Asked: r.Asked, Machine: r.Machine, Note: strings.ToValidUTF8(redact.Text(note, maxNote), "\uFFFD"),
				Person: m.Person, Request: r.ID, Time: format.TimeOf(tx.Now), Yes: yes,
			}
			behind, err := r.CheckVote(r.charter(c), vote, tx.Now)
			if err != nil {
				return err
			}
			settled = r.Count(r.charter(c), vote, behind, tx.Now)
			ballot := approval.Ballot{Vote: vote, Signature: m.hub.Host.Sign(m.Tenant, format.VoteLabel, vote)}
			s.Do("INSERT INTO ballots VALUES (?, ?, ?, ?, ?)", string(r.Machine), r.ID, string(vote.Time), string(format.Encode(vote)), string(format.Encode(ballot)))
			_, err = tx.Append(Event{What: "voted", By: m.name(), Machine: r.Machine, Vote: &vote})
			return err
		})
	})
	return r, settled, err
}
