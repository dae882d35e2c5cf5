package ledger

import (
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// page bounds how long one query holds its snapshot, which would otherwise keep
// the write-ahead log growing while a pager waits for a key.
const page = 1000

// A Reader reads committed records and state.
type Reader struct {
	State
	close func() error

	laterParts atomic.Pointer[[]Part] // of an archive that stands in for the ledger's own
}

// ReaderOf reads a ledger in another database, of which a [Filter] can use only From and Types.
func ReaderOf(db State) *Reader { return &Reader{State: db, close: func() error { return nil }} }

// Close releases the database.
func (r *Reader) Close() error { return r.close() }

type pool struct{ *sql.DB }

func (p pool) Row(query string, args ...any) Row { return p.QueryRow(query, args...) }

func (p pool) Rows(query string, args ...any) (Rows, error) {
	return p.Query(query, args...) //nolint:rowserrcheck // the caller's matter
}

// Column reads one column of every row of a query.
func Column[T any](db State, query string, args ...any) ([]T, error) {
	return Collect(db, func(row Row, value *T) error { return row.Scan(value) }, query, args...)
}

// Collect reads each row of a query into a value.
func Collect[T any](db State, scan func(Row, *T) error, query string, args ...any) (values []T, err error) {
	err = Each(db, func(row Row) error {
		values = append(values, *new(T))
		return scan(row, &values[len(values)-1])
	}, query, args...)
	if err != nil {
		return nil, err
	}
	return values, nil
}

// Each visits the rows of a query, until the first error.
func Each(db State, visit func(Row) error, query string, args ...any) error {
	rows, err := db.Rows(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Objects reads one column of JSON.
func Objects[T any](db State, query string, args ...any) ([]*T, error) {
	bodies, err := Column[[]byte](db, query, args...)
	objects := make([]*T, len(bodies))
	for i, body := range bodies {
		objects[i] = new(T)
		err = errors.Join(err, json.Unmarshal(body, objects[i]))
	}
	if err != nil || len(objects) == 0 {
		return nil, err
	}
	return objects, nil
}

// A Record is one canonical JSON fact, exactly as it was hashed.
type Record struct {
	Index uint64
	Time  time.Time
	Type  string
	Run   string
	Body  []byte
}

// A Filter picks records. Its zero value picks all but the archived.
type Filter struct {
	From     uint64 // the lowest index
	Types    []string
	Verdicts []string
	Run      string // a run's id, or the start of it
	WholeRun bool   // Run is all of an id
	NotRun   string // a run to leave out
	Outcome  string
	Since    time.Time
	Contains string // text anywhere in the record, in any ASCII case
	Archived bool   // those too, of which only the index, time, run and body are known
}

func (f Filter) where() (string, []any) {
	clause, args := "idx >= ?", []any{int64(f.From)}
	and := func(condition string, values ...any) {
		clause, args = clause+" AND "+condition, append(args, values...)
	}
	for column, values := range map[string][]string{"type": f.Types, "verdict": f.Verdicts} {
		if len(values) > 0 {
			clause += " AND " + column + " IN (?" + strings.Repeat(", ?", len(values)-1) + ")"
			for _, value := range values {
				args = append(args, value)
			}
		}
	}
	if !f.Archived {
		and("type != '" + ArchivedType + "'")
	}
	if f.onlyHeld() {
		and("verdict IN ('review', 'deny')") // as the index spells it
	}
	if f.WholeRun {
		and("run = ?", f.Run)
	} else if f.Run != "" {
		and("idx IN (SELECT idx FROM records WHERE run >= ? AND run < ?)", f.Run, f.Run+"\U0010FFFF")
	}
	if f.NotRun != "" {
		and("+run != ?", f.NotRun)
	}
	if f.Outcome != "" {
		and("outcome = ?", f.Outcome)
	}
	if !f.Since.IsZero() {
		and("+time >= ?", f.Since.UnixMicro())
	}
	if f.Contains != "" {
		quoted, _ := jsontext.AppendQuote(nil, f.Contains)
		literal := strings.NewReplacer("!", "!!", "%", "!%", "_", "!_").Replace(string(quoted[1 : len(quoted)-1]))
		and("body LIKE ? ESCAPE '!'", "%"+literal+"%")
	}
	return clause, args
}

// onlyHeld reports whether f picks only the rare verdicts, which have an index of their own.
func (f Filter) onlyHeld() bool {
	return len(f.Verdicts) > 0 && !slices.ContainsFunc(f.Verdicts, func(verdict string) bool { return verdict != "review" && verdict != "deny" })
}

// narrow turns a time into the index from which a scan can start.
func (r *Reader) narrow(f Filter) (Filter, error) {
	if f.Since.IsZero() || f.onlyHeld() {
		return f, nil
	}
	var first uint64
	err := r.Row(`SELECT coalesce(min(+idx), (SELECT max(idx) + 1 FROM records), 0)
		FROM records INDEXED BY records_by_time WHERE time >= ?`, f.Since.UnixMicro()).Scan(&first)
	f.From = max(f.From, first)
	return f, err
}

// Records yields the records that f picks, oldest first.
func (r *Reader) Records(f Filter) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		f, err := r.narrow(f)
		for err == nil {
			var records []Record
			records, err = r.Page(f, page)
			for _, record := range records {
				if !yield(record, nil) {
					return
				}
				f.From = record.Index + 1
			}
			if err == nil && len(records) < page {
				return
			}
		}
		yield(Record{}, err)
	}
}

// Page returns the first records that f picks.
func (r *Reader) Page(f Filter, limit int) ([]Record, error) {
	where, args := f.where()
	records, err := Collect(r, scanRecord, "SELECT idx, time, type, run, body FROM records WHERE "+where+" ORDER BY idx LIMIT ?", append(args, limit)...)
	if err = errors.Join(err, r.restore(records)); err != nil {
		return nil, err
	}
	return records, nil
}

func scanRecord(row Row, r *Record) error {
	return row.Scan(&r.Index, (*Micros)(&r.Time), &r.Type, &r.Run, &r.Body)
}

// Micros reads a time as the ledger's tables hold it.
type Micros time.Time

// Scan implements [sql.Scanner].
func (m *Micros) Scan(value any) error {
	micros, ok := value.(int64)
	if !ok {
		return fmt.Errorf("a time is stored as %T", value)
	}
	*m = Micros(time.UnixMicro(micros))
	return nil
}

// Last narrows f to the newest n records that it picks.
func (r *Reader) Last(f Filter, n int) (Filter, error) {
	f, err := r.narrow(f)
	if err != nil {
		return f, err
	}
	where, args := f.where()
	var first uint64
	err = r.Row("SELECT coalesce(min(idx), 0) FROM (SELECT idx FROM records WHERE "+where+" ORDER BY idx DESC LIMIT ?)",
		append(args, n)...).Scan(&first)
	f.From = max(f.From, first)
	return f, err
}

// Count returns how many records f picks for each type and verdict.
func (r *Reader) Count(f Filter) (map[Topic]int, error) {
	f, err := r.narrow(f)
	if err != nil {
		return nil, err
	}
	where, args := f.where()
	counts := map[Topic]int{}
	return counts, Each(r, func(row Row) error {
		var topic Topic
		var n int
		err := row.Scan(&topic.Type, &topic.Verdict, &n)
		counts[topic] = n
		return err
	}, "SELECT type, verdict, count(*) FROM records WHERE "+where+" GROUP BY 1, 2", args...)
}

// RunsNamed returns the run with an id or, if there is none, at most limit whose ids start with it.
func RunsNamed(db State, start string, limit int) ([]string, error) {
	ids, err := Column[string](db, "SELECT run FROM runs WHERE run >= ? AND run < ? ORDER BY run LIMIT ?", start, start+"\U0010FFFF", limit)
	if len(ids) > 1 && ids[0] == start {
		ids = ids[:1]
	}
	return ids, err
}
