package export

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/format"
)

// maxComparable is how many of the latest checkpoints a partial package can be compared with. Each adds a few gaps.
const maxComparable = 1000

// ErrNoRun is the error for an id that picks no run, or several.
var ErrNoRun = errors.New("no one run has that id")

func findRun(db ledger.State, start string) (string, error) {
	ids, err := ledger.RunsNamed(db, start, 2)
	switch {
	case err != nil:
		return "", err
	case len(ids) == 0:
		return "", fmt.Errorf("%w: `writ log --type run` lists them", ErrNoRun)
	case len(ids) > 1:
		return "", fmt.Errorf("%w: it could be %s", ErrNoRun, strings.Join(ids, " or "))
	}
	return ids[0], nil
}

// contextQuery finds what a replay of a part needs of the other records: who wrote
// it and, for a run, the rules of its workspace and its team, every draw, and the whole life of its requests.
const contextQuery = `
WITH span AS (
  SELECT min(idx) AS first, max(idx) AS last FROM (
    SELECT idx FROM records WHERE run = :run UNION ALL SELECT idx FROM records WHERE outcome = :outcome
  ) WHERE idx < :size
), place AS (
  SELECT body ->> 'workspace' AS workspace FROM records WHERE run = :run AND type = 'run' LIMIT 1
), settings AS MATERIALIZED (
  SELECT idx, type FROM records WHERE type = 'start'
  UNION ALL SELECT idx, type FROM records, place WHERE type = 'policy' AND body ->> 'workspace' = workspace
  UNION ALL SELECT idx, type FROM records, place WHERE type = 'trust' AND body ->> 'workspace' = workspace
), approvals AS MATERIALIZED (
  SELECT idx, run, body ->> 'request' AS request FROM records WHERE type = 'request'
  UNION ALL SELECT idx, run, body ->> 'request' FROM records WHERE type = 'answer'
  UNION ALL SELECT idx, run, body ->> 'request' FROM records WHERE type = 'use'
  UNION ALL SELECT idx, run, body ->> 'request' FROM records WHERE type = 'close'
  UNION ALL SELECT idx, run, body ->> 'request' FROM records WHERE type = 'vote'
), team AS MATERIALIZED (
  SELECT idx, type FROM records INDEXED BY records_of_team WHERE type IN ('statement', 'join', 'leave', 'reservation', 'conflict', 'settle')
)
SELECT idx FROM records WHERE type = 'commission' AND idx < :size
UNION SELECT idx FROM team WHERE idx < :size AND (:run IS NOT NULL OR type IN ('join', 'leave'))
UNION SELECT max(idx) FROM settings, span WHERE idx < first GROUP BY type
UNION SELECT idx FROM settings, span WHERE idx BETWEEN first AND last
UNION SELECT idx FROM approvals, span WHERE idx < last AND run != :run AND request IN (SELECT request FROM approvals WHERE run = :run)
ORDER BY 1`

// A selection writes some records, in order, and a gap for all that lies between them.
type selection struct {
	*parcel
	next    uint64   // the first record that is not covered yet
	context []uint64 // those still to come
	heads   []uint64 // sizes that no gap may skip, so that a verifier can compare them
}

func (p *parcel) writePart() (err error) {
	s, run := selection{parcel: p}, sql.Null[string]{V: p.filter.Run, Valid: p.filter.WholeRun}
	if s.context, err = ledger.Column[uint64](p.db, contextQuery, sql.Named("run", run), sql.Named("outcome", p.filter.Outcome), sql.Named("size", p.issue.Size)); err != nil {
		return err
	}
	if s.heads, err = p.heads(); err != nil {
		return err
	}
	err = p.each(p.filter, func(record ledger.Record) error { return s.add(record.Index, record.Body) })
	return errors.Join(err, s.reach(p.issue.Size))
}

func (p *parcel) heads() ([]uint64, error) {
	heads, err := ledger.Column[uint64](p.db, "SELECT size FROM issued ORDER BY size DESC LIMIT ?", maxComparable)
	if err != nil {
		return nil, err
	}
	commissions, err := authority.Commissions(p.db)
	for _, c := range commissions {
		heads = append(heads, c.Head.Size)
	}
	slices.Sort(heads)
	return heads, err
}

func (s *selection) add(index uint64, body []byte) error {
	if err := s.reach(index); err != nil {
		return err
	}
	s.next++
	return s.line(body)
}

// reach covers all that comes before an index.
func (s *selection) reach(index uint64) error {
	for len(s.context) > 0 && s.context[0] < index {
		var body []byte
		context := s.context[0]
		s.context = s.context[1:]
		if err := s.db.Row("SELECT body FROM records WHERE idx = ?", context).Scan(&body); err != nil {
			return err
		}
		if err := s.add(context, body); err != nil {
			return err
		}
	}
	for ; len(s.heads) > 0 && s.heads[0] < index; s.heads = s.heads[1:] {
		if err := s.skipTo(s.heads[0]); err != nil {
			return err
		}
	}
	return s.skipTo(index)
}

func (s *selection) skipTo(index uint64) error {
	if index <= s.next {
		return nil
	}
	subtrees, err := ledger.Subtrees(s.db, s.next, index)
	for _, subtree := range subtrees {
		err = errors.Join(err, s.line(format.Line(format.GapTag, subtree.Level, format.HashOf(subtree.Hash))))
	}
	s.next = index
	return err
}
