package guard

import (
	"errors"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/replay"
)

var errDistrusted = errors.New("the operator has just changed which of the repository's rules are trusted: make the call again")

// notePolicy makes sure that a replay would find these rules in force in the workspace.
func notePolicy(tx *ledger.Tx, workspace string, rules Rules) error {
	if rules.trusted != "" {
		if trusted, err := tx.Recall("SELECT digest FROM trust WHERE workspace = ?", workspace); err != nil {
			return err
		} else if trusted != rules.trusted {
			return errDistrusted
		}
	}
	last, err := tx.Recall("SELECT digest FROM policies WHERE workspace = ?", workspace)
	if last == rules.Digest || err != nil {
		return err
	}
	record := PolicyRecord{Workspace: workspace, Digest: rules.Digest, Sources: rules.Sources}
	encoded, err := canon.Marshal(record)
	if err != nil {
		return err
	}
	var begins int
	if err := tx.Row("SELECT coalesce(max(ends), 0) FROM policies").Scan(&begins); err != nil {
		return err
	}
	// The second overhead is more than the record's header adds, so Writ forgets a policy before a verifier does.
	ends := begins + len(encoded) + 2*replay.PolicyOverhead
	_, err = tx.Append(record)
	return errors.Join(err,
		tx.Exec("INSERT OR REPLACE INTO policies VALUES (?, ?, ?, ?)", workspace, rules.Digest, begins, ends),
		tx.Exec("DELETE FROM policies WHERE begins < ?", ends-replay.PolicyMemory))
}
