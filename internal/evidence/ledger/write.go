package ledger

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/writ/writ/verify/format"
)

// A Licence says for which tenant records may be written at a time, or why none may.
type Licence func(now format.Time) (tenant format.Name, err error)

// State is the tables beside the records, as a transaction or a reader sees them.
type State interface {
	Row(query string, args ...any) Row
	Rows(query string, args ...any) (*sql.Rows, error)
}

// A Row is the result of a query for one row.
type Row interface{ Scan(into ...any) error }

// A Tx is the records and changes of state that stand or fall together.
type Tx struct {
	Now time.Time

	ledger            *Ledger
	appended, changed bool
	urgent            bool
	licence           Licence
}

// Write runs change in a transaction. Once it returns nil the records have
// been synced to disk, unless all came from [Tx.AppendLazily]. State cannot
// change without a record. On an error the records may or may not be stored.
func (l *Ledger) Write(change func(*Tx) error) error {
	if err := l.Err(); err != nil {
		return err
	}
	tx := &Tx{ledger: l}
	if err := l.commit(tx, change); err != nil || !tx.appended {
		return err
	}
	if tx.urgent {
		return l.syncer.now()
	}
	l.syncer.soon()
	return nil
}

// View runs look between writes, so that it can use [Tx.Recall]. It must change nothing.
func (l *Ledger) View(look func(*Tx) error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return look(&Tx{ledger: l})
}

func (l *Ledger) commit(tx *Tx, change func(*Tx) error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	tx.Now, tx.licence = l.now().UTC().Truncate(time.Microsecond), l.licence
	if err := l.exec("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	committed := false
	defer func() {
		if !committed {
			// SQLite has often rolled back already, as on a full disk.
			_ = l.exec("ROLLBACK")
			l.tree = nil
			clear(l.recalled)
		}
	}()
	if err := change(tx); err != nil {
		return err
	}
	if tx.changed && !tx.appended {
		return errors.New("state changed without a record")
	}
	if err := l.exec("COMMIT"); err != nil {
		return err
	}
	committed, l.licence = true, tx.licence
	l.syncer.committed.Add(1)
	return nil
}

// Relicense puts the rest of the transaction under a licence, and if it commits, all later ones.
// With none, as at first, anything may be written and no record names a tenant.
func (tx *Tx) Relicense(licence Licence) { tx.licence = licence }

// Sync returns once every record so far is on disk.
func (l *Ledger) Sync() error {
	// A reader can see a commit just before it is counted.
	l.mu.Lock()
	l.syncer.committed.Add(1)
	l.mu.Unlock()
	return l.syncer.now()
}

// Append adds a record, and returns its index.
func (tx *Tx) Append(fact Fact) (uint64, error) {
	tx.urgent = true
	return tx.AppendLazily(fact)
}

// Record is [Tx.AppendLazily] for the record of a mere read, and otherwise [Tx.Append].
func (tx *Tx) Record(fact Fact, mereRead bool) error {
	tx.urgent = tx.urgent || !mereRead
	_, err := tx.AppendLazily(fact)
	return err
}

// AppendLazily adds a record that will survive the death of this process at
// once, and the loss of power after 100 ms. That is enough for a mere read.
func (tx *Tx) AppendLazily(fact Fact) (index uint64, err error) {
	l := tx.ledger
	if l.tree == nil {
		if l.tree, err = readTree(tx); err != nil {
			return 0, err
		}
	}
	topic := fact.Describe()
	h := header{Index: l.tree.End(), Time: format.TimeOf(tx.Now), Type: topic.Type}
	if tx.licence != nil {
		if h.Tenant, err = tx.licence(h.Time); err != nil {
			return 0, err
		}
	}
	body, err := encode(h, fact)
	if err != nil {
		return 0, fmt.Errorf("encode a %s record: %w", topic.Type, err)
	}
	hashes, err := grow(l.tree, body)
	if err != nil {
		return 0, err
	}
	tx.appended = true
	return h.Index, l.exec("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, nullif(?, ''))",
		int64(h.Index), tx.Now.UnixMicro(), topic.Type, topic.Run, topic.Verdict, hashes, string(body), topic.Outcome)
}

// Exec changes state.
func (tx *Tx) Exec(query string, args ...any) error {
	tx.changed, tx.urgent = true, true
	clear(tx.ledger.recalled)
	return tx.ledger.exec(query, args...)
}

// Recall reads one value of state by one key, or "" if there is no such row.
// It asks the database only if some state has changed since it last did.
func (tx *Tx) Recall(query, key string) (string, error) {
	value, ok := tx.ledger.recalled[[2]string{query, key}]
	if !ok {
		if err := tx.Row(query, key).Scan(&value); err != nil && !errors.Is(err, sql.ErrNoRows) {
			return "", err
		}
		tx.ledger.recalled[[2]string{query, key}] = value
	}
	return value, nil
}

// Row reads one row of state.
func (tx *Tx) Row(query string, args ...any) Row {
	statement, err := tx.ledger.prepare(query)
	if err != nil {
		return failedRow{err}
	}
	return statement.QueryRow(args...)
}

// Rows reads state.
func (tx *Tx) Rows(query string, args ...any) (*sql.Rows, error) {
	statement, err := tx.ledger.prepare(query)
	if err != nil {
		return nil, err
	}
	return statement.Query(args...)
}

type failedRow struct{ err error }

func (r failedRow) Scan(...any) error { return r.err }

func (l *Ledger) exec(query string, args ...any) error {
	statement, err := l.prepare(query)
	if err == nil {
		_, err = statement.Exec(args...)
	}
	if err != nil {
		return fmt.Errorf("write the ledger: %w", err)
	}
	return nil
}

func (l *Ledger) prepare(query string) (*sql.Stmt, error) {
	if statement := l.statements[query]; statement != nil {
		return statement, nil
	}
	statement, err := l.conn.PrepareContext(context.Background(), query)
	if err == nil {
		l.statements[query] = statement
	}
	return statement, err
}
