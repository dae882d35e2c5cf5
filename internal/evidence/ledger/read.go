package ledger

import (
	"database/sql"
	"errors"
	"iter"
	"slices"
	"strings"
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
}

// ReaderOf reads a ledger in another database, of which a [Filter] can use only From and Types.
func ReaderOf(db State) *Reader { return &Reader{db, func() error { return nil }} }

// Close releases the database.
func (r *Reader) Close() error { return r.close() }

type pool struct{ *sql.DB }

func (p pool) Row(query string, args ...any) Row { return p.QueryRow(query, args...) }

func (p pool) Rows(query string, args ...any) (Rows, error) {
	return p.Query(query, args...) //nolint:rowserrcheck // the caller's matter
}

// Column reads one column of every row of a query.
func Column[T any](db State, query string, args ...any) (values []T, err error) {
	rows, err := db.Rows(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var value T
		if err := rows.Scan(&value); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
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
func (r *Reader) Page(f Filter, limit int) (records []Record, err error) {
	where, args := f.where()
	rows, err := r.Rows("SELECT idx, time, type, run, body FROM records WHERE "+where+" ORDER BY idx LIMIT ?", append(args, limit)...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var record Record
		var micros int64
		if err := rows.Scan(&record.Index, &micros, &record.Type, &record.Run, &record.Body); err != nil {
			return nil, err
		}
		record.Time = time.UnixMicro(micros)
		records = append(records, record)
	}
	if err := errors.Join(rows.Err(), r.restore(records)); err != nil {
		return nil, err
	}
	return records, nil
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
	rows, err := r.Rows("SELECT type, verdict, count(*) FROM records WHERE "+where+" GROUP BY 1, 2", args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	counts := map[Topic]int{}
	for rows.Next() {
		var topic Topic
		var n int
		if err := rows.Scan(&topic.Type, &topic.Verdict, &n); err != nil {
			return nil, err
		}
		counts[topic] = n
	}
	return counts, rows.Err()
}

// RunsNamed returns the run with an id or, if there is none, at most limit whose ids start with it.
func RunsNamed(db State, start string, limit int) ([]string, error) {
	ids, err := Column[string](db, "SELECT run FROM runs WHERE run >= ? AND run < ? ORDER BY run LIMIT ?", start, start+"\U0010FFFF", limit)
	if len(ids) > 1 && ids[0] == start {
		ids = ids[:1]
	}
	return ids, err
}
