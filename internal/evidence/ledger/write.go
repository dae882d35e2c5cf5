package ledger

import (
	"context"
	"database/sql"
	"fmt"
	"time"
)

// Write runs change in a transaction. Once it returns nil the records have
// been synced to disk, unless all came from [Tx.AppendLazily]. State cannot
// change without a record. On an error the records may or may not be stored.
func (l *Ledger) Write(change func(*Tx) error) error {
	tx := l.newTx()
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
	return look(l.newTx())
}

func (l *Ledger) newTx() *Tx { return &Tx{store: l.store, memory: &l.memory} }

func (l *Ledger) commit(tx *Tx, change func(*Tx) error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.Err(); err != nil {
		return err
	}
	tx.Now, tx.licence = l.now().UTC().Truncate(time.Microsecond), l.licence
	if err := l.store.Exec("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	committed := false
	defer func() {
		if !committed {
			l.rollBack()
		}
	}()
	if err := tx.run(change); err != nil {
		return err
	}
	if err := l.store.Exec("COMMIT"); err != nil {
		tree := tx.tree
		l.rollBack()
		if size, sizeErr := Size(l.conn); tx.appended && (sizeErr != nil || size >= tree.Size()) {
			l.syncer.fail(err)
		}
		return err
	}
	committed, l.licence = true, tx.licence
	l.syncer.committed.Add(1)
	return nil
}

func (l *Ledger) rollBack() {
	_ = l.conn.Exec("ROLLBACK") // SQLite has often done so already, as on a full disk
	l.memory = memory{}
}

// Sync returns once every record so far is on disk.
func (l *Ledger) Sync() error {
	// A reader can see a commit just before it is counted.
	l.mu.Lock()
	l.syncer.committed.Add(1)
	l.mu.Unlock()
	return l.syncer.now()
}

// A connection is the writer's [Store]. It prepares each statement once.
type connection struct {
	*sql.Conn
	statements map[string]*sql.Stmt
}

func (c connection) Row(query string, args ...any) Row {
	statement, err := c.prepare(query)
	if err != nil {
		return failedRow{err}
	}
	return statement.QueryRow(args...)
}

func (c connection) Rows(query string, args ...any) (Rows, error) {
	statement, err := c.prepare(query)
	if err != nil {
		return nil, err
	}
	return statement.Query(args...) //nolint:rowserrcheck // the caller's matter
}

type failedRow struct{ err error }

func (r failedRow) Scan(...any) error { return r.err }

func (c connection) Exec(query string, args ...any) error {
	statement, err := c.prepare(query)
	if err == nil {
		_, err = statement.Exec(args...)
	}
	if err != nil {
		return fmt.Errorf("write the ledger: %w", err)
	}
	return nil
}

func (c connection) prepare(query string) (*sql.Stmt, error) {
	if statement := c.statements[query]; statement != nil {
		return statement, nil
	}
	statement, err := c.PrepareContext(context.Background(), query)
	if err == nil {
		c.statements[query] = statement
	}
	return statement, err
}
