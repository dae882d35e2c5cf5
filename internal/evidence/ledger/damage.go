package ledger

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// ScrubLimit is the size of file beyond which [Reader.Scrub] takes too long to run unasked.
const ScrubLimit = 128 << 20

var errDamaged = errors.New("the ledger is damaged")

// Damagef returns an error for which [IsDamage] holds.
func Damagef(form string, args ...any) error {
	return fmt.Errorf("%w: %w", errDamaged, fmt.Errorf(form, args...))
}

// IsDamage tells a ledger whose content is wrong from one that is newer, locked, another user's or on a full disk.
func IsDamage(err error) bool {
	return errors.Is(err, errDamaged) || resultOf(err) == codes.SQLITE_CORRUPT || resultOf(err) == codes.SQLITE_NOTADB
}

// resultOf returns SQLite's primary code for an error, or zero.
func resultOf(err error) int {
	if fault, ok := errors.AsType[*sqlite.Error](err); ok {
		return fault.Code() & 0xff
	}
	return 0
}

// LogOf returns the path of a ledger's write-ahead log, which may hold its newest records.
func LogOf(path string) string { return path + "-wal" }

// checkLog refuses a log that has lost its database, since SQLite would delete it.
func checkLog(path string) error {
	if log, err := os.Stat(LogOf(path)); err != nil || log.Size() == 0 {
		return nil //nolint:nilerr // there is nothing to lose
	}
	if file, err := os.Stat(path); errors.Is(err, os.ErrNotExist) || err == nil && file.Size() == 0 {
		return Damagef("only its write-ahead log is left")
	}
	return nil
}

// Scrub reads every page, and hashes every record again.
func (r *Reader) Scrub(ctx context.Context) error {
	var verdict string
	if err := r.Row("PRAGMA quick_check(1)").Scan(&verdict); err != nil {
		return err
	} else if verdict != "ok" {
		return Damagef("%s", strings.Join(strings.Fields(verdict), " "))
	}
	tree, err := TreeOf(0, nil)
	for more := true; more && err == nil; {
		var rows []row
		rows, err = rowsFrom(r, tree.Size())
		for _, row := range rows {
			if !row.extends(tree) {
				return Damagef("record %d is missing or altered", row.index)
			}
		}
		more, err = len(rows) == page, errors.Join(err, ctx.Err())
	}
	return err
}

// A row is a record as it is stored.
type row struct {
	index                       uint64
	time                        int64
	kind, run, verdict, outcome string
	hashes, body                []byte
}

// rowsFrom returns a page, or as much of it as came before an error.
func rowsFrom(db State, index uint64) (found []row, err error) {
	rows, err := db.Rows(`SELECT idx, time, type, run, verdict, coalesce(outcome, ''), hashes, body
		FROM records WHERE idx >= ? ORDER BY idx LIMIT ?`, int64(index), page)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var r row
		if err := rows.Scan(&r.index, &r.time, &r.kind, &r.run, &r.verdict, &r.outcome, &r.hashes, &r.body); err != nil {
			return found, Damagef("%w", err)
		}
		found = append(found, r)
	}
	return found, rows.Err()
}

// leaf takes an archived record's hash on trust, as its text is elsewhere.
func (r row) leaf() []byte {
	if r.kind == ArchivedType && len(r.hashes) >= hasher.Size() {
		return r.hashes[:hasher.Size()]
	}
	return hasher.HashLeaf(r.body)
}

// extends adds the row to a tree, and reports whether it was the next, and had the right hashes.
func (r row) extends(tree *Tree) bool {
	hashes, err := tree.growBy(r.leaf())
	return err == nil && r.index == tree.Size()-1 && bytes.Equal(hashes, r.hashes)
}
