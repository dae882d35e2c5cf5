package authority

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/verify/format"
)

// A Change is what an operator asks of the next commission. With nothing set, it is a renewal.
type Change struct {
	Identity   Identity       `json:"identity"` // of the operator's own writ
	Tenant     format.Name    `json:"tenant,omitzero"`
	Custody    format.Custody `json:"custody,omitzero"` // a change makes a new root
	Upgrade    bool           `json:"upgrade"`          // accept that identity, if its code is new
	NewKey     bool           `json:"new_key"`
	NewRoot    bool           `json:"new_root"`
	Revoke     []string       `json:"revoke"` // the ids of keys and roots, or their starts
	AcceptLoss bool           `json:"accept_loss"`
}

// A Request is a commission that lacks only its root's terms and signatures.
type Request struct {
	Format     string            `json:"format"`
	NewRoot    bool              `json:"new_root"` // any root may sign, where otherwise only the commission's may
	Commission format.Commission `json:"commission"`
}

const requestFormat = "writ-request-1"

// File returns the request, to be carried to an offline root.
func (r Request) File() []byte { return append(format.Encode(r), '\n') }

// ID lets the root's keeper tell that the request was not changed on its way.
func (r Request) ID() string { return canon.Digest("writ/request-id", r.File())[:32] }

// ParseRequest reverses [Request.File].
func ParseRequest(file []byte) (r Request, err error) {
	if err := decodeFile(file, &r); err != nil {
		return r, fmt.Errorf("not a request: %w", err)
	}
	if r.Format != requestFormat || r.Commission.Product.Name != format.ProductName || r.Commission.CheckBody() != nil {
		return r, errors.New("not a request that this Writ knows")
	}
	return r, nil
}

// A Refusal is a change or a commission that does not fit where the instance stands.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func refuse(form string, args ...any) error { return Refusal(fmt.Sprintf(form, args...)) }

// Draft returns the request for a change. It replaces any request that is waiting for its commission.
func (i *Instance) Draft(change Change) (Request, error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.draft(change)
}

func (i *Instance) draft(change Change) (r Request, err error) {
	s := i.standing.Load()
	before, err := i.precedent(s)
	if err = cmp.Or(err, s.permits(change, &before.Commission)); err != nil {
		return r, err
	}
	now, was := format.TimeOf(i.Now()), before.Commission
	c := format.Commission{
		Serial: 1, Ledger: format.Name(strings.ToLower(rand.Text())), Tenant: cmp.Or(change.Tenant, was.Tenant), Custody: cmp.Or(change.Custody, was.Custody),
		Product: change.Identity.Product, Code: change.Identity.Code, Key: was.Key, Root: was.Root, Lost: s.lost, NotBefore: now, NotAfter: now,
	}
	if last := s.commission; last != nil {
		c.Serial, c.Previous, c.Ledger, c.Tenant = last.Serial+1, string(last.ID), last.Ledger, last.Tenant
		// A copy of a root that lay in a plain file could go on signing, under any custody that it cared to state.
		if last.Custody == format.File && c.Custody != format.File {
			change.Revoke = append(change.Revoke, string(last.Root.ID()))
		}
	}
	if c.Revokes, err = revocations(i.Ledger, change.Revoke, before.Revoked); err != nil {
		return r, err
	}
	revoked := func(id format.Hash) bool { return slices.ContainsFunc(c.Revokes, withdraws(id)) }
	newRoot := change.NewRoot || was.Serial == 0 || c.Custody != was.Custody || revoked(c.Root.ID())
	// Whoever took a root from this folder could have taken the key beside it.
	if change.NewKey || newRoot || revoked(c.Key.ID()) || s.lost != nil || s.key.private == nil {
		if c.Key, err = i.Keyring.newInstanceKey(); err != nil {
			return r, err
		}
	}
	if newRoot {
		c.Root = format.Root{}
	}
	if c.Head, err = i.syncedHead(); err != nil {
		return r, err
	}
	r = Request{Format: requestFormat, NewRoot: newRoot, Commission: c}
	return r, writeFile(i.Keyring.RequestFile(), r.File())
}

// permits refuses a change that would let something pass unsaid.
func (s *standing) permits(change Change, was *format.Commission) error {
	switch {
	case s.isDamaged(), s.lost != nil && !change.AcceptLoss:
		return Refusal(s.hold.Error())
	case s.lost == nil && change.AcceptLoss:
		return refuse("the ledger reaches its last checkpoint, so there is no loss to admit")
	case was.Serial == 0:
		return nil
	case !change.Upgrade && !maps.Equal(was.Code, change.Identity.Code):
		return refuse("%s: add --upgrade to accept them as well", holdForCode.Why)
	case change.Tenant != "" && change.Tenant != was.Tenant:
		return refuse("this ledger is the tenant %s's, and that cannot change", was.Tenant)
	case s.commission != nil && s.commission.Serial >= format.MaxCommissions:
		return refuse("the ledger has had the most commissions that a package can hold: export it, and start a new one")
	}
	return nil
}
