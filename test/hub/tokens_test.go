//go:build unix

package hub

import (
	"crypto/rand"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/verify/format"
)

func TestATokenAdmitsOneMachine(t *testing.T) {
	s := newSite(t)
	token := s.invite("acme")
	var admitted atomic.Int32
	var crowd sync.WaitGroup
	for range 8 {
		crowd.Go(func() {
			join := wire.Join{Token: token, Secret: rand.Text(), Ledger: format.Name(strings.ToLower(rand.Text())), Name: "a\x00b"}
			if s.deliver(call{path: wire.JoinPath, body: format.Encode(join)}).status == http.StatusOK {
				admitted.Add(1)
			}
		})
	}
	crowd.Wait()
	if machines := sure(s.acme.Machines(t.Context())); admitted.Load() != 1 || len(machines) != 1 {
		t.Errorf("%d are admitted, and the hub lists %d", admitted.Load(), len(machines))
	}
}

func TestATokenOutlivesALostAnswerAndNothingElse(t *testing.T) {
	s := newSite(t)
	m, other, token := s.stranger(), s.stranger(), s.invite("acme")
	var first call
	s.route(func(c call) *answer {
		first = c
		s.deliver(c)
		return nil
	})
	lost := m.join(token)
	s.route(s.deliver)
	if lost == nil || other.join(token) == nil {
		t.Fatal("a machine has joined with no answer, or with a used token")
	}
	s.must(m.join(token))
	m.sync()
	m.checkInStep()

	_, err := m.Leave(t.Context())
	if s.must(err); s.deliver(first).status != http.StatusUnauthorized || m.join(token) == nil || s.state(m.id) != "left" {
		t.Error("the token brings back a machine that has left")
	}
}

func TestATokenIsForOneHubAndTenantForAWhile(t *testing.T) {
	s := newSite(t)
	m := s.stranger()
	expired := s.invite("acme")
	column[bool](t, s.database, "UPDATE all_invitations SET expires = now() RETURNING true")
	if m.join(expired) == nil {
		t.Error("an expired token admits")
	}
	before := sure(wire.ParseToken(s.invite("other")))
	for name, token := range map[string]wire.Token{
		"another tenant's secret": {Tenant: "acme", Secret: before.Secret, Key: sure(wire.ParseToken(expired)).Key},
		"a made-up secret":        {Tenant: "other", Secret: rand.Text(), Key: before.Key},
		// This server takes the secret, as one that stood in for the real hub would.
		"another hub's key": {Tenant: "other", Secret: before.Secret, Key: strings.Repeat("0", wire.KeyDigits)},
	} {
		if err := m.join(token.String()); err == nil || sure(m.Status()) != nil {
			t.Errorf("a token with %s admits", name)
		}
	}

	// What one server was shown is of no use at the next.
	shown := sure(os.ReadFile(m.dirs.Hub()))
	next := newSite(t)
	m.site = next
	next.must(m.join(next.invite("acme")))
	if strings.Contains(string(shown), m.credential().Secret) {
		t.Error("the machine has kept a secret that another server knows")
	}
}
