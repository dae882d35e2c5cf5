package authority

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/format"
)

// Scrub reads all of a ledger, and checks the signatures of its commissions too.
func Scrub(ctx context.Context, db *ledger.Reader) error {
	if err := db.Scrub(ctx); err != nil {
		return err
	}
	last, err := lastSerial(db)
	if err != nil {
		return err
	}
	for line, err := range Lines(db, 1, last) {
		if err != nil {
			return err
		}
		if _, err := CheckCommission(line); err != nil {
			return ledger.Damagef("a commission is refused, as %w", err)
		}
	}
	return nil
}

// Scrub holds the instance if its ledger is damaged, since no package could show what was recorded from then on.
func (i *Instance) Scrub(ctx context.Context) error {
	damage := Scrub(ctx, i.Ledger.Reader)
	if !ledger.IsDamage(damage) {
		return damage
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	held := *i.standing.Load()
	held.hold = &Hold{Damaged, damage.Error(), AfterDamage}
	i.standing.Store(&held)
	return i.Ledger.Write(func(tx *ledger.Tx) error {
		tx.Relicense(held.admit)
		return nil
	})
}

// VouchForStart signs the first part of a ledger that is damaged further on. The checkpoint has
// the time of that part's last record, so that it never says that nothing came later.
func (k Keyring) VouchForStart(start *ledger.Reader, running Identity) (Issue, error) {
	var serial uint64
	var end format.Time
	head, err := start.Head()
	if err = cmp.Or(err, start.Row("SELECT count(*) FROM records WHERE type = 'commission'").Scan(&serial)); err != nil {
		return Issue{}, err
	} else if serial == 0 {
		return Issue{}, errors.New("the damage comes before the first commission")
	}
	for record, err := range start.Records(ledger.Filter{From: head.Size - 1, Archived: true}) {
		if err != nil {
			return Issue{}, err
		}
		end = format.TimeOf(record.Time)
	}
	s := new(standing)
	for line, err := range Lines(start, serial, serial) {
		if err == nil {
			s.commission, err = CheckCommission(line)
		}
		if err != nil {
			return Issue{}, errors.New("the commission under which it was written is damaged")
		}
	}
	if kept, _ := k.recall(); kept == nil || !maps.Equal(kept.Commission.Code, running.Code) {
		return Issue{}, errors.New(holdForCode.Why)
	} else if s.key, err = k.instanceKey(s.commission.Key.ID()); err != nil {
		return Issue{}, errors.New("the key under which it was written is no longer here")
	}
	return Issue{s.key.signCheckpoint(s.describe(head, end)), serial, s.key}, nil
}
