package ledger

import (
	"bytes"
	"cmp"
	"io"

	codes "modernc.org/sqlite/lib"
)

// Remains is a damaged ledger, open so that reading it changes nothing and gets as far as it can.
type Remains struct {
	State
	io.Closer
}

// OpenRemains opens what is left at path.
func OpenRemains(path string) (*Remains, error) {
	if err := checkLog(path); err != nil {
		return nil, err
	}
	// With a writable schema SQLite reads a file that is shorter than its header says.
	db, err := openDatabase(path, "mode=ro&_pragma=writable_schema(on)")
	return &Remains{pool{db}, db}, err
}

// WriteRecords writes each record that can be read and still has its hash, one a line, and counts them.
// It goes on past damage, as far as size.
func (r *Remains) WriteRecords(w io.Writer, size uint64) (count uint64, err error) {
	if own, err := Size(r); err == nil {
		size = max(size, min(own, size+maxUnsigned))
	}
	for next := uint64(0); ; {
		rows, err := rowsFrom(r, next)
		for _, row := range rows {
			if row.index != next && row.index >= size || row.index < next || row.kind == ArchivedType || !bytes.HasPrefix(row.hashes, row.leaf()) {
				next++
				continue
			}
			if _, err := w.Write(append(row.body, '\n')); err != nil {
				return count, err
			}
			count, next = count+1, row.index+1
		}
		if len(rows) == 0 {
			if next++; err == nil || next >= size {
				return count, nil
			}
		}
	}
}

// maxUnsigned bounds the search for records beyond the known size, as the highest index may itself be junk.
const maxUnsigned = 100_000

// CopyStart gives an empty ledger the transactions that come whole before the first damage, and what an export of them needs.
func (r *Remains) CopyStart(to *Ledger) error {
	return to.Write(func(*Tx) error {
		return cmp.Or(r.copyRecords(to.conn), to.conn.Exec("DELETE FROM archive"),
			r.copyTable(to.conn, "SELECT serial, line FROM commissions ORDER BY serial", "INSERT INTO commissions VALUES (?, ?)", 2),
			r.copyTable(to.conn, "SELECT file, records FROM archive", "INSERT INTO archive VALUES (?, ?)", 2),
			r.copyTable(to.conn, "SELECT part, start, digest FROM archive_parts", "INSERT INTO archive_parts VALUES (?, ?, ?)", 3))
	})
}

// copyRecords knows a transaction by its one time. Half of one could look like a breach, such as a grant with no use.
func (r *Remains) copyRecords(to Store) error {
	tree, err := TreeOf(0, nil)
	var transaction []row
	for err == nil {
		var rows []row
		rows, err = rowsFrom(r, tree.Size())
		if len(rows) == 0 && err == nil {
			return insertRows(to, transaction)
		}
		for _, next := range rows {
			if !next.extends(tree) {
				return nil
			}
			if len(transaction) > 0 && next.time != transaction[0].time {
				if err := insertRows(to, transaction); err != nil {
					return err
				}
				transaction = nil
			}
			transaction = append(transaction, next)
		}
	}
	return nil // what cannot be read is where the start ends
}

func insertRows(to Store, rows []row) (err error) {
	for _, r := range rows {
		err = cmp.Or(err, to.Exec(insertRecord, int64(r.index), r.time, r.kind, r.run, r.verdict, r.hashes, string(r.body), r.outcome))
	}
	return err
}

// copyTable copies rows until it meets damage.
func (r *Remains) copyTable(to Store, query, insert string, columns int) error {
	rows, err := r.Rows(query)
	if err != nil {
		return nil // the export says what it misses
	}
	defer rows.Close()
	values, into := make([]any, columns), make([]any, columns)
	for i := range into {
		into[i] = &values[i]
	}
	for rows.Next() {
		// A value of the wrong type is damage too.
		if err := cmp.Or(rows.Scan(into...), to.Exec(insert, values...)); resultOf(err) == codes.SQLITE_CONSTRAINT {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}
