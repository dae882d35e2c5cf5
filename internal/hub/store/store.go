// Package store is the hub's PostgreSQL. All that is a tenant's is reached through a [Scope], which sees no other's.
package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Each migration takes the database up one version. A released one is never edited.
//
//go:embed prelude.sql migrations/*.sql
var scripts embed.FS

const (
	oldestServer = 15 // for views that run as their caller
	defaultPool  = 16
	// plainRole is what a user who could bypass row-level security becomes.
	plainRole = "writ_hub"
)

// A DB is a pool of connections. It is safe for concurrent use.
type DB struct{ *pgxpool.Pool }

// Open connects, and brings the tables up to date. Replicas may do so at the same moment.
func Open(ctx context.Context, url string) (*DB, error) { return open(ctx, url, true) }

// Visit connects, and makes the tables if there are none. It refuses those of an older format.
func Visit(ctx context.Context, url string) (*DB, error) { return open(ctx, url, false) }

func open(ctx context.Context, url string, upgrade bool) (*DB, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil { // which may quote a password
		return nil, errors.New("the database's address is not one: it looks like postgres://USER:PASSWORD@HOST/NAME")
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultPool
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 5 * time.Second
	}
	bypasses, err := migrate(ctx, config.ConnConfig, upgrade)
	if err != nil {
		return nil, fmt.Errorf("open the hub's database: %w", err)
	}
	// A record is acknowledged only once it is on disk, and a replica that hangs must not keep a tenant's lock.
	setup := `SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
		SET idle_in_transaction_session_timeout = '60s';`
	if bypasses {
		setup += "SET ROLE " + plainRole
	}
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, setup)
		return err
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	return &DB{pool}, err
}

func migrate(ctx context.Context, config *pgx.ConnConfig, upgrade bool) (bypasses bool, err error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return false, err
	}
	defer conn.Close(ctx)
	var server int
	var encoding string
	err = conn.QueryRow(ctx, `SELECT current_setting('server_version_num')::int / 10000, current_setting('server_encoding'), rolsuper OR rolbypassrls
		FROM pg_roles WHERE rolname = current_user`).Scan(&server, &encoding, &bypasses)
	if err != nil {
		return false, err
	} else if server < oldestServer || encoding != "UTF8" && encoding != "SQL_ASCII" {
		return false, fmt.Errorf("it needs PostgreSQL %d or later and the encoding UTF8, and this is %d with %s", oldestServer, server, encoding)
	}
	return bypasses, pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		err := applyMigrations(ctx, tx, scripts, upgrade)
		if err == nil && bypasses {
			_, err = tx.Exec(ctx, grantPlainRole)
		}
		return err
	})
}

const grantPlainRole = `DO $$ BEGIN
	BEGIN CREATE ROLE ` + plainRole + ` NOLOGIN; EXCEPTION WHEN duplicate_object OR unique_violation THEN NULL; END;
	EXECUTE format('GRANT USAGE ON SCHEMA %1$I TO ` + plainRole + `; GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA %1$I TO ` + plainRole + `', current_schema());
END $$`

func applyMigrations(ctx context.Context, tx pgx.Tx, scripts fs.FS, upgrade bool) error {
	run := func(file string) error {
		script, err := fs.ReadFile(scripts, file)
		if err == nil {
			_, err = tx.Exec(ctx, string(script))
		}
		return err
	}
	if err := run("prelude.sql"); err != nil {
		return err
	}
	files := migrations(scripts)
	version, err := readVersion(tx.QueryRow(ctx, versionQuery), len(files))
	if err != nil {
		return err
	} else if !upgrade && version > 0 && version < len(files) {
		return fmt.Errorf("it has format %d and this Writ needs %d: use the replicas' build, or upgrade them first", version, len(files))
	}
	for i, file := range files[version:] {
		if err := run(file); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		if _, err := tx.Exec(ctx, "INSERT INTO hub_migrations VALUES ($1)", version+i+1); err != nil {
			return err
		}
	}
	return nil
}

func migrations(scripts fs.FS) []string {
	files, _ := fs.Glob(scripts, "migrations/*.sql") // the pattern is sound
	return files
}

const versionQuery = "SELECT coalesce(max(version), 0) FROM hub_migrations"

// ErrNewer is the error for a database that a later Writ has migrated.
var ErrNewer = errors.New("install a newer Writ")

func readVersion(row pgx.Row, known int) (version int, err error) {
	if err = row.Scan(&version); err == nil && version > known {
		err = fmt.Errorf("it has format %d and this Writ knows %d: %w", version, known, ErrNewer)
	}
	return version, err
}

// Check fails if the database does not answer, or has been migrated since it was opened.
func (db *DB) Check(ctx context.Context) error {
	_, err := readVersion(db.QueryRow(ctx, versionQuery), len(migrations(scripts)))
	return err
}

// IsOutage reports whether an error may pass by waiting, as a wrong password or a missing database will not.
func IsOutage(err error) bool {
	if said, ok := errors.AsType[*pgconn.PgError](err); ok {
		// The classes are those of connections, resources, and a server that is starting or stopping. A standby is read-only.
		return slices.Contains([]string{"08", "53", "57"}, said.Code[:2]) || said.Code == "25006"
	}
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || pgconn.SafeToRetry(err)
}
