//go:build unix

package hub

import (
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/hub/team"
)

// forks each put back a backup, from before the hub witnessed five more records, and then go on in their own way.
var forks = map[string]struct {
	before func(*machine)
	after  func(m *machine, witnessed uint64)
}{
	"rolled back":                  {},
	"rewritten to the same length": {after: func(m *machine, witnessed uint64) { m.grow(witnessed-m.size(), remark{Text: "other"}) }},
	"rewritten and longer":         {after: func(m *machine, _ uint64) { m.grow(50, remark{Text: "other"}) }},
	"put back to before a commission": {
		before: func(m *machine) { m.renew(authority.Change{}) },
		after:  func(m *machine, _ uint64) { m.grow(50, remark{Text: "other"}) },
	},
	"rolled back under a new commission": {after: func(m *machine, _ uint64) { m.renew(authority.Change{NewKey: true}) }},
}

func TestAForkIsRefusedAndFlagged(t *testing.T) {
	for name, fork := range forks {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			m := s.machine("acme")
			restore := m.backUp()
			if fork.before != nil {
				fork.before(m)
			}
			m.grow(5, remark{Text: "to be hidden"})
			m.sync()
			witnessed := copyOf(t, s.database, m.id)
			if restore(); fork.after != nil {
				fork.after(m, uint64(len(witnessed)))
			}
			checkFlagged(t, m, witnessed)
			m.expect("cloud rent --amount 1", false)
			m.expect("ls src", true)
		})
	}
}

func checkFlagged(t *testing.T, m *machine, witnessed []string) {
	t.Helper()
	s := m.site
	for range 2 {
		if err := m.Sync(t.Context()); err == nil || err.Error() != team.ErrForked.Error() {
			t.Fatalf("the sync gives %v", err)
		}
	}
	if state := s.state(m.id); state != team.Forked || !slices.Equal(copyOf(t, s.database, m.id), witnessed) {
		t.Errorf("the machine is %s, or its copy has changed", state)
	}
	events := slices.DeleteFunc(copyOf(t, s.database, ""), func(record string) bool { return !strings.Contains(record, `"event":"forked"`) })
	if len(events) != 1 || strings.Count(events[0], `"signature"`) != 2 {
		t.Errorf("the tenant's ledger does not have one event with both checkpoints: %.300s", events)
	}
	s.checkExport(m.id)
	s.checkExport("")
}

func TestOnlyRetiringLetsAForkStartAnew(t *testing.T) {
	s := newSite(t)
	m := s.stranger()
	restore := m.backUp()
	s.must(m.join(s.invite("acme")))
	m.grow(5, remark{Text: "to be hidden"})
	leave := func() {
		_, err := m.Leave(t.Context())
		s.must(err)
	}
	leave()
	first, witnessed := m.id, copyOf(t, s.database, m.id)

	restore()
	if s.must(m.join(s.invite("acme"))); m.id != first {
		t.Fatal("the ledger has joined as a new machine")
	}
	checkFlagged(t, m, witnessed)
	leave()
	if err := m.join(s.invite("acme")); err == nil || err.Error() != team.ErrForked.Error() {
		t.Fatalf("joining again gives %v", err)
	}

	s.must(s.acme.Retire(t.Context(), first))
	s.must(m.join(s.invite("acme")))
	m.sync()
	if m.checkInStep(); m.id == first || !slices.Equal(copyOf(t, s.database, first), witnessed) {
		t.Error("the first copy has not stayed as it was")
	}
}
