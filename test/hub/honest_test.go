//go:build unix

package hub

import (
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/verify/format"
)

// overhear keeps each call from here on, so that it can be made again. One machine must make them all.
func (s *site) overhear() *[]call {
	calls := new([]call)
	s.route(func(c call) *answer {
		*calls = append(*calls, c)
		return s.deliver(c)
	})
	return calls
}

var ordeals = map[string]func(*site, *machine){
	"old calls come again, in both orders, across a new commission": func(s *site, m *machine) {
		calls := s.overhear()
		for _, step := range []func(){
			func() { m.expect("cloud rent --amount 1", true) },
			func() { m.renew(authority.Change{NewKey: true}) },
			func() { m.expect("release now", false) },
		} {
			step()
			m.sync()
		}
		old := slices.Clone(*calls)
		slices.Reverse(old)
		for _, c := range append(old, *calls...) {
			s.deliver(c)
		}
	},
	"calls are held up, and then come backwards": func(s *site, m *machine) {
		var held []call
		s.route(func(c call) *answer {
			if !strings.Contains(string(c.body), `"checkpoint"`) {
				return s.deliver(c)
			}
			held = append(held, c)
			return nil
		})
		for range 3 {
			m.grow(2, remark{})
			_ = m.Sync(s.t.Context())
		}
		for _, c := range slices.Backward(held) {
			s.deliver(c)
		}
	},
	"the answers to its records are lost": func(s *site, m *machine) {
		s.route(func(c call) *answer {
			if a := s.deliver(c); !strings.Contains(string(c.body), `"checkpoint"`) {
				return a
			}
			return nil
		})
		for range 3 {
			if m.grow(2, remark{}); m.Sync(s.t.Context()) == nil {
				s.t.Error("a sync succeeds without an answer")
			}
		}
	},
	"a backlog of several batches": func(_ *site, m *machine) { m.grow(2*wire.MaxRecords+1, remark{Text: "small"}) },
	"the largest record, at the end of a full batch": func(_ *site, m *machine) {
		m.grow(1, remark{Text: strings.Repeat("x", 1<<20-200)})
		m.grow(1, remark{Text: strings.Repeat("x", format.MaxLine-200)})
	},
	"characters that PostgreSQL's text cannot hold": func(_ *site, m *machine) {
		m.grow(1, remark{Run: "a\x00b\n'\\", Text: "\x00\u2028\U0010FFFF"})
	},
	"it leaves unheard, and joins again": func(s *site, m *machine) {
		s.route(func(call) *answer { return nil })
		if untold, err := m.Leave(s.t.Context()); untold == nil || err != nil {
			s.t.Fatal(untold, err)
		}
		s.route(s.deliver)
		s.must(m.join(s.invite("acme")))
	},
	"the hub is restored to before its last commission": func(s *site, m *machine) {
		restore := s.backUp()
		m.renew(authority.Change{})
		m.sync()
		restore()
	},
}

func TestAnHonestMachineIsNeverFlagged(t *testing.T) {
	for name, ordeal := range ordeals {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			m := s.machine("acme")
			ordeal(s, m)
			s.route(s.deliver)
			m.sync()
			m.sync()
			m.checkInStep()
		})
	}
}

func TestALateQueueTakesAwayNoVote(t *testing.T) {
	s := newSite(t)
	m := s.machine("acme")
	calls := s.overhear()
	m.expect("release one", false)
	m.sync()
	late := slices.Clone(*calls)
	m.expect("release two", false)
	m.sync()
	s.approveAll()
	for _, c := range late {
		s.deliver(c)
	}
	m.sync()
	m.expect("release two", true)
}
