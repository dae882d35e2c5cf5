package council

import (
	"cmp"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/evidence/ledger"
)

// stored is a row of the table of sittings.
type stored struct {
	id     string
	began  time.Time
	status sitting.Status
	budget int
	matter matter
	result *sitting.Sitting
}

// find returns the sitting whose id starts so or, with no start, the latest.
func find(db ledger.State, start string) (s stored, err error) {
	ids, err := ledger.Column[string](db, "SELECT id FROM sittings WHERE instr(id, ?) = 1 ORDER BY began DESC LIMIT 2", start)
	switch {
	case err != nil:
		return s, err
	case len(ids) == 0 && start == "":
		return s, errors.New("the council has not sat yet: `writ council QUESTION` asks it")
	case len(ids) == 0:
		return s, fmt.Errorf("there is no sitting %q: `writ council list` shows them", start)
	case len(ids) > 1 && start != "":
		return s, fmt.Errorf("several sittings start with %q: give more of the id", start)
	}
	var began int64
	var matter, result []byte
	if err := db.Row("SELECT id, time, status, budget, matter, result FROM sittings JOIN records ON idx = began WHERE id = ?", ids[0]).
		Scan(&s.id, &began, &s.status, &s.budget, &matter, &result); err != nil {
		return s, err
	}
	if s.began, err = time.UnixMicro(began).UTC(), json.Unmarshal(matter, &s.matter); err == nil && result != nil {
		err = json.Unmarshal(result, &s.result)
	}
	return s, err
}

// A Listing is one line about a sitting.
type Listing struct {
	ID       string         `json:"id"`
	Began    time.Time      `json:"began"`
	Status   sitting.Status `json:"status"`
	Question string         `json:"question"`
	Compares int            `json:"compares,omitzero"` // how many claims, if it is a comparison
}

// List returns every sitting, oldest first.
func (c *Council) List() (all []Listing, err error) {
	return ledger.Collect(c.Ledger, func(row ledger.Row, l *Listing) error {
		err := row.Scan(&l.ID, (*ledger.Micros)(&l.Began), &l.Status, &l.Question, &l.Compares)
		l.Began, l.Status = l.Began.UTC(), c.present(l.ID, l.Status)
		return err
	}, `SELECT id, time, status, body ->> 'question', coalesce(json_array_length(body, '$.claims'), 0)
		FROM sittings JOIN records ON idx = began ORDER BY began`)
}

// open returns the id of the unfinished sitting on a matter, or of a new one.
func (c *Council) open(m matter, r Motion) (id string, err error) {
	body, err := canon.Marshal(m)
	if err != nil {
		return "", err
	}
	fingerprint := c.Key.Digest("writ/council-matter", body)
	err = c.Ledger.Write(func(tx *ledger.Tx) error {
		err := tx.Row("SELECT id FROM sittings WHERE fingerprint = ? AND result IS NULL AND NOT ? ORDER BY began DESC", fingerprint, r.Fresh).Scan(&id)
		if !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		var random [5]byte
		_, _ = rand.Read(random[:])
		id = hex.EncodeToString(random[:])
		budget := cmp.Or(r.Budget, DefaultBudget)
		index, err := tx.Append(OpeningRecord{id, m.Question, c.attachments(m), m.Claims, m.Seats, budget})
		if err != nil {
			return err
		}
		return tx.Exec("INSERT INTO sittings VALUES (?, ?, ?, ?, ?, ?, NULL)", id, int64(index), fingerprint, string(sitting.Running), budget, string(body))
	})
	return id, err
}

func (c *Council) attachments(m matter) (all []sitting.Attachment) {
	for _, f := range m.Files {
		all = append(all, sitting.Attachment{Name: f.Name, Bytes: len(f.Text), Digest: c.Key.Digest("writ/content", []byte(f.Text)), Masked: f.Masked})
	}
	return all
}

func (c *Council) replies(id string) (minutes, error) {
	bodies, err := ledger.Column[[]byte](c.Ledger, "SELECT body FROM replies JOIN records USING (idx) WHERE sitting = ? ORDER BY idx", id)
	replies := make(minutes, len(bodies))
	for i, body := range bodies {
		err = errors.Join(err, json.Unmarshal(body, &replies[i]))
	}
	return replies, err
}

func (c *Council) keep(reply ReplyRecord, budget int) error {
	return c.Ledger.Write(func(tx *ledger.Tx) error {
		index, err := tx.Append(reply)
		if err != nil {
			return err
		}
		return errors.Join(
			tx.Exec("INSERT INTO replies VALUES (?, ?)", reply.Sitting, int64(index)),
			tx.Exec("UPDATE sittings SET status = ?1, budget = ?2 WHERE id = ?3 AND (status, budget) != (?1, ?2)", string(sitting.Running), budget, reply.Sitting))
	})
}

func (c *Council) conclude(s *sitting.Sitting) error {
	record := ConclusionRecord{Sitting: s.ID, Status: s.Status, Budget: s.Budget, Seats: s.Seats}
	var result *string
	if s.Status.Final() {
		body, err := canon.Marshal(s)
		if err != nil {
			return err
		}
		result = new(string(body))
		record.Claims, record.Synthesis, record.Comparison, record.Flags = verdictsOnly(s.Claims), s.Synthesis, countsOnly(s.Comparison), s.Flags
	}
	return c.Ledger.Write(func(tx *ledger.Tx) error {
		if _, err := tx.Append(record); err != nil {
			return err
		}
		return tx.Exec("UPDATE sittings SET status = ?, budget = ?, result = ? WHERE id = ?", string(s.Status), s.Budget, result, s.ID)
	})
}

// verdictsOnly leaves out the words that the reply records hold already.
func verdictsOnly(claims []sitting.Claim) (brief []sitting.Claim) {
	for _, claim := range claims {
		checks := claim.Checks
		claim.Checks, claim.Wordings = nil, nil
		for _, check := range checks {
			claim.Checks = append(claim.Checks, sitting.Check{Seat: check.Seat, Verdict: check.Verdict, Failure: check.Failure})
		}
		brief = append(brief, claim)
	}
	return brief
}

func countsOnly(c *sitting.Comparison) *sitting.Comparison {
	if c == nil {
		return nil
	}
	counts := *c
	counts.Pairs = nil
	return &counts
}
