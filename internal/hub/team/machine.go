package team

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/host/terminal"
	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/internal/words"
	"github.com/writ/writ/verify/format"
)

// The states of a machine. Only an active one is heard.
const (
	Active  = "active"
	Left    = "left"
	Forked  = "forked"
	Retired = "retired"
)

// A Machine is a caller with a credential, which may turn out to be no good.
type Machine struct {
	wire.Credential
	hub *Hub
}

// Machine returns the caller with this credential.
func (h *Hub) Machine(c wire.Credential) Machine { return Machine{c, h} }

// A standing is a machine's row.
type standing struct {
	id, ledger   format.Name
	owner        format.Person
	name, queue  string
	size, serial uint64
	edge         []byte
	commission   format.Hash

	charter     []byte // the mark of the tenant's
	unseen      bool   // for a minute
	outstanding []format.Name
}

const outstandingQuery = "array(SELECT r.id FROM reservations r WHERE r.machine = m.id)"

// as does work with the machine's row locked, so that one machine's calls never overlap, whichever replicas they reach.
func (m Machine) as(ctx context.Context, work func(*store.Scope, *standing) error) error {
	return m.enter(ctx, true, work)
}

func (m Machine) enter(ctx context.Context, locked bool, work func(*store.Scope, *standing) error) error {
	query := `SELECT state, ledger_id, owner, name, queue, size, serial, edge, commission, seen < now() - interval '1 minute', ` +
		lastMark + ", " + outstandingQuery + " FROM machines m WHERE id = ? AND credential = ?"
	if locked {
		query += " FOR UPDATE"
	}
	return m.hub.DB.In(ctx, m.Tenant, func(s *store.Scope) error {
		t, state := &standing{id: m.Machine}, ""
		err := s.Row(query, string(m.Machine), digest(m.Secret)).
			Scan(&state, &t.ledger, &t.owner, &t.name, &t.queue, &t.size, &t.serial, &t.edge, &t.commission, &t.unseen, &t.charter, &t.outstanding)
		switch {
		case errors.Is(err, sql.ErrNoRows):
			return ErrUnknownMachine
		case err != nil:
			return err
		case state == Forked:
			return ErrForked
		case state != Active:
			return refuse(http.StatusForbidden, "the hub has this machine as %s: run `writ leave`, and join again with a new token", state)
		}
		return work(s, t)
	})
}

// Check refuses a credential that is not an active machine's.
func (m Machine) Check(ctx context.Context) error {
	return m.enter(ctx, false, func(*store.Scope, *standing) error { return nil })
}

// Refusals that a front door may count.
var (
	ErrUnknownMachine = refuse(http.StatusUnauthorized, "the hub does not know this machine: run `writ leave`, and join again with a new token")
	ErrForked         = conflict("this machine's ledger does not extend the one that the hub has witnessed, and is flagged: an admin must retire it before it can join again")
	ErrNewFork        = fmt.Errorf("%w", ErrForked) // for the one call that shows it
	errToken          = refuse(http.StatusUnauthorized, "the token is not this hub's, has expired or has been used: an admin can make another")
)

// Join enrols a machine. A ledger that the hub knows goes on from its copy, so that leaving and joining rewrites nothing.
func (h *Hub) Join(ctx context.Context, j wire.Join) (record mandate.JoinRecord, err error) {
	token, err := wire.ParseToken(j.Token)
	if err != nil || len(j.Secret) < len(rand.Text()) || j.Ledger == "" {
		return record, invalid("that is not a request to join")
	}
	e := format.Enrolment{Ledger: j.Ledger, Tenant: token.Tenant}
	err = h.DB.In(ctx, token.Tenant, func(s *store.Scope) error {
		var usedBy string
		err := s.Row("SELECT owner, coalesce(machine, '') FROM invitations WHERE token = ? AND expires > now() FOR UPDATE", digest(token.Secret)).Scan(&e.Owner, &usedBy)
		if err == nil && usedBy != "" {
			err = s.Row("SELECT id FROM machines WHERE id = ? AND credential = ? AND ledger_id = ? AND state = ?", usedBy, digest(j.Secret), string(j.Ledger), Active).Scan(&e.Machine)
		} else if err == nil {
			err = h.enrol(s, j, &e)
			s.Do("UPDATE invitations SET machine = ? WHERE token = ?", string(e.Machine), digest(token.Secret))
		}
		if errors.Is(err, sql.ErrNoRows) {
			return errToken
		}
		return err
	})
	if err != nil {
		return record, err
	}
	return mandate.JoinRecord{Enrolment: e, Key: h.Host.Key(e.Tenant), Signature: h.Host.Sign(e.Tenant, format.EnrolmentLabel, e)}, nil
}

