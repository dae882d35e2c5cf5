package store

import (
	"errors"

	"github.com/jackc/pgx/v5"
)

type rows struct {
	pgx.Rows
	finish func() error
}

func (r rows) Close() error {
	r.Rows.Close()
	return r.finish()
}

type row struct {
	run   func(query string, args []any) (rows, error)
	query string
	args  []any
}

func (r row) Scan(into ...any) error {
	found, err := r.run(r.query, r.args)
	if err != nil {
		return err
	}
	_, err = pgx.CollectOneRow(found.Rows, func(row pgx.CollectableRow) (struct{}, error) { return struct{}{}, row.Scan(into...) })
	return errors.Join(err, found.Close())
}
