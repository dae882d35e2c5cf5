package mandate_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/verify/format"
)

func constraint(kind string, amount format.Amount, root format.Name, from, until time.Duration) format.Constraint {
	return format.Constraint{Name: format.Name(kind), Type: kind, Amount: amount, Root: root, Resource: "account", From: at(from), Until: at(until)}
}

// constrained returns a book, and a mandate from each root.
func constrained(t *testing.T, constraints ...format.Constraint) (*book, map[string]format.Hash) {
	b, mandates := newBook(t), map[string]format.Hash{}
	b.must(b.adopt(registry(func(r *format.Registry) { r.Constraints = constraints }), everyRoot))
	for root := range strings.FieldsSeq(everyRoot) {
		mandates[root] = b.issue(delegation(func(m *format.Mandate) { m.Holder = "agent:" + root }), root)
	}
	return b, mandates
}

// reserve asks for an hour. It returns the state of the conflict or the rule of the denial, if there is either.
func (b *book) reserve(amount string, mandates ...format.Hash) (outcome string) {
	b.t.Helper()
	b.reserved++
	r := format.Reservation{
		ID: format.Name(fmt.Sprint("r", b.reserved)), ActionHash: id(amount), Registry: b.RegistryID, Mandates: mandates,
		Draw: format.Draw{Kind: "transfer", Resource: "account", Amount: format.Amount(amount)}, Until: format.TimeOf(b.now.Add(time.Hour)),
	}
	b.must(b.ledger.Write(func(tx *ledger.Tx) error {
		denial, err := mandate.Reserve(tx, b.Charter, r)
		if denial != nil {
			outcome = denial.Rule
		}
		return err
	}))
	for _, k := range b.survey().Conflicts {
		if outcome == mandate.InConflict && k.Reservation.ActionHash == r.ActionHash {
			return k.State
		}
	}
	return cmp.Or(outcome, "held")
}

func (b *book) survey() mandate.Survey {
	s, err := b.Survey(b.ledger, b.now)
	b.must(err)
	return s
}

func (b *book) settle(id format.Name, spent bool) {
	b.must(b.ledger.Write(func(tx *ledger.Tx) error { return mandate.Settle(tx, "", id, spent) }))
}

func (b *book) expect(got, want string) {
	b.t.Helper()
	if got != want {
		b.t.Fatalf("got %s, want %s", got, want)
	}
}

func TestTheDetector(t *testing.T) {
	floor := constraint(format.Floor, "25", "treasury", -1, 9)
	type list = []format.Constraint
	for name, c := range map[string]struct {
		constraints list
		draws       string // each is a root, an amount and an outcome
	}{
		"down to the floor":    {list{floor}, "sales 60 held, sales 15 held, sales 0.000000000000000001 open, sales 0 held"},
		"precedence":           {list{floor}, "intern 76 upheld, sales 77 open, treasury 78 open, board 79 held, sales 1 open, sales 0 held"},
		"an open one stays":    {list{floor}, "sales 76 open, board 76 open"},
		"a higher root":        {list{floor}, "intern 76 upheld, intern 76 upheld, board 76 held"},
		"exact tenths":         {list{constraint(format.Budget, "0.3", "treasury", -1, 9)}, "sales 0.1 held, sales 0.2 held, sales 0.01 open"},
		"the strongest counts": {list{floor, constraint(format.Budget, "80", "board", -1, 9)}, "sales 81 upheld, board 82 open, board 80 held"},
		"a freeze":             {list{constraint(format.Freeze, "0", "treasury", -1, 9)}, "sales 0 open, board 1 held"},
		"a freeze to come":     {list{constraint(format.Freeze, "0", "treasury", 1, 9)}, "sales 1 open"},
		"a later freeze":       {list{constraint(format.Freeze, "0", "treasury", 2, 9)}, "sales 1 held"},
		"a past freeze":        {list{constraint(format.Freeze, "0", "treasury", -1, 0)}, "sales 1 held"},
		"a mandate's limits":   {nil, "sales 201 no-mandate, sales 200 held, sales 101 over-mandate, sales 100 held, intern 1 held, nobody 1 no-mandate"},
	} {
		t.Run(name, func(t *testing.T) {
			b, mandates := constrained(t, c.constraints...)
			for draw := range strings.SplitSeq(c.draws, ",") {
				words := strings.Fields(draw)
				if got := b.reserve(words[1], cmp.Or(mandates[words[0]], id("none"))); got != words[2] {
					t.Fatalf("%s: got %s", draw, got)
				}
			}
		})
	}
}

