package authority

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/format"
)

// Lines yields the lines of the commissions from one serial to another, oldest first.
func Lines(db ledger.State, first, last uint64) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for serial := first; serial <= last; serial++ {
			var line []byte
			if err := db.Row("SELECT line FROM commissions WHERE serial = ?", serial).Scan(&line); err != nil {
				yield(nil, fmt.Errorf("read commission %d: %w", serial, err))
				return
			}
			if !yield(line, nil) {
				return
			}
		}
	}
}

func lastSerial(db ledger.State) (serial uint64, err error) {
	err = db.Row("SELECT coalesce(max(serial), 0) FROM commissions").Scan(&serial)
	return serial, err
}

// Commissions returns them all, oldest first, without their signatures.
func Commissions(db ledger.State) (all []format.Signed, err error) {
	last, err := lastSerial(db)
	if err != nil {
		return nil, err
	}
	for line, err := range Lines(db, 1, last) {
		if err != nil {
			return nil, err
		}
		c, err := parseCommission(line)
		if err != nil {
			return nil, fmt.Errorf("commission %d is damaged: %w", len(all)+1, err)
		}
		c.Envelope = nil
		all = append(all, c)
	}
	return all, nil
}

// Anchor returns every root that has commissioned the ledger, and every revocation.
func Anchor(db ledger.State) (*format.Anchor, error) {
	all, err := Commissions(db)
	anchor := format.NewAnchor()
	for _, c := range all {
		if _, listed := anchor.Root(c.Root.ID()); !listed {
			anchor.Roots = append(anchor.Roots, c.Root)
		}
		anchor.Revoked = append(anchor.Revoked, c.Revokes...)
	}
	return anchor, err
}

const (
	// shortestID keeps a slip of the hand from naming a key.
	shortestID = 8
	// maxSpared keeps a commission that revokes a key and a root within a package's limit for a line.
	maxSpared = 20_000
)

func withdraws(id format.Hash) func(format.Revocation) bool {
	return func(r format.Revocation) bool { return r.Key == id }
}

// revocations withdraws the named keys and roots. A root takes with it the keys that it commissioned, as a verifier checks both.
// It also repeats those of the remembered revocations that the ledger has lost.
func revocations(db ledger.State, names []string, remembered []format.Revocation) (revoked []format.Revocation, err error) {
	all, err := Commissions(db)
	if err != nil {
		return nil, err
	}
	for _, revocation := range remembered {
		if !slices.ContainsFunc(all, func(c format.Signed) bool { return slices.ContainsFunc(c.Revokes, withdraws(revocation.Key)) }) {
			revoked = append(revoked, revocation)
		}
	}
	for _, name := range names {
		var revocation format.Revocation
		for _, c := range all {
			for _, id := range []format.Hash{c.Key.ID(), c.Root.ID()} {
				if len(name) < shortestID || !strings.HasPrefix(string(id), name) {
					continue
				}
				if revocation.Key != "" && revocation.Key != id {
					return nil, refuse("%s names more than one key: give more of the id", name)
				}
				issued, err := ledger.Column[format.Hash](db, "SELECT id FROM issued WHERE serial = ? ORDER BY size", c.Serial)
				if err != nil {
					return nil, err
				}
				revocation = format.Revocation{Key: id, Spared: append(revocation.Spared, issued...)}
			}
		}
		if revocation.Key == "" {
			return nil, refuse("%q is not the id of a key or a root of this ledger: `writ authority show` lists them", name)
		}
		revocation.Spared = revocation.Spared[max(len(revocation.Spared)-maxSpared, 0):]
		if !slices.ContainsFunc(revoked, withdraws(revocation.Key)) {
			revoked = append(revoked, revocation)
		}
	}
	return revoked, nil
}
