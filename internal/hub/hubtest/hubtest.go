//go:build unix

package hubtest

import (
	"errors"
	"testing"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/verify/format"
)

// Start returns a server that lasts as long as the test.
func Start(t testing.TB) *Postgres {
	t.Helper()
	p, err := NewPostgres()
	if errors.Is(err, ErrNoPostgres) {
		writtest.Missing(t, err.Error())
	}
	writtest.Must(t, err)
	t.Cleanup(p.Close)
	return p
}

// Database returns the address of an empty one.
func (p *Postgres) Database(t testing.TB) string {
	t.Helper()
	_, url, err := p.NewDatabase()
	writtest.Must(t, err)
	return url
}

// Identity stands for a build, where the hub runs inside a test.
var Identity = authority.Identity{
	Product: format.Product{Name: format.ProductName, Version: "test"},
	Code:    format.Code{format.ProductName: format.KeyID.Digest(nil)},
}

// Open returns a replica's core, inside the test.
func Open(t testing.TB, url string) *team.Hub {
	t.Helper()
	h, err := team.Open(t.Context(), url, "", Identity)
	writtest.Must(t, err)
	t.Cleanup(h.Close)
	return h
}
