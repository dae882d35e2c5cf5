package approval

import (
	"database/sql"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/evidence/ledger"
)

// All returns every request that is still there, oldest first. Some may have expired.
func All(db ledger.State) ([]*Request, error) { return query(db, "TRUE") }

// ForHash returns the requests about one action hash.
func ForHash(db ledger.State, hash string) ([]*Request, error) {
	return query(db, "action_hash = ?", hash)
}

// Get returns the request with this id, or [ErrNotFound].
func Get(db ledger.State, id string) (*Request, error) {
	found, err := query(db, "id = ?", id)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%w: %s", ErrNotFound, id)
	}
	return found[0], nil
}

// Preview returns what was sealed with a request, or [ErrNotFound].
func Preview(db ledger.State, id string) (sealed []byte, err error) {
	err = db.Row("SELECT preview FROM requests WHERE id = ?", id).Scan(&sealed)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	return sealed, err
}

func query(db ledger.State, where string, args ...any) ([]*Request, error) {
	return ledger.Objects[Request](db, "SELECT body FROM requests WHERE "+where+" ORDER BY rowid", args...)
}

func (r *Request) insert(tx *ledger.Tx, sealedPreview []byte) error {
	body, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return tx.Exec("INSERT INTO requests (id, action_hash, run, body, preview) VALUES (?, ?, ?, ?, ?)",
		r.ID, r.ActionHash, r.Run, string(body), sealedPreview)
}

func (r *Request) update(tx *ledger.Tx) error {
	body, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return tx.Exec("UPDATE requests SET action_hash = ?, run = ?, body = ? WHERE id = ?", r.ActionHash, r.Run, string(body), r.ID)
}

func (r *Request) remove(tx *ledger.Tx) error {
	return tx.Exec("DELETE FROM requests WHERE id = ?", r.ID)
}
