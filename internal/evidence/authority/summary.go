package authority

import (
	"slices"

	"github.com/writ/writ/verify/format"
)

// A Summary is where an instance stands, for its operator.
type Summary struct {
	Running    Identity           `json:"running"`
	Hold       *Hold              `json:"hold,omitzero"`
	Commission *Brief             `json:"commission,omitzero"` // nil before the first
	Custody    format.Custody     `json:"custody"`             // of the next commission, unless the operator changes it
	Request    string             `json:"request,omitempty"`   // the id of one that waits for its commission
	Checkpoint *format.Checkpoint `json:"checkpoint,omitzero"`
	Keys       []KeyState         `json:"keys,omitzero"`
}

// A Brief is a commission with ids for its keys.
type Brief struct {
	Identity
	ID        format.Hash    `json:"id"`
	Serial    uint64         `json:"serial"`
	Ledger    format.Name    `json:"ledger"`
	Tenant    format.Name    `json:"tenant"`
	Root      format.Hash    `json:"root"`
	Custody   format.Custody `json:"custody"`
	Key       format.Hash    `json:"key"`
	NotBefore format.Time    `json:"not_before"`
	NotAfter  format.Time    `json:"not_after"`
}

// A KeyState is what has become of a root or an instance key.
type KeyState struct {
	ID    format.Hash `json:"id"`
	Kind  string      `json:"kind"`  // "root" or "key"
	State string      `json:"state"` // "in force", "retired" or "revoked"
}

// Summary leaves out the keys, which [Instance.Keys] takes longer to find.
func (i *Instance) Summary() (s Summary, err error) {
	s = Summary{Running: i.Identity, Hold: i.Hold()}
	if c := i.Commission(); c != nil {
		s.Commission = &Brief{
			Identity: Identity{c.Product, c.Code}, ID: c.ID, Serial: c.Serial, Ledger: c.Ledger, Tenant: c.Tenant,
			Root: c.Root.ID(), Custody: c.Custody, Key: c.Key.ID(), NotBefore: c.NotBefore, NotAfter: c.NotAfter,
		}
	}
	before, err := i.precedent(i.standing.Load())
	if s.Custody = before.Commission.Custody; err != nil {
		return s, err
	}
	if request, err := i.Keyring.waiting(); request != nil && err == nil {
		s.Request = request.ID()
	}
	last, err := i.Keyring.LastCheckpoint()
	if last != nil {
		s.Checkpoint = &last.Checkpoint
	}
	return s, err
}

// Keys returns every root and instance key that the ledger has had, oldest first.
func (i *Instance) Keys() (keys []KeyState, err error) {
	all, err := Commissions(i.Ledger)
	set := func(id format.Hash, state string) {
		if at := slices.IndexFunc(keys, func(k KeyState) bool { return k.ID == id }); at >= 0 {
			keys[at].State = state
		}
	}
	for n, c := range all {
		for _, key := range []KeyState{{c.Root.ID(), "root", "retired"}, {c.Key.ID(), "key", "retired"}} {
			if !slices.ContainsFunc(keys, func(k KeyState) bool { return k.ID == key.ID }) {
				keys = append(keys, key)
			}
			if n == len(all)-1 {
				set(key.ID, "in force")
			}
		}
		for _, revocation := range c.Revokes {
			set(revocation.Key, "revoked")
		}
	}
	return keys, err
}
