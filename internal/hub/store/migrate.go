package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5"
)

// Each migration takes the database up one version. A released one is never edited.
//
//go:embed prelude.sql migrations/*.sql
var scripts embed.FS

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
