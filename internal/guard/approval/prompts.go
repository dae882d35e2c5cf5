package approval

import (
	"database/sql"
	"errors"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
)

// lateYes is how long a prompt that seemed declined is remembered. One from a
// background task can outlast the turn.
const lateYes = 24 * time.Hour

// Prompt notes that a call was put to the agent's own prompt. No hook hears the
// answer: a result means yes, and the end of the turn means no.
func (r *Request) Prompt(tx *ledger.Tx, call string) error {
	return tx.Exec("INSERT OR REPLACE INTO prompts (run, call, request, action_hash, time) VALUES (?, ?, ?, ?, ?)",
		r.Run, call, r.ID, r.ActionHash, tx.Now.UnixMicro())
}

// AcceptPrompt records the weaker grant, if a call that ran had been put to the
// agent's prompt. The request ends, so that one yes is never worth two runs.
// If the caller knows which action ran, the prompt must have been about that.
func AcceptPrompt(tx *ledger.Tx, run, call, actionHash string) (prompted bool, err error) {
	subject := Subject{Run: run}
	err = tx.Row("SELECT request, action_hash FROM prompts WHERE run = ? AND call = ?", run, call).Scan(&subject.Request, &subject.ActionHash)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return false, nil
	case err != nil:
		return false, err
	case actionHash != "" && actionHash != subject.ActionHash:
		return false, ErrStale
	}
	_, answerErr := tx.Append(AnswerRecord{Subject: subject, Answer: Once, By: ByPrompt, Call: call})
	_, useErr := tx.Append(UseRecord{Subject: subject, Call: call, By: ByPrompt})
	return true, errors.Join(answerErr, useErr,
		tx.Exec("DELETE FROM prompts WHERE run = ? AND call = ?", run, call),
		tx.Exec("DELETE FROM requests WHERE id = ? AND body ->> 'state' IN (?, ?)", subject.Request, Open, Granted))
}

// DeclinePrompts records a no for each of a run's prompts that led to no result.
func DeclinePrompts(tx *ledger.Tx, run string) error {
	answers, err := openPrompts(tx, run)
	if err != nil || len(answers) == 0 {
		return err
	}
	for _, answer := range answers {
		_, err := tx.Append(answer)
		if err := errors.Join(err, tx.Exec("DELETE FROM requests WHERE id = ? AND run = ? AND body ->> 'state' = ?", answer.Request, run, Open)); err != nil {
			return err
		}
	}
	return errors.Join(
		tx.Exec("UPDATE prompts SET declined = TRUE WHERE run = ?", run),
		tx.Exec("DELETE FROM prompts WHERE declined AND time < ?", tx.Now.Add(-lateYes).UnixMicro()))
}

func openPrompts(db ledger.State, run string) ([]AnswerRecord, error) {
	return ledger.Collect(db, func(row ledger.Row, answer *AnswerRecord) error {
		*answer = AnswerRecord{Subject: Subject{Run: run}, Answer: Declined, By: ByPrompt}
		return row.Scan(&answer.Request, &answer.ActionHash, &answer.Call)
	}, "SELECT request, action_hash, call FROM prompts WHERE run = ? AND NOT declined ORDER BY time", run)
}
