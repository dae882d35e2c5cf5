//go:build linux

package main

import (
	"context"
	"log"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/writ/writ/internal/hub/store"
)

// plain is the baseline: tables with the columns and the key of the hub's, and no view, policy or check, behind a pool as large as the hub's.
type plain struct {
	*pgxpool.Pool
	fleet *fleet
}

func newPlain(f *fleet) plain {
	p := plain{must(store.Open(context.Background(), f.database)).Pool, f}
	for _, table := range []string{"inserted", "copied"} {
		must(p.Exec(context.Background(), "CREATE TABLE "+table+" (LIKE all_records INCLUDING INDEXES)"))
	}
	together(func(int) { must(p.Exec(context.Background(), "SELECT pg_sleep(0.01)")) }) // which opens the connections
	return p
}

// insert is one prepared statement, with each column as a binary array.
func (p plain) insert(daemon int, b *batch) {
	must(p.Exec(context.Background(), "INSERT INTO inserted SELECT $1, $2, * FROM unnest($3::bigint[], $4::bigint[], $5::text[], $6::text[], $7::text[], $8::bytea[], $9::text[])",
		tenant, string(p.fleet.credentials[daemon].Machine), b.indexes, b.times, b.types, b.runs, b.verdicts, b.hashes, b.bodies))
}

func (p plain) copy(daemon int, b *batch) {
	machine := string(p.fleet.credentials[daemon].Machine)
	must(p.CopyFrom(context.Background(), pgx.Identifier{"copied"}, []string{"tenant", "ledger", "idx", "time", "type", "run", "verdict", "hashes", "body"},
		pgx.CopyFromSlice(len(b.bodies), func(i int) ([]any, error) {
			return []any{tenant, machine, b.indexes[i], b.times[i], b.types[i], b.runs[i], b.verdicts[i], b.hashes[i], b.bodies[i]}, nil
		})))
}

// bytesPerRecord also makes sure that the hub has stored the very rows that the baseline did.
func (p plain) bytesPerRecord(records int) (size float64) {
	var same int
	check(pgx.BeginFunc(context.Background(), p.Pool, func(tx pgx.Tx) error {
		must(tx.Exec(context.Background(), "SET LOCAL writ.tenant = '"+tenant+"'"))
		return tx.QueryRow(context.Background(), `SELECT count(*), pg_total_relation_size('all_records')::float8 FROM all_records a JOIN inserted b USING (tenant, ledger, idx)
			WHERE (a.time, a.type, a.run, a.verdict, a.hashes, a.body) = (b.time, b.type, b.run, b.verdict, b.hashes, b.body)`).Scan(&same, &size)
	}))
	if same != records {
		log.Panicf("the hub has %d of the %d rows", same, records)
	}
	return size / float64(records)
}
