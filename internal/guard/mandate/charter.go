// Package mandate is what several authorities have signed, and what follows from it: who may do what,
// and which draw on a shared resource would break whose constraint.
//
// A [Charter] is the statements in force. [Reserve] is the detector. Each step is one record and its change
// of state, in the caller's transaction, on a machine's ledger or on a hub's. docs/replay-team.md specifies them.
package mandate

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/format"
)

// A Charter never changes. Its zero value is that of a ledger that has adopted nothing.
type Charter struct {
	Version    uint64      // one more than the index of the last record that changed it
	Tenant     format.Name // once a registry or a hub has fixed it
	Registry   *format.Registry
	RegistryID format.Hash
	Policy     *format.TeamPolicy
	Hub        *JoinRecord
	Adopted    []Adopted // oldest first

	mandates map[format.Hash]*Mandate
	byHolder map[string][]*Mandate
	revoked  map[format.Hash]bool
	bytes    int // of the mandates' bodies
}

// Adopted says which record holds a statement.
type Adopted struct {
	ID    format.Hash
	Index uint64
}

// An entry is a row of the charter's table. With neither a body nor a hub, it is a leaving.
type entry struct {
	Index  uint64       `json:"index"`
	Body   *format.Body `json:"body,omitzero"`
	Issuer format.Hash  `json:"issuer,omitzero"`
	Hub    *JoinRecord  `json:"hub,omitzero"`
}

func (e entry) record(tx *ledger.Tx, fact ledger.Fact) (err error) {
	e.Index, err = tx.Append(fact)
	return errors.Join(err, tx.Exec("INSERT INTO charter VALUES (?, ?)", e.Index, string(format.Encode(e))))
}

// Latest returns the charter with all that has been adopted since.
func (c *Charter) Latest(db ledger.State) (*Charter, error) {
	entries, err := ledger.Objects[entry](db, "SELECT body FROM charter WHERE idx >= ? ORDER BY idx", c.Version)
	if len(entries) == 0 {
		return c, err
	}
	next := *c
	next.Adopted = slices.Clip(c.Adopted)
	next.mandates, next.byHolder, next.revoked = maps.Clone(c.mandates), maps.Clone(c.byHolder), maps.Clone(c.revoked)
	for _, e := range entries {
		next.add(e)
	}
	return &next, nil
}

// IsLatest reports whether nothing has been adopted since. It seldom asks the database.
func (c *Charter) IsLatest(tx *ledger.Tx) (bool, error) {
	newer, err := tx.Recall("SELECT 'yes' FROM charter WHERE idx >= CAST(? AS INTEGER)", fmt.Sprint(c.Version))
	return newer == "", err
}

func (c *Charter) add(e *entry) {
	if e.Body == nil {
		*c = Charter{Version: e.Index + 1, Hub: e.Hub}
		if e.Hub != nil {
			c.Tenant = e.Hub.Enrolment.Tenant
		}
		return
	}
	if c.mandates == nil {
		c.mandates, c.byHolder, c.revoked = map[format.Hash]*Mandate{}, map[string][]*Mandate{}, map[format.Hash]bool{}
	}
	id := e.Body.ID()
	c.Version, c.Tenant, c.Adopted = e.Index+1, e.Body.Tenant, append(c.Adopted, Adopted{id, e.Index})
	switch b := e.Body; {
	case b.Registry != nil:
		c.Registry, c.RegistryID = b.Registry, id
	case b.Policy != nil:
		c.Policy = b.Policy
	case b.Revocation != nil:
		c.revoked[b.Revocation.Mandate] = true
	case b.Mandate != nil:
		m := &Mandate{Mandate: b.Mandate, ID: id, Issuer: e.Issuer, index: e.Index, parent: c.mandates[format.Hash(b.Mandate.Parent)]}
		c.mandates[m.ID], c.byHolder[m.Holder] = m, append(slices.Clip(c.byHolder[m.Holder]), m)
		c.bytes += len(format.Encode(b))
	}
}

// UsesMandates reports whether each action and each approval needs one.
func (c *Charter) UsesMandates() bool { return c.Registry != nil && c.Registry.Mandates }

// Root returns the registry's root with this id, or nil.
func (c *Charter) Root(id format.Hash) *format.ListedRoot {
	if c.Registry == nil {
		return nil
	}
	return find(c.Registry.Roots, func(r format.ListedRoot) bool { return r.ID == id })
}

func (c *Charter) rootOf(constraint format.Constraint) *format.ListedRoot {
	return find(c.Registry.Roots, func(r format.ListedRoot) bool { return r.Name == constraint.Root })
}

func find[T any](list []T, fits func(T) bool) *T {
	if i := slices.IndexFunc(list, fits); i >= 0 {
		return &list[i]
	}
	return nil
}

// The rules that a denial names, where it is not policy's.
const (
	NoMandate        = "no-mandate"
	OverMandate      = "over-mandate"
	UnreadableAmount = "unreadable-amount"
	NotReserved      = "not-reserved"
	InConflict       = "conflict"
)

// Rules lists them. A denial under any other name would not replay.
var Rules = []string{NoMandate, OverMandate, UnreadableAmount, NotReserved, InConflict}

// A Refusal is a plain no, and not a fault.
type Refusal struct {
	Rule  string `json:"rule,omitempty"` // set if it denies an action
	Why   string `json:"why"`
	Stale bool   `json:"stale,omitzero"` // the statement, or a later one, is in force already
}

func (r *Refusal) Error() string { return r.Why }

func refuse(form string, args ...any) error { return deny("", form, args...) }

func deny(rule, form string, args ...any) *Refusal {
	return &Refusal{Rule: rule, Why: fmt.Sprintf(form, args...)}
}
