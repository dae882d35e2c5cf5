//go:build unix

package store_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"golang.org/x/sync/errgroup"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/hub/hubtest"
	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/verify/format"
)

func TestStore(t *testing.T) {
	writtest.Long(t)
	pg := hubtest.Start(t)
	for user, address := range map[string]func(*testing.T) string{
		"owner": func(t *testing.T) string { return pg.Database(t) },
		"superuser": func(t *testing.T) string {
			name, _, err := pg.NewDatabase()
			writtest.Must(t, err)
			return pg.URL(name)
		},
	} {
		for name, test := range map[string]func(*testing.T, string){
			"replicas migrate at once": migrateAtOnce, "formats": formats, "append-only": appendOnly, "isolation": isolation,
		} {
			t.Run(user+"/"+name, func(t *testing.T) { test(t, address(t)) })
		}
	}
	t.Run("a backup keeps every tenant's rows, and their isolation", func(t *testing.T) {
		name, from, err := pg.NewDatabase()
		writtest.Must(t, err)
		db, to, dump := open(t, from), pg.Database(t), filepath.Join(t.TempDir(), "dump")
		writtest.Must(t, do(t, db, "a", fill(t, db, "all_records")))
		run := func(program string, args ...string) error {
			return exec.Command(filepath.Join(pg.Bin, program), args...).Run()
		}
		if run("pg_dump", "--file="+dump, from) == nil {
			t.Error("the owner, who sees no rows, can make a backup")
		}
		writtest.Must(t, run("pg_dump", "--format=custom", "--file="+dump, pg.URL(name)))
		writtest.Must(t, run("pg_restore", "--single-transaction", "--no-owner", "--no-privileges", "--dbname="+to, dump))
		db = open(t, to)
		if own, other := column(t, db, "a", "SELECT body FROM all_records"), column(t, db, "b", "SELECT body FROM all_records"); len(own) != 1 || len(other) != 0 {
			t.Errorf("its tenant sees %v, and another %v", own, other)
		}
	})
	t.Run("only an outage is waited for", func(t *testing.T) {
		good := pg.URL("postgres")
		for _, address := range []string{pg.URL("absent"), "postgres://user:secret@127.0.0.1:port/x", strings.Replace(good, "@", "secret@", 1)} {
			if _, err := store.Open(t.Context(), address); err == nil || store.IsOutage(err) || strings.Contains(err.Error(), "secret") {
				t.Errorf("%s gives %v", address, err)
			}
		}
		pg.Close()
		if _, err := store.Open(t.Context(), good); !store.IsOutage(err) {
			t.Errorf("a stopped server gives %v", err)
		}
	})
}

func open(t *testing.T, url string) *store.DB {
	db, err := store.Open(t.Context(), url)
	writtest.Must(t, err)
	t.Cleanup(db.Close)
	return db
}

func column(t *testing.T, db *store.DB, tenant format.Name, query string, args ...any) (found []string) {
	t.Helper()
	writtest.Must(t, db.In(t.Context(), tenant, func(s *store.Scope) (err error) {
		found, err = ledger.Column[string](s, query, args...)
		return err
	}))
	return found
}

func do(t *testing.T, db *store.DB, tenant format.Name, statement string) error {
	return db.In(t.Context(), tenant, func(s *store.Scope) error { return s.Exec(statement) })
}

func migrateAtOnce(t *testing.T, url string) {
	var replicas errgroup.Group
	for range 6 {
		replicas.Go(func() error {
			db, err := store.Open(t.Context(), url)
			if err != nil {
				return err
			}
			defer db.Close()
			return db.In(t.Context(), "a", func(s *store.Scope) error { return s.Exec("SELECT FROM records") })
		})
	}
	writtest.Must(t, replicas.Wait())
	files, _ := fs.Glob(store.Scripts, "migrations/*")
	if applied := column(t, open(t, url), "", "SELECT version::text FROM hub_migrations"); len(applied) != len(files) {
		t.Errorf("applied %v of %v", applied, files)
	}
}

