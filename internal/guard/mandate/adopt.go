package mandate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/format"
)

// MaxStatement limits a statement's file, so that its record fits a package.
const MaxStatement = 4 << 20

// Signed is a statement whose signatures verify. Whether they are the right ones is for [Adopt].
type Signed struct {
	format.Statement
	Signers []format.Hash
}

// Parse reads a statement's file, as a person may have saved it.
func Parse(file []byte) (*Signed, error) {
	if len(file) > MaxStatement {
		return nil, fmt.Errorf("it is over the limit of %d MB for a statement", MaxStatement>>20)
	}
	s := new(Signed)
	value, err := format.Tidy(file)
	if err == nil {
		err = format.Decode(value, &s.Statement)
	}
	if err != nil {
		return nil, fmt.Errorf("not a signed statement: %w", err)
	}
	var verify bool
	if s.Signers, verify = s.Statement.Signers(); !verify {
		return nil, refuse("a signature does not verify: the statement was changed after it was signed")
	}
	return s, nil
}

// ErrAdopted is the error for a statement that adds nothing.
var ErrAdopted error = &Refusal{Why: "that statement is in force already", Stale: true}

// Adopt puts a statement in force. The charter must be the transaction's latest.
func Adopt(tx *ledger.Tx, c *Charter, s *Signed) error {
	err := c.meet(tx, s.Body.Tenant)
	switch b := s.Body; {
	case err != nil:
	case b.Registry != nil:
		if err = c.admitRegistry(s); err == nil {
			err = tx.Exec("DELETE FROM conflicts")
		}
	case c.Registry == nil:
		err = refuse("no registry says who may sign it: adopt one first")
	case b.Policy != nil:
		err = c.admitPolicy(s)
	case b.Mandate != nil:
		err = c.admitMandate(s)
	case b.Revocation != nil:
		err = c.admitRevocation(s)
	default:
		return c.resolve(tx, s)
	}
	if err != nil {
		return err
	}
	return entry{Body: &s.Body, Issuer: s.Signers[0]}.record(tx, StatementRecord{s.Statement})
}

// meet refuses another tenant's word.
func (c *Charter) meet(tx *ledger.Tx, tenant format.Name) error {
	own, err := tx.Tenant()
	if own == format.LocalTenant || own == "" {
		own = cmp.Or(c.Tenant, tenant)
	}
	if err == nil && own != tenant {
		return refuse("it is for the tenant %s, and this ledger is %s's", tenant, own)
	}
	return err
}

func (s *Signed) missing(roots []format.ListedRoot) (names []string) {
	for _, root := range roots {
		if !slices.Contains(s.Signers, root.ID) {
			names = append(names, string(root.Name))
		}
	}
	return names
}

func (c *Charter) admitRegistry(s *Signed) error {
	next, last := s.Body.Registry, c.Registry
	if s.Body.ID() == c.RegistryID {
		return ErrAdopted
	} else if last != nil && next.Serial <= last.Serial {
		return rollback("registry", last.Serial)
	}
	if missing := s.missing(next.Roots); missing != nil {
		return refuse("each root that a registry lists must sign it, and it still needs %s", strings.Join(missing, ", "))
	}
	if last != nil && 2*len(s.missing(last.Roots)) >= len(last.Roots) {
		return refuse("more than half of the present registry's roots must sign the next, and these have not: %s", strings.Join(s.missing(last.Roots), ", "))
	}
	return CheckMappings(next.Actions)
}

func rollback(what string, serial uint64) error {
	return &Refusal{Why: fmt.Sprintf("the %s in force has the serial %d, and only a higher one can follow it", what, serial), Stale: true}
}

func (c *Charter) admitPolicy(s *Signed) error {
	next, last := s.Body.Policy, c.Policy
	if last != nil && string(format.Encode(next)) == string(format.Encode(last)) {
		return ErrAdopted
	} else if last != nil && next.Serial <= last.Serial {
		return rollback("policy", last.Serial)
	}
	if missing := s.missing(c.Registry.Roots[:1]); missing != nil {
		return refuse("the registry's first root, %s, must sign the team's policy", missing[0])
	}
	return CheckPolicy(next)
}

func (c *Charter) admitMandate(s *Signed) error {
	m, issuer := s.Body.Mandate, s.Signers[0]
	switch parent := c.mandates[format.Hash(m.Parent)]; {
	case c.Lapse(s.Body.ID(), time.Time{}) == revoked:
		return &Refusal{Why: "that mandate is revoked, for good: to issue it again, change one of its dates", Stale: true}
	// Who signs is no part of a mandate's id, so the first signer's would be the one that counts.
	case c.mandates[s.Body.ID()] != nil && c.mandates[s.Body.ID()].Issuer != issuer:
		return &Refusal{Why: "another key has issued a mandate with just these terms: to issue one as well, change one of its dates", Stale: true}
	case c.mandates[s.Body.ID()] != nil:
		return ErrAdopted
	case len(s.Signers) != 1:
		return refuse("a mandate has one signature, its issuer's")
	case slices.Contains(m.Workspaces, ""):
		return refuse("one of its workspaces is empty, which would include them all: write * for that")
	case len(c.mandates) >= format.MaxMandates || c.bytes+len(format.Encode(s.Body)) > format.MaxMandateBytes:
		return refuse("a ledger holds at most %d mandates, of %d MB in all", format.MaxMandates, format.MaxMandateBytes>>20)
	case m.Parent == "" && c.Root(issuer) == nil:
		return refuse("its signer, %.16s, is not a root of the registry", issuer)
	case m.Parent == "":
		return nil
	case parent == nil:
		return refuse("it is passed on from the mandate %.16s: adopt that first", m.Parent)
	case parent.Key != string(issuer):
		return refuse("its signer, %.16s, is not the key that may pass on the mandate %.16s", issuer, m.Parent)
	default:
		return Narrows(m, parent.Mandate)
	}
}

func (c *Charter) admitRevocation(s *Signed) error {
	id := s.Body.Revocation.Mandate
	if c.mandates[id] == nil {
		return refuse("the mandate %.16s was never adopted: adopt it and its revocation together", id)
	} else if c.revoked[id] {
		return ErrAdopted
	}
	for link := range c.mandates[id].chain() {
		if slices.Contains(s.Signers, link.Issuer) {
			return nil
		}
	}
	return refuse("only a key that issued the mandate %.16s, or one that it comes from, can revoke it", id)
}

// Join takes a hub's word from here on.
func Join(tx *ledger.Tx, c *Charter, join JoinRecord) error {
	if err := errors.Join(c.CanJoin(), c.meet(tx, join.Enrolment.Tenant)); err != nil {
		return err
	}
	if !join.Key.Signed(format.EnrolmentLabel, join.Enrolment, join.Signature) {
		return refuse("the hub's signature on the enrolment does not verify")
	}
	return entry{Hub: &join}.record(tx, join)
}

// CanJoin refuses while the ledger is under a hub or a registry.
func (c *Charter) CanJoin() error {
	if c.Tenant != "" {
		return refuse("this machine is under the rules of %s already: `writ leave` ends that", c.Tenant)
	}
	return nil
}

// Leave puts an end to the hub and to every statement. Each later report says so.
func Leave(tx *ledger.Tx, c *Charter) (err error) {
	if c.Tenant == "" {
		return refuse("this machine has joined no hub, and adopted no registry")
	}
	for _, table := range []string{"charter", "tallies", "reservations", "conflicts"} {
		err = errors.Join(err, tx.Exec("DELETE FROM "+table))
	}
	return errors.Join(err, entry{}.record(tx, LeaveRecord{Team: c.Tenant}))
}
