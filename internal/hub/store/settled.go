package store

import (
	"context"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/format"
)

// Settled reads what never changes in a ledger. Each query is a transaction of its own, so a slow reader holds no connection between them.
func (db *DB) Settled(ctx context.Context, tenant, machine format.Name) ledger.State {
	return settled{ctx, db, tenant, machine}
}

type settled struct {
	ctx             context.Context
	db              *DB
	tenant, machine format.Name
}

func (t settled) Rows(query string, args ...any) (ledger.Rows, error) { return t.query(query, args) }

func (t settled) Row(query string, args ...any) ledger.Row { return row{t.query, query, args} }

func (t settled) query(query string, args []any) (rows, error) {
	s, err := t.db.begin(t.ctx, t.tenant)
	if err != nil {
		return rows{}, err
	}
	s.Open(t.machine)
	found, err := s.query(query, args)
	if err != nil {
		return found, s.end(err)
	}
	finish := found.finish
	found.finish = func() error { return s.end(finish()) }
	return found, nil
}
