package approval

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/verify/format"
)

// MaxRequests is far more than a person could answer.
const MaxRequests = 1000

// NewID returns an id that no request has, or [ErrTooMany].
func NewID(db ledger.State) (string, error) {
	for {
		var random [4]byte
		_, _ = rand.Read(random[:])
		id := hex.EncodeToString(random[:])
		var all, same int
		if err := db.Row("SELECT count(*), count(*) FILTER (WHERE id = ?) FROM requests", id).Scan(&all, &same); err != nil {
			return "", err
		}
		if all >= MaxRequests {
			return "", ErrTooMany
		}
		if same == 0 {
			return id, nil
		}
	}
}

// Ask puts a new request to the operator.
func (r *Request) Ask(tx *ledger.Tx, sealedPreview []byte, lifetime time.Duration) error {
	r.State, r.Created, r.Since, r.Expires = Open, tx.Now, tx.Now, tx.Now.Add(lifetime)
	var err error
	r.Asked, err = r.recordAsking(tx)
	return errors.Join(err, r.insert(tx, sealedPreview))
}

// AskAgain records an open request whose run or policy the caller has changed.
func (r *Request) AskAgain(tx *ledger.Tx) error {
	_, err := r.recordAsking(tx)
	return errors.Join(err, r.update(tx))
}

func (r *Request) recordAsking(tx *ledger.Tx) (uint64, error) {
	return tx.Append(RequestRecord{Subject: r.Subject(), Policy: r.Policy, Risk: r.Risk, Expires: r.Expires.Format(format.TimeLayout)})
}

// ClockSlack is how far the clock may be set back before what was granted for a time ends.
// Otherwise half an hour, given under a clock that was years ahead, would last for years.
const ClockSlack = 5 * time.Minute

// Live reports whether the request, or its answer, still stands.
func (r *Request) Live(now time.Time) bool {
	return now.Before(r.Expires) && now.After(r.Since.Add(-ClockSlack))
}

// Grants reports whether the request lets this run make the call.
func (r *Request) Grants(run string) bool {
	return r.State == Granted || r.State == RunGranted && r.Run == run
}

// An Answer is what an operator says to a request.
type Answer struct {
	ID     string `json:"id"`
	Choice Choice `json:"choice"`
	// Hash is the action hash that the operator saw, or the start of it.
	// If it is set, and is no longer the request's, the answer is refused.
	Hash string `json:"hash,omitempty"`
	Note string `json:"note,omitempty"`
	// Device names the browser or phone from which it came. Only the console sets it.
	Device string `json:"-"`
}

// Check refuses an answer, by the machine's own operator, that does not fit the request. The operator may
// change a no to a yes or take back a yes, but not say yes twice.
func (r *Request) Check(a Answer, now time.Time) error {
	switch {
	case a.Choice != Once && a.Choice != ForRun && a.Choice != Always && a.Choice != Reject:
		return fmt.Errorf("%q is not an answer", a.Choice)
	case !r.Live(now):
		return fmt.Errorf("%w: %s has expired", ErrNotFound, r.ID)
	case len(a.Hash) > len(r.ActionHash) || r.ActionHash[:len(a.Hash)] != a.Hash:
		return ErrStale
	case a.Choice == Reject:
		return nil
	case r.State == Granted || r.State == RunGranted:
		return ErrAnswered
	case r.Risk == policy.High && a.Choice != Once:
		return ErrHighRisk
	case r.Approvers > 0:
		return ErrQuorum
	case r.Vetoed:
		return ErrVetoed
	case r.Draw != nil && a.Choice != Once:
		return ErrDraws
	}
	return nil
}

// Answer records the operator's answer, which stands for lifetime.
// rule is the one that an answer of [Always] will add.
func (r *Request) Answer(tx *ledger.Tx, c *mandate.Charter, a Answer, rule string, lifetime time.Duration) error {
	if err := r.Check(a, tx.Now); err != nil {
		return err
	}
	record := AnswerRecord{Answer: a.Choice, Device: a.Device, Note: a.Note, Rule: rule}
	if a.Choice != Reject {
		if covering, err := c.Require(r.Question, tx.Now, c.OperatorHolders()...); err != nil {
			return err
		} else if covering != nil {
			record.Mandate = covering[0]
		}
	}
	return r.settle(tx, record, lifetime)
}

func (r *Request) settle(tx *ledger.Tx, record AnswerRecord, lifetime time.Duration) error {
	r.State = map[Choice]State{Once: Granted, Always: Granted, ForRun: RunGranted, Reject: Rejected}[record.Answer]
	r.Since, r.Expires, r.Note, r.Told, r.Mandate = tx.Now, tx.Now.Add(lifetime), record.Note, false, record.Mandate
	if r.State == Rejected {
		r.Yeses = nil
	}
	record.Subject, record.By, record.Expires = r.Subject(), ByOperator, r.Expires.Format(format.TimeLayout)
	_, err := tx.Append(record)
	return errors.Join(err, r.update(tx))
}

// Use spends a grant on one call.
func (r *Request) Use(tx *ledger.Tx, run, call string) error {
	if !r.Live(tx.Now) || !r.Grants(run) {
		return fmt.Errorf("request %s grants nothing to this call", r.ID)
	}
	if _, err := tx.Append(UseRecord{Subject: Subject{r.ID, r.ActionHash, run}, Call: call, By: ByOperator}); err != nil {
		return err
	}
	if r.State == RunGranted {
		return r.Tell(tx)
	}
	return r.remove(tx)
}

// Tell notes that the agent has heard the answer.
func (r *Request) Tell(tx *ledger.Tx) error {
	if r.Told {
		return nil
	}
	r.Told = true
	return r.update(tx)
}

// Untold returns the answers that a run has not heard.
func Untold(db ledger.State, run string) ([]*Request, error) {
	return query(db, "run = ? AND body ->> 'state' != 'open' AND body ->> 'told' IS NULL", run)
}

// CloseAll ends every request and grant.
func CloseAll(tx *ledger.Tx, why string) error {
	requests, err := All(tx)
	for _, request := range requests {
		err = errors.Join(err, request.Close(tx, why))
	}
	return err
}

// Close ends a request or a grant unused.
func (r *Request) Close(tx *ledger.Tx, why string) error {
	_, err := tx.Append(CloseRecord{Subject: r.Subject(), Why: why})
	return errors.Join(err, r.remove(tx))
}
