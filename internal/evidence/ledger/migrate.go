package ledger

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
)

// Each file takes the database up one version. A released one is never edited.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

type rowQuerier interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// pending returns the migrations that the database has not had, and its version.
func pending(db rowQuerier) (files []string, version int, err error) {
	if files, err = fs.Glob(migrationFiles, "migrations/*.sql"); err != nil {
		return nil, 0, err
	}
	if err := db.QueryRowContext(context.Background(), "PRAGMA user_version").Scan(&version); err != nil {
		return nil, 0, err
	}
	if version > len(files) {
		return nil, 0, fmt.Errorf("it has format %d and this Writ knows %d: install a newer Writ", version, len(files))
	}
	return files[version:], version, nil
}

func migrate(conn *sql.Conn) error {
	files, version, err := pending(conn)
	if err != nil {
		return err
	}
	for i, file := range files {
		script, err := migrationFiles.ReadFile(file)
		if err != nil {
			return err
		}
		step := fmt.Sprintf("BEGIN IMMEDIATE; %s; PRAGMA user_version = %d; COMMIT", script, version+i+1)
		if _, err := conn.ExecContext(context.Background(), step); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	return nil
}

// ErrOutdated is returned for reading a ledger that its writer has yet to migrate.
var ErrOutdated = errors.New("the ledger has an older format")

func checkVersion(db *sql.DB) error {
	files, _, err := pending(db)
	if len(files) > 0 {
		return ErrOutdated
	}
	return err
}
