//go:build unix

package hub

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/hub/hubtest"
	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/verify/format"
)

// A root's signature takes most of a second, so all that needs one is made once, and only if a test asks for it.
var (
	scratch  string
	postgres *hubtest.Postgres

	root     = sync.OnceValue(func() *authority.Root { return sure(authority.NewRoot()) })
	registry = signed(root, format.Body{Registry: &format.Registry{
		Serial:    1,
		Resources: []format.Resource{{Name: "account", Funds: "1000"}, {Name: "cloud", Funds: "1000000"}},
		Actions: []format.Mapping{
			{Kind: "transfer", Resource: "account", Command: []string{"bank", "transfer"}, Argument: "--amount", Amount: "0"},
			{Kind: "purchase", Resource: "account", Command: []string{"shop", "buy"}, Argument: "--amount", Amount: "0"},
			{Kind: "rental", Resource: "cloud", Command: []string{"cloud", "rent"}, Argument: "--amount", Amount: "0"},
		},
		Constraints: []format.Constraint{
			{Name: "reserve", Type: "floor", Resource: "account", Amount: "250", Root: "treasury", From: longAgo, Until: farOff},
			{Name: "quarter", Type: "budget", Resource: "cloud", Amount: "300", Root: "treasury", From: longAgo, Until: farOff},
		},
	}})
	firstPolicy = signed(root, teamPolicy(1, ""))
)

// What the registry leaves to be drawn.
const accountRoom, cloudRoom = 750, 300

const longAgo, farOff = "2000-01-01T00:00:00.000000Z", "9000-01-01T00:00:00.000000Z"

func teamPolicy(serial uint64, more string) format.Body {
	const quorum = `@review("high") @approvers("2") forbid (principal, action, resource) when { context.command like "bank *" || context.command like "release *" };`
	return format.Body{Policy: &format.TeamPolicy{Serial: serial, Profile: "standard", Sources: []format.Source{{Layer: "team", Path: "team.cedar", Text: quorum + more}}}}
}

func signed(signer func() *authority.Root, body format.Body) func() []byte {
	return sync.OnceValue(func() []byte {
		if body.Tenant = "acme"; body.Registry != nil {
			body.Registry.Roots = []format.ListedRoot{{ID: signer().Public.ID(), Name: "treasury"}}
		}
		statement := format.Statement{Body: body}
		insist(signer().Endorse(&statement))
		return format.Encode(statement)
	})
}

var approvers = []format.Person{"first@example.com", "second@example.com"}

func TestMain(m *testing.M) {
	writtest.LongSuite()
	scratch = sure(os.MkdirTemp("", "writ-hub-"))
	slog.SetLogLoggerLevel(slog.LevelError)
	code := m.Run()
	if postgres != nil {
		postgres.Close()
	}
	_ = os.RemoveAll(scratch)
	os.Exit(code)
}

var startPostgres = sync.OnceValue(func() (err error) {
	postgres, err = hubtest.NewPostgres()
	return err
})

func needPostgres(t testing.TB) {
	t.Helper()
	if err := startPostgres(); errors.Is(err, hubtest.ErrNoPostgres) {
		writtest.Missing(t, err.Error())
	}
	writtest.Must(t, startPostgres())
}

// template names a database with the tenant acme, under its registry and first policy, and the empty tenant other.
var template = sync.OnceValues(func() (name, url string) {
	ctx := context.Background()
	name, url, err := postgres.NewDatabase()
	insist(err)
	h := sure(team.Open(ctx, url, "", hubtest.Identity))
	defer h.Close()
	acme := h.Keeper("acme")
	insist(h.AddTenant(ctx, "acme"), h.AddTenant(ctx, "other"), acme.Adopt(ctx, registry()), acme.Adopt(ctx, firstPolicy()))
	for _, person := range approvers {
		insist(acme.SetRole(ctx, person, team.Approver))
	}
	return name, url
})

// commissioned returns folders with a ledger that has had its first commission, and its keys.
var commissioned = func() (folders [3]func() string) {
	for i := range folders {
		folders[i] = sync.OnceValue(func() string {
			dir := sure(os.MkdirTemp(scratch, "ledger"))
			l := sure(ledger.Open(filepath.Join(dir, "ledger"), time.Now))
			instance := &authority.Instance{Ledger: l, Keyring: authority.Keyring(filepath.Join(dir, "keys")), Identity: hubtest.Identity, Now: time.Now}
			insist(instance.Start(), instance.Found(), l.Close())
			return dir
		})
	}
	return folders
}()

// insist is for what many tests share, and so no one of them can fail.
func insist(errs ...error) {
	if err := errors.Join(errs...); err != nil {
		panic(fmt.Sprint("set-up: ", err))
	}
}

func sure[T any](value T, err error) T {
	insist(err)
	return value
}
