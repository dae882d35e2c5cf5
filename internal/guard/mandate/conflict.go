package mandate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/format"
)

// Allowed is the state of a conflict that a resolution lets through, once.
const Allowed = "allowed"

// A Conflict is kept until its action goes through, the registry changes, or a thousand newer ones have come.
type Conflict struct {
	ConflictRecord
	ID      format.Hash `json:"id"`
	Time    format.Time `json:"time"`
	Why     string      `json:"why"`
	Expires format.Time `json:"expires,omitzero"` // of an allowance

	Index uint64 `json:"index"`
}

// Conflicts returns those that are kept, oldest first.
func Conflicts(db ledger.State) ([]*Conflict, error) {
	return ledger.Objects[Conflict](db, "SELECT body FROM conflicts ORDER BY idx")
}

func oneConflict(db ledger.State, column, value string) (*Conflict, error) {
	found, err := ledger.Objects[Conflict](db, "SELECT body FROM conflicts WHERE "+column+" = ?", value)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

func placeOf(r format.Reservation) string { return r.Machine + " " + string(r.ActionHash) }

func forget(tx *ledger.Tx, r format.Reservation) error {
	return tx.Exec("DELETE FROM conflicts WHERE place = ?", placeOf(r))
}

func (k *Conflict) keep(tx *ledger.Tx) error {
	return errors.Join(forget(tx, k.Reservation),
		tx.Exec("INSERT INTO conflicts VALUES (?, ?, ?, ?)", placeOf(k.Reservation), string(k.ID), k.Index, string(format.Encode(k))),
		tx.Exec("DELETE FROM conflicts WHERE idx <= (SELECT idx FROM conflicts ORDER BY idx DESC LIMIT 1 OFFSET ?)", format.MaxConflicts))
}

// contest returns nil if a reservation that would break these constraints, if any, may be made.
func (c *Charter) contest(tx *ledger.Tx, r format.Reservation, broken []format.Constraint) (*Refusal, error) {
	var names []format.Name
	for _, constraint := range broken {
		names = append(names, constraint.Name)
	}
	k, err := oneConflict(tx, "place", placeOf(r))
	switch {
	case err != nil:
		return nil, err
	case k != nil && k.State == format.Open:
		return k.denial(), nil
	case broken == nil, k != nil && k.allows(r, names, format.TimeOf(tx.Now)):
		return nil, forget(tx, r)
	// An agent that tries again and again must not fill the ledger, unless it now has a mandate with precedence.
	case k != nil && k.State == format.Upheld && slices.Equal(k.Constraints, names) && c.precedence(r, broken) != format.Overridden:
		return k.denial(), nil
	}
	if k, err = c.recordConflict(tx, ConflictRecord{Reservation: r, Constraints: names, State: c.precedence(r, broken)}, broken); err != nil {
		return nil, err
	} else if k.State == format.Overridden {
		return nil, forget(tx, r)
	}
	return k.denial(), nil
}

func (c *Charter) recordConflict(tx *ledger.Tx, record ConflictRecord, broken []format.Constraint) (k *Conflict, err error) {
	r := record.Reservation
	if record.Drawn, err = resourceTally(r.Draw.Resource).read(tx); err != nil {
		return nil, err
	}
	demands := make([]string, len(broken))
	for i, constraint := range broken {
		demands[i] = DescribeConstraint(constraint)
	}
	k = &Conflict{ConflictRecord: record, Time: format.TimeOf(tx.Now), Why: fmt.Sprintf("a %s would break %s", Describe(r.Draw), strings.Join(demands, " and "))}
	if !record.Drawn.IsNothing() {
		k.Why += fmt.Sprintf(", with %s drawn or granted", record.Drawn)
	}
	k.Index, err = tx.Append(record)
	k.ID = r.ConflictAt(k.Index)
	return k, errors.Join(err, k.keep(tx))
}

// DescribeConstraint puts a constraint in words.
func DescribeConstraint(c format.Constraint) string {
	if c.Type == format.Freeze {
		return fmt.Sprintf("%s's freeze (%s)", c.Root, c.Name)
	}
	return fmt.Sprintf("%s's %s of %s (%s)", c.Root, c.Type, c.Amount, c.Name)
}

func (k *Conflict) allows(r format.Reservation, broken []format.Name, now format.Time) bool {
	return k.State == Allowed && now < k.Expires && k.Reservation.Draw.Equal(r.Draw) &&
		!slices.ContainsFunc(broken, func(name format.Name) bool { return !slices.Contains(k.Constraints, name) })
}

func (k *Conflict) denial() *Refusal {
	if k.State == format.Open {
		return deny(InConflict, "%s, so it is held as conflict %.16s until a root signs a resolution", k.Why, k.ID)
	}
	return deny(InConflict, "%s, which was upheld in conflict %.16s", k.Why, k.ID)
}

// drawer returns the root on whose authority a reservation is made, or nil.
func (c *Charter) drawer(r format.Reservation) *format.ListedRoot {
	if len(r.Mandates) == 0 {
		return nil
	}
	return c.Root(c.mandates[r.Mandates[0]].Root())
}

func (c *Charter) precedence(r format.Reservation, broken []format.Constraint) string {
	drawer, state := c.drawer(r), format.Overridden
	for _, constraint := range broken {
		if rank := c.rootOf(constraint).Rank; drawer == nil || rank < drawer.Rank {
			return format.Upheld
		} else if rank == drawer.Rank {
			state = format.Open
		}
	}
	return state
}

func (c *Charter) resolve(tx *ledger.Tx, s *Signed) error {
	resolution := s.Body.Resolution
	k, err := oneConflict(tx, "id", string(resolution.Conflict))
	switch {
	case err != nil:
		return err
	case k == nil:
		return refuse("the conflict %.16s has ended, or is not this ledger's", resolution.Conflict)
	case k.State == Allowed && resolution.Allow && k.Expires == resolution.Expires && format.TimeOf(tx.Now) < k.Expires:
		return ErrAdopted
	case k.State == Allowed, k.State == format.Upheld && !resolution.Allow:
		return refuse("the conflict %.16s is %s already", k.ID, k.State)
	}
	silent := Unanswered(c.Registry, k.Constraints, s.Signers)
	switch drawer := c.drawer(k.Reservation); {
	case resolution.Allow && silent != nil:
		return refuse("to set a constraint aside takes its root, or one that precedes it, and this still needs %s", strings.Join(slices.Compact(silent), ", "))
	case resolution.Allow && resolution.Expires <= format.TimeOf(tx.Now):
		return refuse("the resolution ran out at %.19s UTC", resolution.Expires)
	case resolution.Allow:
		k.State, k.Expires = Allowed, resolution.Expires
	case len(silent) == len(k.Constraints) && (drawer == nil || !slices.Contains(s.Signers, drawer.ID)):
		return refuse("its signer is no party to the conflict")
	default:
		k.State = format.Upheld
	}
	_, err = tx.Append(StatementRecord{s.Statement})
	return errors.Join(err, k.keep(tx))
}
