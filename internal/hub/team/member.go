package team

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/verify/format"
)

// A Role is what a person may do in a tenant. Each includes those before it.
type Role string

// The roles.
const (
	Viewer   Role = "viewer"
	Approver Role = "approver"
	Admin    Role = "admin"
)

// Roles lists them, from the least.
var Roles = []Role{Viewer, Approver, Admin}

// Includes reports whether r may do all that other may.
func (r Role) Includes(other Role) bool { return slices.Index(Roles, r) >= slices.Index(Roles, other) }

// ParsePerson gives an address one spelling, so that nobody counts as two.
func ParsePerson(address string) (p format.Person, err error) {
	if err := p.UnmarshalText([]byte(strings.TrimSpace(address))); err != nil || !strings.Contains(address, "@") {
		return "", invalid("%.60q is not an e-mail address in ASCII", address)
	}
	return format.Person(strings.ToLower(string(p))), nil
}

// A Member is someone acting in a tenant, who may turn out to have no role there.
type Member struct {
	Tenant format.Name
	Person format.Person

	hub    *Hub
	keeper bool
}

// Member returns a person whom a front door has signed in.
func (h *Hub) Member(tenant format.Name, person format.Person) Member {
	return Member{Tenant: tenant, Person: person, hub: h}
}

// Keeper returns whoever has the database's own address. They are an admin of each tenant, and cannot vote.
func (h *Hub) Keeper(tenant format.Name) Member { return Member{Tenant: tenant, hub: h, keeper: true} }

func (m Member) name() string {
	if m.keeper {
		return "the database's keeper"
	}
	return string(m.Person)
}

// Role refuses a stranger in the same words whether or not the tenant exists.
func (m Member) Role(ctx context.Context) (role Role, err error) {
	err = m.hub.DB.In(ctx, m.Tenant, func(s *store.Scope) (err error) {
		role, err = m.role(s)
		return err
	})
	return role, err
}

func (m Member) role(s *store.Scope) (role Role, err error) {
	if m.keeper {
		if err = s.Row("SELECT 'admin' FROM tenants WHERE tenant = ?", string(m.Tenant)).Scan(&role); errors.Is(err, sql.ErrNoRows) {
			err = refuse(http.StatusNotFound, "there is no tenant %s: `writ hub tenant add` makes one", m.Tenant)
		}
	} else if err = s.Row("SELECT role FROM people WHERE person = ?", string(m.Person)).Scan(&role); errors.Is(err, sql.ErrNoRows) {
		err = refuse(http.StatusForbidden, "%s has no role in %s: one of its admins can give one", m.Person, m.Tenant)
	}
	return role, err
}

func (m Member) check(s *store.Scope, needed Role) error {
	role, err := m.role(s)
	if err == nil && !role.Includes(needed) {
		return refuse(http.StatusForbidden, "that takes the role of %s, and %s has that of %s", needed, m.Person, role)
	}
	return err
}

// as does work in the member's tenant, if they have a role.
func (m Member) as(ctx context.Context, needed Role, work func(*store.Scope) error) error {
	return m.hub.DB.In(ctx, m.Tenant, func(s *store.Scope) error {
		if err := m.check(s, needed); err != nil {
			return err
		}
		return work(s)
	})
}

// get is [Member.as] for work with a result.
func get[T any](ctx context.Context, m Member, needed Role, work func(*store.Scope) (T, error)) (result T, err error) {
	err = m.as(ctx, needed, func(s *store.Scope) (err error) {
		result, err = work(s)
		return err
	})
	return result, err
}

// tenantName is narrower than a ledger's, since it is part of the console's addresses.
var tenantName = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,62}$`)

// AddTenant makes a tenant, and commissions its ledger.
func (h *Hub) AddTenant(ctx context.Context, tenant format.Name) error {
	if !tenantName.MatchString(string(tenant)) || tenant == format.LocalTenant {
		return invalid("a tenant's name has up to 63 lower-case letters, digits and hyphens, and is not %q", format.LocalTenant)
	}
	return h.DB.In(ctx, tenant, func(s *store.Scope) error {
		err := s.Row("INSERT INTO tenants VALUES (?) ON CONFLICT DO NOTHING RETURNING true", string(tenant)).Scan(new(bool))
		if errors.Is(err, sql.ErrNoRows) {
			return conflict("there is a tenant %s already", tenant)
		} else if err != nil {
			return err
		}
		return h.note(s, Event{What: "founded"})
	})
}

// Tenants lists them all, for the keeper.
func (h *Hub) Tenants(ctx context.Context) (names []format.Name, err error) {
	err = h.DB.In(ctx, "", func(s *store.Scope) (err error) {
		names, err = ledger.Column[format.Name](s, "SELECT tenant FROM tenants ORDER BY 1")
		return err
	})
	return names, err
}

// A Person has a role.
type Person struct {
	Person format.Person `json:"person"`
	Role   Role          `json:"role"`
}

// People lists those with a role.
func (m Member) People(ctx context.Context) ([]*Person, error) {
	return get(ctx, m, Admin, func(s *store.Scope) ([]*Person, error) {
		return ledger.Objects[Person](s, "SELECT to_json(people)::text FROM people ORDER BY person")
	})
}

// SetRole gives a person a role, or with "" takes theirs away. It applies to their very next call.
func (m Member) SetRole(ctx context.Context, person format.Person, role Role) error {
	return m.as(ctx, Admin, func(s *store.Scope) error {
		if role != "" && !slices.Contains(Roles, role) {
			return invalid("there is no role %.40q: choose viewer, approver or admin", role)
		} else if person == m.Person && role != Admin {
			return conflict("only another admin can lower your role, so that one always remains")
		}
		err := m.hub.note(s, Event{What: "role", By: m.name(), Person: person, Role: role})
		if err == nil {
			err = m.check(s, Admin) // again under the tenant's lock, or two admins could remove each other
		}
		if s.Do("DELETE FROM people WHERE person = ?", string(person)); role != "" {
			s.Do("INSERT INTO people VALUES (?, ?)", string(person), string(role))
		}
		return err
	})
}

// TokenLife is how long a token waits for its machine.
const TokenLife = 72 * time.Hour

// Invite returns a token for one machine, whose agents this person runs.
func (m Member) Invite(ctx context.Context, owner format.Person) (wire.Token, error) {
	return get(ctx, m, Admin, func(s *store.Scope) (wire.Token, error) {
		token := wire.Token{Tenant: m.Tenant, Secret: rand.Text(), Key: string(m.hub.Host.Key(m.Tenant).ID()[:wire.KeyDigits])}
		s.Do("DELETE FROM invitations WHERE expires < now()")
		s.Do("INSERT INTO invitations VALUES (?, ?, now() + ?::interval)", digest(token.Secret), string(owner), TokenLife)
		return token, m.hub.note(s, Event{What: "invited", By: m.name(), Person: owner})
	})
}

// digest needs no key, since each secret is 128 random bits.
func digest(secret string) string { return canon.Digest("writ/hub-secret", []byte(secret)) }
