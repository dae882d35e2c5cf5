package mandate

import (
	"database/sql"
	"errors"
	"math/big"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/format"
)

// A tally names a sum of draws. It outlives a registry, so that a new one never refills a resource by accident.
type tally string

func resourceTally(resource format.Name) tally { return tally(resource) }

func budgetTally(c format.Constraint) tally { return tally(c.Resource + " budget " + c.Name) }

func mandateTally(id format.Hash, resource format.Name) tally {
	return tally(string(resource) + " mandate " + string(id))
}

func (t tally) read(db ledger.State) (format.Amount, error) {
	var sum string
	err := db.Row("SELECT amount FROM tallies WHERE name = ?", string(t)).Scan(&sum)
	if err != nil {
		sum = "0"
	}
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return format.Amount(sum), err
}

// exceeds reports whether the tally and these amounts would add up to more than a limit.
func (t tally) exceeds(db ledger.State, limit format.Amount, more ...format.Amount) (bool, error) {
	sum, err := t.read(db)
	units := sum.Units()
	for _, amount := range more {
		units.Add(units, amount.Units())
	}
	return units.Cmp(limit.Units()) > 0, err
}

func (t tally) add(tx *ledger.Tx, units *big.Int) error {
	sum, err := t.read(tx)
	return errors.Join(err,
		tx.Exec("DELETE FROM tallies WHERE name = ?", string(t)),
		tx.Exec("INSERT INTO tallies VALUES (?, ?)", string(t), string(format.AmountOf(new(big.Int).Add(sum.Units(), units)))))
}
