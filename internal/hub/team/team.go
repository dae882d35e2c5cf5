// Package team is what a hub does, whichever door a call comes through. It keeps nothing between calls but what it can read again.
//
// Each tenant has a ledger of its own at the hub, with the statements, reservations, conflicts, votes and
// administration. A [Member] or a [Machine] is the only way in, and each call checks who that is afresh.
//
// Locks are taken in one order: a machine's row, then the tenant's, then requests.
package team

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/verify/format"
)

// A Hub is safe for concurrent use.
type Hub struct {
	DB   *store.DB
	Host *authority.Host

	id          string // of this process, among the replicas
	started     time.Time
	charters    sync.Map // by tenant
	commissions sync.Map // of machines, by id
}

// Open connects to the hub's database. The first to do so makes the hub's root, under the passphrase if there is one.
func Open(ctx context.Context, url, passphrase string, identity authority.Identity) (*Hub, error) {
	return open(ctx, store.Open, url, passphrase, identity)
}

// Visit is [Open] for a command, which must not change the database's format under the replicas.
func Visit(ctx context.Context, url, passphrase string, identity authority.Identity) (*Hub, error) {
	return open(ctx, store.Visit, url, passphrase, identity)
}

func open(ctx context.Context, connect func(context.Context, string) (*store.DB, error), url, passphrase string, identity authority.Identity) (*Hub, error) {
	db, err := connect(ctx, url)
	if err != nil {
		return nil, err
	}
	h := &Hub{DB: db, Host: &authority.Host{Identity: identity}, id: rand.Text()}
	h.Host.Leads = h.leads
	if err = h.loadRoot(ctx, passphrase); err != nil {
		db.Close()
		return nil, err
	}
	return h, nil
}

func (h *Hub) loadRoot(ctx context.Context, passphrase string) (err error) {
	var file []byte
	read := func() error {
		return h.DB.QueryRow(ctx, "SELECT file, clock_timestamp() FROM hub_root").Scan(&file, &h.started)
	}
	if err = read(); errors.Is(err, pgx.ErrNoRows) {
		err = errors.Join(h.makeRoot(ctx, passphrase), read())
	}
	if err != nil {
		return err
	}
	h.Host.Root, h.Host.Custody, err = authority.ParseRoot("the hub's root", file, func() (string, error) {
		if passphrase == "" {
			return "", errors.New("it has a passphrase: give that in WRIT_HUB_PASSPHRASE")
		}
		return passphrase, nil
	})
	if err == nil && passphrase != "" && h.Host.Custody == format.File {
		return errors.New("this hub's root was made without a passphrase, and one cannot protect the copies in its backups: unset WRIT_HUB_PASSPHRASE")
	}
	return err
}

func (h *Hub) makeRoot(ctx context.Context, passphrase string) error {
	root, err := authority.NewRoot()
	if err != nil {
		return err
	}
	file, err := root.File(passphrase)
	if err == nil {
		_, err = h.DB.Exec(ctx, "INSERT INTO hub_root (file) VALUES ($1) ON CONFLICT DO NOTHING", file)
	}
	return err
}

// Close releases the database.
func (h *Hub) Close() { h.DB.Close() }

// write changes the tenant's own ledger, which stays locked until the scope ends. The database is the one clock of all replicas.
func (h *Hub) write(s *store.Scope, change func(*ledger.Tx, *mandate.Charter) error) error {
	var now time.Time
	s.Open("")
	s.Do("SELECT FROM tenants WHERE tenant = ? FOR NO KEY UPDATE", string(s.Tenant))
	if err := s.Row("SELECT clock_timestamp()").Scan(&now); err != nil {
		return err
	}
	charter, err := h.charter(s)
	if err != nil {
		return err
	}
	return ledger.Within(s, now, func(tx *ledger.Tx) error {
		if err := h.Host.Stand(tx, s.Tenant); err != nil {
			return err
		}
		return change(tx, charter)
	})
}

// An Event is a record of who did what at the hub.
type Event struct {
	What     string          `json:"event"`
	By       string          `json:"by,omitempty"`
	Person   format.Person   `json:"person,omitzero"`
	Role     Role            `json:"role,omitzero"`
	Machine  format.Name     `json:"machine,omitzero"`
	Host     string          `json:"host,omitempty"` // of a webhook, whose path may be a secret
	Vote     *format.Vote    `json:"vote,omitzero"`
	Evidence []ForkedHistory `json:"evidence,omitempty"`

	Lost *format.Reservation `json:"lost,omitzero"` // with a backup, and since found in a machine's records
}

// Describe implements [ledger.Fact].
func (Event) Describe() ledger.Topic { return ledger.Topic{Type: "team"} }

func (h *Hub) note(s *store.Scope, e Event) error {
	return h.write(s, func(tx *ledger.Tx, _ *mandate.Charter) error {
		_, err := tx.Append(e)
		return err
	})
}

func refuse(status int, form string, args ...any) error {
	return &wire.Refusal{Status: status, Why: fmt.Sprintf(form, args...)}
}

func conflict(form string, args ...any) error { return refuse(http.StatusConflict, form, args...) }
func invalid(form string, args ...any) error  { return refuse(http.StatusBadRequest, form, args...) }