func TestOnlyAnUnspentReservationIsGivenBack(t *testing.T) {
	b, m := constrained(t, constraint(format.Budget, "50", "board", -1, 9))
	b.expect(b.reserve("30", m["sales"])+b.reserve("20", m["sales"]), "heldheld")
	b.settle("r1", true)
	b.settle("r1", false)
	b.settle("r2", false)
	b.settle("r2", false)
	b.expect(b.reserve("21", m["sales"]), "upheld")
	s := b.survey()
	b.expect(fmt.Sprint(s.Drawn, s.Budgets, len(s.InFlight)), "map[account:30] map[budget:30] 0")

	b.must(b.adopt(registry(func(r *format.Registry) { r.Serial, r.Constraints = 2, b.Registry.Constraints }), everyRoot))
	b.expect(fmt.Sprint(len(b.survey().Conflicts), b.reserve("21", m["sales"])), "0upheld")
}

func TestPassingOnMultipliesNoTotal(t *testing.T) {
	b, m := constrained(t)
	child := func(holder string) format.Hash {
		return b.issue(delegation(func(c *format.Mandate) { c.Parent, c.Depth, c.Holder = string(m["sales"]), 0, holder }), "lead")
	}
	one, other := child("agent:one"), child("agent:other")
	b.expect(b.reserve("200", one, m["sales"]), "held")
	b.expect(b.reserve("101", other), "over-mandate")
	b.expect(b.reserve("100", other), "held")
	b.must(b.adopt(format.Body{Revocation: &format.MandateRevocation{Mandate: m["sales"]}}, "sales"))
	b.expect(b.reserve("0", one), "no-mandate")
}

func TestResolutions(t *testing.T) {
	for name, c := range map[string]struct {
		allow          bool
		signers        string
		expires, after time.Duration
		refusal, then  string
	}{
		"by each owner":      {true, "treasury sales", 1, 0, "", "held"},
		"by a higher root":   {true, "board", 1, 0, "", "held"},
		"used too late":      {true, "board", 1, 1, "", "open"},
		"adopted too late":   {true, "board", 0, 0, "ran out", "open"},
		"by one owner":       {true, "sales", 1, 0, "still needs treasury", "open"},
		"by a lower root":    {true, "intern", 1, 0, "still needs", "open"},
		"refused by a party": {false, "treasury", 1, 0, "", "upheld"},
		"refused by another": {false, "intern stranger", 1, 0, "no party", "open"},
	} {
		t.Run(name, func(t *testing.T) {
			b, m := constrained(t, constraint(format.Floor, "25", "treasury", -1, 9), constraint(format.Budget, "70", "sales", -1, 9))
			b.expect(b.reserve("80", m["sales"]), "open")
			resolution := format.Body{Resolution: &format.Resolution{Conflict: b.survey().Conflicts[0].ID, Allow: c.allow, Expires: at(c.expires)}}
			if err := b.adopt(resolution, c.signers); !says(err, c.refusal) {
				t.Fatalf("got %v, want %q", err, c.refusal)
			}
			again := map[bool]string{true: "in force already", false: "upheld already"}[c.allow]
			if err := b.adopt(resolution, c.signers); c.refusal == "" && !says(err, again) {
				t.Errorf("the second time, got %v, want %q", err, again)
			}
			b.now = noon.Add(c.after * time.Hour)
			b.expect(b.reserve("80", m["sales"]), c.then)
			if c.refusal == "" && b.adopt(resolution, c.signers) == nil || b.reserve("80", m["sales"]) == "held" {
				t.Error("a resolution served twice")
			}
		})
	}
}

func TestNothingIsReservedWithoutARegistry(t *testing.T) {
	b := newBook(t)
	b.expect(b.reserve("1"), mandate.NotReserved)
}
