// Package authority says who may keep a ledger, and signs for it.
//
// A [Root] is never on a tool call's path. It signs a commission, which names one
// key and one build of Writ. The [Instance] that has both signs checkpoints. One
// that lacks either is held: it writes nothing, and so allows nothing.
//
// Every change, be it an upgrade, a new key or a revocation, is a new commission,
// made in the same three steps under any custody: [Instance.Draft], [Root.Sign]
// and [Instance.Install].
package authority

import (
	"bytes"
	"database/sql"
	"errors"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/canonical"
	"github.com/writ/writ/verify/format"
)

// An Instance is the one writer of a ledger. It is safe for concurrent use, once started.
type Instance struct {
	Ledger   *ledger.Ledger
	Keyring  Keyring
	Identity Identity
	Now      func() time.Time
	// AfterLoss withdraws what lost records may have used up, in the transaction that admits the loss.
	AfterLoss func(*ledger.Tx) error

	standing atomic.Pointer[standing]

	mu           sync.Mutex  // held across a change of standing, and while signing under one
	announced    bool        // this instance's start is recorded
	signed       format.Head // in the last checkpoint
	unsettled    bool        // the keyring is behind the commission in force
	nextRenewing time.Time
}

// A standing is a commission, and what an instance can do under it. It never changes.
type standing struct {
	commission *format.Signed // nil before the first
	key        mldsaKey
	lost       *format.Loss
	hold       *Hold
}

func (s *standing) signs() bool { return s.commission != nil && s.hold == nil }

func (s *standing) isDamaged() bool { return s.hold != nil && s.hold.Kind == Damaged }

// admit is the standing's [ledger.Licence].
func (s *standing) admit(now format.Time) (format.Name, error) {
	switch c := s.commission; {
	case s.hold != nil:
		return "", s.hold
	case c == nil:
		return "", nil
	case !c.Covers(now):
		return "", holdForTime(&c.Commission)
	}
	return s.commission.Tenant, nil
}

// Start finds out where the instance stands, and records its start unless the
// ledger may not be its own to write. To be held is not an error.
func (i *Instance) Start() error {
	commission, err := lastCommission(i.Ledger)
	if err != nil {
		return err
	}
	s, err := i.standUnder(commission)
	if err != nil {
		return err
	}
	if lost, hold, err := i.findLoss(commission); err != nil {
		return err
	} else if hold != nil {
		s.lost, s.hold = lost, hold
	}
	// A crash may have come between a commission and its memory.
	if kept, _ := i.Keyring.recall(); commission != nil && s.lost == nil && (kept == nil || !bytes.Equal(format.Encode(kept.Commission), format.Encode(commission.Commission))) {
		if _, err := i.settle(commission); err != nil {
			return err
		}
	}
	i.standing.Store(s)
	i.announced = s.hold == nil || s.hold.Kind == ChangedCode
	err = i.Ledger.Write(func(tx *ledger.Tx) (err error) {
		if i.announced {
			err = i.announce(tx)
		}
		tx.Relicense(s.admit)
		return err
	})
	if hold := i.Hold(); err == nil && hold != nil && hold.Kind == NotValid {
		_ = i.renewIfDue() // the hold says what to do if this fails
	}
	return err
}

func (i *Instance) announce(tx *ledger.Tx) error { return announce(tx, i.Identity, i.Commission()) }

func announce(tx *ledger.Tx, identity Identity, c *format.Signed) error {
	record := StartRecord{Identity: identity}
	if c != nil {
		record.Commission = c.ID
	}
	_, err := tx.Append(record)
	return err
}

func (i *Instance) standUnder(c *format.Signed) (s *standing, err error) {
	if s = (&standing{commission: c}); c == nil {
		return s, nil
	}
	s.key, err = i.Keyring.instanceKey(c.Key.ID())
	if hold, held := errors.AsType[*Hold](err); held {
		s.hold, err = hold, nil
	} else if !maps.Equal(c.Code, i.Identity.Code) {
		s.hold = holdForCode
	}
	return s, err
}

// Commission returns the one in force, or nil before the first.
func (i *Instance) Commission() *format.Signed { return i.standing.Load().commission }

// Hold returns why the instance may not write now, or nil.
func (i *Instance) Hold() *Hold {
	_, err := i.standing.Load().admit(format.TimeOf(i.Now()))
	hold, _ := errors.AsType[*Hold](err)
	return hold
}

func lastCommission(db ledger.State) (*format.Signed, error) {
	var line []byte
	if err := db.Row("SELECT line FROM commissions ORDER BY serial DESC LIMIT 1").Scan(&line); errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	c, err := CheckCommission(line)
	if err != nil {
		return nil, ledger.Damagef("its last commission is refused, as %w", err)
	}
	return c, nil
}

// CheckCommission shows that a line is signed by the root that it names. Whether to trust that root is the caller's matter.
func CheckCommission(line []byte) (*format.Signed, error) {
	c, err := parseCommission(line)
	if err != nil {
		return nil, err
	}
	if c.Root.Check(format.CommissionLabel, c.Commission, c.Envelope) != nil {
		return nil, errors.New("its root's three signatures do not all verify")
	}
	return &c, nil
}

func parseCommission(line []byte) (format.Signed, error) {
	if canonical.Valid(line) {
		if c, err := format.ParseCommission(line); err == nil {
			return c, nil
		}
	}
	return format.Signed{}, errors.New("it is not a commission")
}
