//go:build unix

package hub

import (
	"bytes"
	"crypto/rand"
	"net/http"
	"testing"

	"github.com/writ/writ/internal/hub"
	"github.com/writ/writ/internal/hub/wire"
)

// goodCalls has a machine make a call of each kind, and keeps them from the hub, which would take each one.
// That to join needs no credential, and has tests of its own.
func (m *machine) goodCalls() map[string]call {
	s, ctx := m.site, m.site.t.Context()
	calls := map[string]call{}
	keep := func(path string, step func()) {
		s.route(func(c call) *answer {
			if c.path != path || path == wire.SyncPath && !bytes.Contains(c.body, []byte(`"checkpoint"`)) {
				return s.deliver(c)
			}
			calls[path] = c
			return nil
		})
		step()
	}
	keep(wire.ReservePath, func() { m.propose("cloud rent --amount 17") })
	keep(wire.QueuePath, func() { m.propose("release confidential"); _ = m.Sync(ctx) })
	keep(wire.SyncPath, func() { m.grow(3, remark{Text: "confidential"}); _ = m.Sync(ctx) })
	s.route(s.deliver)
	for path, body := range map[string][]byte{wire.AdoptPath: secondPolicy(), wire.SurveyPath: nil, wire.LeavePath: nil} {
		calls[path] = call{path, m.credential().Header(), body}
	}
	for _, path := range new(hub.Server).MachinePaths() {
		if calls[path].path == "" && path != wire.JoinPath {
			s.t.Fatalf("no test calls %s", path)
		}
	}
	return calls
}

func TestEachRouteAnswersOnlyItsOwnMachine(t *testing.T) {
	s := newSite(t)
	m, colleague, outsider := s.machine("acme"), s.machine("acme"), s.machine("other")
	m.expect("cloud rent --amount 123", true)
	calls, own, near, far := m.goodCalls(), m.credential(), colleague.credential(), outsider.credential()
	walk := func(who, authorization string, status int) {
		t.Helper()
		before := s.contents()
		for path, c := range calls {
			a := s.deliver(call{path, authorization, c.body})
			if a.status != status || !bytes.HasPrefix(a.body, []byte(`{"why":`)) {
				t.Errorf("%s gets %d from %s: %.200s", who, a.status, path, a.body)
			}
		}
		if s.contents() != before {
			t.Errorf("%s has changed the database", who)
		}
	}
	walk("no credential", "", http.StatusUnauthorized)
	for who, credential := range map[string]wire.Credential{
		"no secret":                             {Tenant: "acme", Machine: m.id},
		"a wrong secret":                        {Tenant: "acme", Machine: m.id, Secret: rand.Text()},
		"the digest that the database has":      {Tenant: "acme", Machine: m.id, Secret: column[string](t, s.database, "SELECT credential FROM all_machines WHERE id = $1", string(m.id))[0]},
		"a colleague's secret":                  {Tenant: "acme", Machine: m.id, Secret: near.Secret},
		"another tenant's secret":               {Tenant: "acme", Machine: m.id, Secret: far.Secret},
		"another tenant's machine, in this one": {Tenant: "acme", Machine: far.Machine, Secret: far.Secret},
		"this machine, in another tenant":       {Tenant: "other", Machine: m.id, Secret: own.Secret},
		"a tenant that there is not":            {Tenant: "nobody", Machine: m.id, Secret: own.Secret},
	} {
		walk(who, credential.Header(), http.StatusUnauthorized)
	}

	// With a good credential of their own, others can reach only what is theirs.
	before := s.contents()
	for _, c := range calls {
		for _, other := range []wire.Credential{near, far} {
			if c.path == wire.LeavePath || other == near && (c.path == wire.AdoptPath || c.path == wire.SurveyPath) {
				continue // which are each machine's own, or the whole tenant's
			}
			a := s.deliver(call{c.path, other.Header(), c.body})
			if bytes.Contains(a.body, []byte(m.id)) || bytes.Contains(a.body, []byte("confidential")) || other == far && bytes.Contains(a.body, []byte("treasury")) {
				t.Errorf("%s tells %s: %.200s", c.path, other.Machine, a.body)
			}
		}
	}
	if s.contents() != before {
		t.Error("another machine's calls have changed the database")
	}

	_, err := colleague.Leave(t.Context())
	s.must(err)
	walk("a machine that has left", near.Header(), http.StatusForbidden)
	s.must(s.acme.Retire(t.Context(), near.Machine))
	walk("a retired machine", near.Header(), http.StatusForbidden)

	// So it was never the body that was refused.
	for _, path := range []string{wire.ReservePath, wire.QueuePath, wire.SyncPath, wire.AdoptPath, wire.SurveyPath, wire.LeavePath} {
		before := s.contents()
		if a := s.deliver(calls[path]); a.status != http.StatusOK || (s.contents() == before) != (path == wire.SurveyPath) {
			t.Errorf("its own machine gets %d from %s, or changes nothing: %.200s", a.status, path, a.body)
		}
	}
	s.checkExport("")
}

func TestAMachineCannotSettleAnothersReservation(t *testing.T) {
	s := newSite(t)
	m, colleague := s.machine("acme"), s.machine("acme")
	m.expect("bank transfer --amount 700", false)
	m.sync()
	s.approveAll()
	m.sync()
	held, err := m.Outstanding(t.Context())
	s.must(err)
	s.must(colleague.Guard.Disown(held))
	colleague.sync()
	colleague.expect("shop buy --amount 100", false)
	m.expect("bank transfer --amount 700", true)
}
