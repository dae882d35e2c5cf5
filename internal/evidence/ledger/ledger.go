// Package ledger is Writ's append-only log: canonical JSON records in an
// RFC 6962 Merkle tree, kept in SQLite beside the state that they explain.
//
// A [Tx] is the one way to change either. The hub runs the same on PostgreSQL, through [Within].
package ledger

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// A Ledger is the one writer of a database. It is safe for concurrent use.
type Ledger struct {
	*Reader
	now    func() time.Time
	syncer *syncer

	mu      sync.Mutex
	pool    *sql.DB
	conn    connection
	store   Store // conn, or what stands in front of it
	memory  memory
	licence Licence
}

// Open opens the ledger at path for writing, creating or migrating it as needed.
// The caller must be its only writer.
func Open(path string, now func() time.Time) (*Ledger, error) {
	return OpenThrough(path, now, func(direct Store) Store { return direct })
}

// OpenThrough is [Open] with each statement of a write passed through another store, such as one that fails.
func OpenThrough(path string, now func() time.Time, through func(Store) Store) (_ *Ledger, err error) {
	l := &Ledger{now: now, conn: connection{statements: map[string]*sql.Stmt{}}}
	defer func() {
		if err != nil {
			err = cannotOpen(path, errors.Join(err, l.Close()))
		}
	}()
	if err = checkLog(path); err != nil {
		return nil, err
	}
	// At NORMAL a commit reaches the kernel, which outlives this process. The syncer does the rest.
	if l.pool, err = openDatabase(path, "_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)"); err != nil {
		return nil, err
	}
	if l.conn.Conn, err = l.pool.Conn(context.Background()); err != nil {
		return nil, err
	}
	l.store = through(l.conn)
	if err = migrate(l.conn.Conn); err != nil {
		return nil, err
	}
	if l.syncer, err = newSyncer(LogOf(path)); err != nil {
		return nil, err
	}
	l.Reader, err = OpenReader(path)
	return l, err
}

// Close syncs what is left and releases the database.
func (l *Ledger) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	var errs []error
	if l.Reader != nil {
		errs = append(errs, l.Reader.Close())
	}
	if l.syncer != nil {
		errs = append(errs, l.syncer.close())
	}
	for _, statement := range l.conn.statements {
		errs = append(errs, statement.Close())
	}
	if l.conn.Conn != nil {
		errs = append(errs, l.conn.Close())
	}
	if l.pool != nil {
		errs = append(errs, l.pool.Close())
	}
	return errors.Join(errs...)
}

// Err reports a write that failed and may yet be stored. After one, what callers remember may
// differ from what the disk holds, so every write fails until the ledger is opened again.
func (l *Ledger) Err() error { return l.syncer.err() }

func cannotOpen(path string, err error) error {
	// Even a reader needs a file of its own beside the database, and SQLite calls the want of room for it an I/O error.
	if fault, ok := errors.AsType[*sqlite.Error](err); ok && fault.Code() == codes.SQLITE_IOERR_SHMSIZE {
		return fmt.Errorf("open %s: its disk is full: %w", path, err)
	}
	return fmt.Errorf("open %s: %w", path, err)
}

func openDatabase(path, options string) (*sql.DB, error) {
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return sql.Open("sqlite", uri.String()+"?_pragma=busy_timeout(5000)&"+options)
}

// OpenReader opens an existing ledger for reading, beside its writer or without one.
func OpenReader(path string) (*Reader, error) {
	_, err := os.Stat(path)
	if err = cmp.Or(checkLog(path), err); err != nil {
		return nil, err
	}
	db, err := openDatabase(path, "mode=rw&_pragma=query_only(true)")
	if err != nil {
		return nil, err
	}
	if err := checkVersion(db); err != nil {
		return nil, errors.Join(cannotOpen(path, err), db.Close())
	}
	return &Reader{State: pool{db}, close: db.Close}, nil
}
