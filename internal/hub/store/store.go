// Package store is the hub's PostgreSQL. All that is a tenant's is reached through a [Scope], which sees no other's.
package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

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

// IsOutage reports whether an error may pass by waiting, as a wrong password or a missing database will not.
func IsOutage(err error) bool {
	if said, ok := errors.AsType[*pgconn.PgError](err); ok {
		// The classes are those of connections, resources, and a server that is starting or stopping. A standby is read-only.
		return slices.Contains([]string{"08", "53", "57"}, said.Code[:2]) || said.Code == "25006"
	}
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || pgconn.SafeToRetry(err)
}