func formats(t *testing.T, url string) {
	ctx, db := t.Context(), open(t, url)
	conn, err := pgx.Connect(ctx, url)
	writtest.Must(t, err)
	defer conn.Close(ctx)
	later := func(script string, upgrade bool) error {
		scripts := fstest.MapFS{"migrations/999_later.sql": {Data: []byte(script)}}
		files, _ := fs.Glob(store.Scripts, "migrations/*")
		for _, file := range append(files, "prelude.sql") {
			data, _ := fs.ReadFile(store.Scripts, file)
			scripts[file] = &fstest.MapFile{Data: data}
		}
		return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error { return store.ApplyMigrations(ctx, tx, scripts, upgrade) })
	}
	const sound = "CALL isolate('later', false, 'id', 'id text');"
	if err := later(sound, false); err == nil || !strings.Contains(err.Error(), "upgrade them first") {
		t.Errorf("a later build's command gives %v", err)
	}
	if err := later(sound+"SELECT 1/0", true); err == nil || !strings.Contains(err.Error(), "999_later.sql") {
		t.Errorf("a migration that fails gives %v", err)
	}
	writtest.Must(t, db.Check(ctx))
	writtest.Must(t, later(sound, true))
	_, openErr := store.Open(ctx, url)
	_, visitErr := store.Visit(ctx, url)
	for _, err := range []error{db.Check(ctx), openErr, visitErr} {
		if !errors.Is(err, store.ErrNewer) {
			t.Errorf("a newer format gives %v", err)
		}
	}
}

// fill puts a row in a table, whatever its columns are. Keys agree, so that references hold.
func fill(t *testing.T, db *store.DB, table string) string {
	const sample = `CASE WHEN attname = 'tenant' THEN '''a''' WHEN atttypid = 'timestamptz'::regtype THEN 'now()' ELSE '''1''' END`
	values := column(t, db, "", "SELECT "+sample+" FROM pg_attribute WHERE attrelid = ?::text::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum", table)
	return fmt.Sprintf("INSERT INTO %s VALUES (%s)", table, strings.Join(values, ", "))
}

func appendOnly(t *testing.T, url string) {
	db := open(t, url)
	for _, table := range []string{"all_records", "all_commissions"} {
		writtest.Must(t, do(t, db, "a", fill(t, db, table)))
		for _, change := range []string{"UPDATE %s SET ledger = 'other'", "DELETE FROM %s", "TRUNCATE %s"} {
			if err := do(t, db, "a", fmt.Sprintf(change, table)); err == nil || len(column(t, db, "a", "SELECT ledger FROM "+table+" WHERE ledger = '1'")) != 1 {
				t.Errorf("%s went through on %s", change, table)
			}
		}
	}
}

func isolation(t *testing.T, url string) {
	db := open(t, url)
	const relations = "SELECT relname::text FROM pg_class WHERE relnamespace = current_schema()::regnamespace AND relkind::text = ANY(?) ORDER BY oid"
	shared := []string{"hub_migrations", "hub_root", "hub_replicas", "tenants"}
	tables := slices.DeleteFunc(column(t, db, "", relations, []string{"r", "p", "m", "f"}), func(name string) bool { return slices.Contains(shared, name) })
	if !slices.Contains(tables, "all_records") {
		t.Fatalf("the catalogue has only %v", tables)
	}
	refused := func(err error) bool {
		said, ok := errors.AsType[*pgconn.PgError](err)
		return ok && (said.Code == "42501" || said.Code == "P0001") // by a policy, or as append-only
	}
	for _, table := range tables {
		insert := fill(t, db, table)
		if err := do(t, db, "b", insert); !refused(err) {
			t.Errorf("adding another tenant's row to %s gives %v", table, err)
		}
		writtest.Must(t, do(t, db, "a", insert))
		if err := do(t, db, "a", "UPDATE "+table+" SET tenant = 'b'"); !refused(err) {
			t.Errorf("giving away a row of %s gives %v", table, err)
		}
		for _, change := range []string{"UPDATE " + table + " SET tenant = 'b'", "DELETE FROM " + table} {
			if err := do(t, db, "b", change); err != nil && !refused(err) {
				t.Errorf("%s: %v", change, err)
			}
		}
	}
	for _, relation := range append(tables, column(t, db, "", relations, []string{"v"})...) {
		count := func(tenant format.Name) (n int) {
			writtest.Must(t, db.In(t.Context(), tenant, func(s *store.Scope) error {
				s.Open("1")
				return s.Row("SELECT count(*) FROM " + relation).Scan(&n)
			}))
			return n
		}
		var unscoped int
		writtest.Must(t, db.QueryRow(t.Context(), "SELECT count(*) FROM "+relation).Scan(&unscoped))
		if own, other, none := count("a"), count("b"), count(""); own != 1 || other+none+unscoped != 0 {
			t.Errorf("%s shows %d rows to their tenant, %d to another, %d to none, and %d outside a scope", relation, own, other, none, unscoped)
		}
	}
}