func (h *Hub) enrol(s *store.Scope, j wire.Join, e *format.Enrolment) error {
	var owner format.Person
	var state string
	name := terminal.Line(words.Shorten(j.Name, 64))
	s.Do("SELECT pg_advisory_xact_lock(hashtext(?))", string(e.Tenant+" "+j.Ledger)) // there may be no row to lock yet
	switch err := s.Row("SELECT id, owner, state FROM machines WHERE ledger_id = ? AND state != ? FOR UPDATE", string(j.Ledger), Retired).Scan(&e.Machine, &owner, &state); {
	case errors.Is(err, sql.ErrNoRows):
		e.Machine = format.Name(strings.ToLower(rand.Text()[:12]))
		s.Do("INSERT INTO machines (id, ledger_id, owner, name, credential, state, seen) VALUES (?, ?, ?, ?, ?, ?, now())",
			string(e.Machine), string(j.Ledger), string(e.Owner), name, digest(j.Secret), Active)
	case err != nil:
		return err
	case state == Forked:
		return ErrForked
	case owner != e.Owner:
		return conflict("this ledger is enrolled as the machine %s, for someone else: an admin must retire that first", e.Machine)
	default:
		s.Do("UPDATE machines SET name = ?, credential = ?, state = ?, seen = now() WHERE id = ?", name, digest(j.Secret), Active, string(e.Machine))
	}
	return h.note(s, Event{What: "enrolled", Person: e.Owner, Machine: e.Machine})
}

// Leave ends the machine's enrolment. Its copy stays. It is announced, since the team's rules end there.
func (m Machine) Leave(ctx context.Context) error {
	return m.as(ctx, func(s *store.Scope, t *standing) error {
		if err := m.hub.end(s, Event{What: Left, Person: t.owner, Machine: t.id}); err != nil {
			return err
		}
		return announce(s, Announcement{Event: "leave", Machine: t.id, Owner: t.owner})
	})
}

// Retire locks a machine out for good. Its copy stays, and its ledger can join as a new machine.
func (m Member) Retire(ctx context.Context, machine format.Name) error {
	return m.as(ctx, Admin, func(s *store.Scope) error {
		err := s.Row("SELECT true FROM machines WHERE id = ? AND state != ? FOR UPDATE", string(machine), Retired).Scan(new(bool))
		if errors.Is(err, sql.ErrNoRows) {
			return refuse(http.StatusNotFound, "there is no machine %s, or it is retired already", machine)
		} else if err != nil {
			return err
		}
		return m.hub.end(s, Event{What: Retired, By: m.name(), Machine: machine})
	})
}

// end puts a machine in the state that the event names. Nobody can tell what became of its reservations, so they count as spent.
func (h *Hub) end(s *store.Scope, e Event) error {
	return h.write(s, func(tx *ledger.Tx, _ *mandate.Charter) error {
		_, appendErr := tx.Append(e)
		held, err := mandate.InFlight(tx, string(e.Machine))
		for _, r := range held {
			err = errors.Join(err, mandate.Settle(tx, r.Machine, r.ID, true))
		}
		s.Do("UPDATE machines SET state = ?, queue = '' WHERE id = ?", e.What, string(e.Machine))
		s.Do("DELETE FROM requests WHERE machine = ?", string(e.Machine))
		return errors.Join(appendErr, err)
	})
}

// Enrolled is a machine, for people to read.
type Enrolled struct {
	ID        format.Name   `json:"id"`
	Name      string        `json:"name"` // as it calls itself
	Owner     format.Person `json:"owner"`
	Ledger    format.Name   `json:"ledger"`
	State     string        `json:"state"`
	Records   uint64        `json:"records"`
	Seen      time.Time     `json:"seen"`
	Witnessed time.Time     `json:"witnessed,omitzero"`
}

// Machines lists the flagged ones first, and then by owner.
func (m Member) Machines(ctx context.Context) ([]*Enrolled, error) {
	return get(ctx, m, Viewer, func(s *store.Scope) ([]*Enrolled, error) {
		return ledger.Objects[Enrolled](s, `SELECT json_build_object('id', id, 'name', name, 'owner', owner, 'ledger', ledger_id, 'state', state,
			'records', size, 'seen', seen, 'witnessed', witnessed)::text FROM machines ORDER BY state != ?, state != ?, owner, id`, Forked, Active)
	})
}
