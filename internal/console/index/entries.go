package index

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/evidence/ledger"
)

// maxRecords is how many records of one entry are read. An agent can report a result any number of times.
const maxRecords = 40

// An Entry is the records of one call, oldest first, or a record that belongs to none.
type Entry struct {
	Records []ledger.Record
	More    int // how many later ones are left out
}

// Timeline returns up to limit of a run's entries, newest first, and the before with which to look further, or 0.
func (v View) Timeline(run Run, before uint64, limit int) (entries []Entry, further uint64, err error) {
	indexes, err := ledger.Column[uint64](v.file, "SELECT idx FROM entries WHERE run = ? AND idx < ? ORDER BY idx DESC LIMIT ?", run.id, cmp.Or(before, math.MaxInt64), limit+1)
	if err != nil {
		return nil, 0, err
	}
	if len(indexes) > limit {
		indexes, further = indexes[:limit], indexes[limit-1]
	}
	entries, err = v.Entries(indexes)
	return entries, further, err
}

// Entries returns those that begin at some indexes.
func (v View) Entries(firsts []uint64) ([]Entry, error) {
	laters, err := ledger.Column[string](v.file, "SELECT later FROM json_each(?) CROSS JOIN entries ON idx = value ORDER BY key", list(firsts))
	if err != nil || len(laters) != len(firsts) {
		return nil, cmp.Or(err, errAstray)
	}
	entries := make([]Entry, len(firsts))
	var wanted []uint64
	for i, first := range firsts {
		offsets := strings.Fields("0" + laters[i])
		entries[i].More = max(0, len(offsets)-maxRecords)
		for _, field := range offsets[:len(offsets)-entries[i].More] {
			offset, _ := strconv.ParseUint(field, 10, 32)
			wanted, entries[i].Records = append(wanted, first+offset), append(entries[i].Records, ledger.Record{Index: first + offset})
		}
	}
	records, err := recordsAt(v.ledger, wanted)
	if err == nil && len(records) != len(wanted) {
		err = errAstray
	}
	for _, entry := range entries {
		for i, record := range entry.Records {
			entry.Records[i] = records[record.Index]
		}
	}
	return entries, err
}

// ErrNoAction is the error for a record that is no decision.
var ErrNoAction = errors.New("the ledger has no such decision")

// ActionAt reads one decision from the ledger itself.
func ActionAt(l *ledger.Reader, index uint64) (Action, error) {
	records, err := recordsAt(l, []uint64{index})
	if err != nil {
		return Action{}, err
	}
	return ActionOf(records[index])
}

// ActionOf reads the record of a decision.
func ActionOf(record ledger.Record) (Action, error) {
	if record.Type != "decision" {
		return Action{}, ErrNoAction
	}
	a := Action{Index: record.Index, Time: record.Time}
	err := json.Unmarshal(record.Body, &a.DecisionRecord)
	return a, err
}

func recordsAt(l *ledger.Reader, indexes []uint64) (map[uint64]ledger.Record, error) {
	records := map[uint64]ledger.Record{}
	return records, ledger.Each(l, func(row ledger.Row) error {
		var r ledger.Record
		err := row.Scan(&r.Index, (*ledger.Micros)(&r.Time), &r.Type, &r.Run, &r.Body)
		records[r.Index] = r
		return err
	}, "SELECT idx, time, records.type, run, body FROM json_each(?) CROSS JOIN records ON idx = value", list(indexes))
}

// list writes numbers as a JSON array.
func list(numbers []uint64) string { return strings.ReplaceAll(fmt.Sprint(numbers), " ", ",") }
