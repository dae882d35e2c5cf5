package outcome

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/evidence/ledger"
)

// A file's name may not be UTF-8.
var anyBytes = jsontext.AllowInvalidUTF8(true)

// ErrNone is the error for an outcome that a workspace does not have.
var ErrNone = errors.New("there is no such outcome here")

// Find returns a workspace's outcome with this id. With no id it is the one that
// governs, or else the newest that is open, or else the newest.
func Find(db ledger.State, workspace, id string) (*Outcome, error) {
	found, err := query(db, "workspace = ?1 AND (?2 = '' OR key = ?3) ORDER BY governs DESC, state = 'proposed' DESC, changed DESC LIMIT 1", workspace, id, Key(workspace, id))
	switch {
	case err != nil:
		return nil, err
	case len(found) > 0:
		return found[0], nil
	case id == "":
		return nil, fmt.Errorf("%w: `writ outcome new` helps to write one, and `writ outcome open` proposes it", ErrNone)
	}
	return nil, fmt.Errorf("%w: `writ outcome list` shows those that there are", ErrNone)
}

// Governing returns the outcome whose basis bounds work in a workspace, or nil.
func Governing(db ledger.State, workspace string) (*Outcome, error) {
	found, err := query(db, "workspace = ? AND governs", workspace)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], err
}

// All returns a workspace's outcomes, oldest first.
func All(db ledger.State, workspace string) ([]*Outcome, error) {
	return query(db, "workspace = ? ORDER BY changed", workspace)
}

func query(db ledger.State, where string, args ...any) (found []*Outcome, err error) {
	bodies, err := ledger.Column[[]byte](db, "SELECT body FROM outcomes WHERE "+where, args...)
	for _, body := range bodies {
		o := new(Outcome)
		if err := json.Unmarshal(body, o); err != nil {
			return nil, err
		}
		found = append(found, o)
	}
	return found, err
}

// Save appends the records, and stores the outcome as they leave it.
func (o *Outcome) Save(tx *ledger.Tx, facts ...ledger.Fact) (err error) {
	var index uint64
	for _, fact := range facts {
		if index, err = tx.Append(fact); err != nil {
			return err
		}
	}
	body, err := json.Marshal(o, anyBytes)
	if err != nil {
		return err
	}
	if o.Round == nil || o.Round.Review == nil {
		err = tx.Exec("DELETE FROM packets WHERE outcome = ?", o.Key())
	}
	// Not "OR REPLACE", which would settle a second governing outcome by dropping the first.
	return errors.Join(err, tx.Exec("INSERT INTO outcomes VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (key) DO UPDATE SET state = ?3, governs = ?4, changed = ?5, body = ?6",
		o.Key(), o.Workspace, string(o.State), o.Open() && o.Basis != nil, index, string(body)))
}
