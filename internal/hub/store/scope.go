package store

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/format"
)

// A Scope is a transaction that sees one tenant, and of its ledgers one at a time. It is a [ledger.Store], so its
// queries mark arguments with "?". A change travels with the next query or with the commit, and fails there.
type Scope struct {
	Tenant format.Name

	ctx     context.Context
	conn    *pgxpool.Conn
	waiting *pgx.Batch

	open, wanted format.Name // the ledger that the database has, and the one for the next query
}

// In runs work in a tenant's scope, on the tenant's own ledger, and commits if that returns nil.
func (db *DB) In(ctx context.Context, tenant format.Name, work func(*Scope) error) (err error) {
	s, err := db.begin(ctx, tenant)
	if err != nil {
		return err
	}
	err = errors.New("the work panicked")
	defer func() { err = s.end(err) }()
	return work(s)
}

func (db *DB) begin(ctx context.Context, tenant format.Name) (*Scope, error) {
	conn, err := db.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	s := &Scope{Tenant: tenant, ctx: ctx, conn: conn, waiting: new(pgx.Batch)}
	s.Do("BEGIN ISOLATION LEVEL READ COMMITTED")
	s.Do("SELECT set_config('writ.tenant', ?, true), set_config('writ.ledger', '', true)", string(tenant))
	return s, nil
}

func (s *Scope) end(failure error) error {
	defer s.conn.Release() // which closes one that is still in a transaction
	if failure != nil {
		_, _ = s.conn.Exec(s.ctx, "ROLLBACK")
		return failure
	}
	s.waiting.Queue("SELECT 1") // which fails if an error was swallowed, where a commit would quietly roll back
	s.waiting.Queue("COMMIT")
	return s.conn.SendBatch(s.ctx, s.waiting).Close()
}

// Open turns the scope to a machine's copy of its ledger, or with "" back to the tenant's own.
func (s *Scope) Open(machine format.Name) { s.wanted = machine }

// Do makes a change.
func (s *Scope) Do(query string, args ...any) {
	if s.open != s.wanted {
		s.open = s.wanted
		s.waiting.Queue("SELECT set_config('writ.ledger', $1, true)", string(s.open))
	}
	s.waiting.Queue(numbered(query), args...)
}

// Exec is [Scope.Do].
func (s *Scope) Exec(query string, args ...any) error {
	s.Do(query, args...)
	return nil
}

// Rows reads state. They must be closed before the scope is used again.
func (s *Scope) Rows(query string, args ...any) (ledger.Rows, error) { return s.query(query, args) }

// Row reads one row of state.
func (s *Scope) Row(query string, args ...any) ledger.Row { return row{s.query, query, args} }

func (s *Scope) query(query string, args []any) (rows, error) {
	s.Do(query, args...)
	results, changes := s.conn.SendBatch(s.ctx, s.waiting), s.waiting.Len()-1
	s.waiting = new(pgx.Batch)
	for range changes {
		if _, err := results.Exec(); err != nil {
			_ = results.Close()
			return rows{}, err
		}
	}
	found, err := results.Query()
	if err != nil {
		_ = results.Close()
	}
	return rows{found, results.Close}, err
}

func numbered(query string) string {
	var out strings.Builder
	for i, piece := range strings.Split(query, "?") {
		if i > 0 {
			out.WriteString("$" + strconv.Itoa(i))
		}
		out.WriteString(piece)
	}
	return out.String()
}
