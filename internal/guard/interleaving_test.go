package guard_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/export"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/format"
)

// Whatever happens at once, what is let through breaks no constraint and no mandate, and the ledger replays.
func TestNoInterleavingBreaksAConstraint(t *testing.T) {
	writtest.Long(t)
	seen := map[string]int{}
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := newMarket(newFixture(t), seed, seen)
			m.resolutions = int(seed % 2)
			for range 40 {
				if m.round(); m.random.IntN(15) == 0 {
					m.restart()
				}
			}
			m.windTo(50)
			m.must(m.Refresh())
			drawn := m.audit()
			if s := m.survey(); len(s.InFlight) > 0 || fmt.Sprint(s.Drawn["account"], " ", s.Drawn["cloud"]) != fmt.Sprint(drawn["account"], " ", drawn["cloud"]) {
				t.Errorf("%v was let through, and Writ counts %v with %d in flight", drawn, s.Drawn, len(s.InFlight))
			}
		})
	}
	t.Log(seen)
	for _, what := range []string{"runs", "granted", "rejected", "conflict", "over-mandate", "no-mandate", "precedence", "resolution", "leave"} {
		if seen[what] == 0 {
			t.Errorf("the histories have no %q: %v", what, seen)
		}
	}
}

func TestEachRunOfATeamsLedgerVerifies(t *testing.T) {
	writtest.Long(t)
	f := newFixture(t)
	identity := authority.Identity{Product: format.Product{Name: "writ", Version: "v1"}, Code: format.Code{"writ": format.KeyID.Digest(nil)}}
	instance := &authority.Instance{Ledger: f.Ledger, Keyring: authority.Keyring(f.Dirs.Authority()), Identity: identity, Now: f.Now}
	f.must(instance.Start())
	_, err := export.Write(new(bytes.Buffer), instance, export.Scope{}) // which makes the first commission
	f.must(err)
	m := newMarket(f, 99, map[string]int{})
	for m.resolutions = 1; len(m.intents) < 80; {
		m.round()
	}
	f.must(f.Leave())
	f.voteOnADraw(instance.Commission().Ledger)
	for _, run := range append([]string{""}, traders...) {
		var evidence bytes.Buffer
		_, err := export.Write(&evidence, instance, export.Scope{Run: run})
		f.must(err)
		anchor, err := authority.Anchor(f.Ledger)
		f.must(err)
		report, err := verify.Package(&evidence, verify.Options{Anchor: anchor, At: f.Now()})
		if err != nil || report.Code != format.OK || (report.Records == report.Checkpoint.Size) != (run == "") {
			t.Errorf("run %q: %v\n%s", run, err, report.Text())
		}
	}
}

var traders = []string{"claude", "codex", "gemini"}

// An intent is what a call would really do.
type intent struct {
	agent, command, resource string
	amount                   int
}

// A market is agents, an operator and roots, all acting at once. The seed fixes what they choose, and not who is first.
type market struct {
	*fixture
	random      *rand.Rand
	agents      []string // one is the busiest, so that its mandate can run out before the account does
	resolutions int      // that may yet be signed

	resolved map[string]string // each conflict's action hash

	mu      sync.Mutex
	seen    map[string]int
	intents map[string]intent // by call
	through map[string]bool
	asked   map[string]intent // by request
	held    map[string]intent // by action hash
}

func newMarket(f *fixture, seed uint64, seen map[string]int) *market {
	f.underMandates()
	return &market{
		fixture: f, random: rand.New(rand.NewPCG(seed, 9)), seen: seen,
		agents: append(slices.Repeat(traders[seed%3:][:1], 4), traders...), resolved: map[string]string{},
		intents: map[string]intent{}, through: map[string]bool{}, asked: map[string]intent{}, held: map[string]intent{},
	}
}

func (m *market) round() {
	var steps []func()
	for range 4 {
		steps = append(steps, m.choose()...)
	}
	var all sync.WaitGroup
	for _, step := range steps {
		all.Go(step)
	}
	all.Wait()
	if m.survey().Registry == nil {
		m.underMandates()
	}
}

func (m *market) choose() []func() {
	switch roll, pending := m.random.IntN(200), m.pending(); {
	case roll < 2:
		return []func(){func() { m.tolerate(m.Leave()) }}
	case roll < 5:
		d := []draft{registry(2), revocationOf("agent:codex"), revocationOf("operator")}[roll-2]
		return []func(){func() { m.tolerate(m.offer(d)) }}
	case roll < 15:
		return []func(){func() { m.ahead.Add(int64(31 * time.Minute)) }}
	case roll < 35 && m.resolutions > 0:
		for _, k := range m.survey().Conflicts {
			if i := m.held[string(k.Reservation.ActionHash)]; k.State == format.Open && i.agent != "" {
				m.resolutions--
				m.resolved[string(k.ID)] = string(k.Reservation.ActionHash)
				return []func(){func() { m.tolerate(m.offer(resolutionOf(k, true))); m.try(i) }, func() { m.try(i) }}
			}
		}
	case roll < 80 && len(pending) > 0:
		// Of those who race the answer, one at most has the grant. With nobody it stays in flight.
		id := pending[m.random.IntN(len(pending))].ID
		i := m.asked[id]
		return append(slices.Repeat([]func(){func() { m.try(i) }}, m.random.IntN(3)), m.answers(id, roll%5 > 0))
	case roll < 105 && len(m.asked) > 0:
		ids := slices.Sorted(maps.Keys(m.asked))
		id := ids[m.random.IntN(len(ids))]
		i := m.asked[id]
		return []func(){func() { m.try(i) }, m.answers(id, roll%3 > 0)}
	}
	i := intent{agent: m.agents[m.random.IntN(len(m.agents))], amount: 1 + m.random.IntN(24)}
	form := [][2]string{{"account", "shop buy "}, {"account", "bank transfer --amount "}, {"cloud", "cloud rent "}, {"production", "deploy v"}}[m.random.IntN(6)%4]
	i.resource, i.command = form[0], fmt.Sprint(form[1], i.amount)
	return []func(){func() { m.try(i) }}
}

func (m *market) answers(id string, yes bool) func() {
	return func() {
		_, err := m.Answer(approval.Answer{ID: id, Choice: map[bool]approval.Choice{true: approval.Once, false: approval.Reject}[yes]})
		m.tolerate(err)
	}
}

func (m *market) tolerate(err error) {
	if err != nil && !approval.IsRefusal(err) {
		m.t.Error(err)
	}
}

func (m *market) try(i intent) {
	call := m.as(i.agent, i.command)
	ruling, err := m.Decide(m.t.Context(), call, func() {})
	if err != nil {
		m.t.Error(err)
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.intents[call.ID], m.through[call.ID], m.held[ruling.ActionHash] = i, ruling.Permits(), i
	if m.seen[fate(ruling)]++; ruling.Route == guard.Queued {
		m.asked[ruling.Request] = i
	}
}
