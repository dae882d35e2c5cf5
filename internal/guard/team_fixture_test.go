package guard_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/cloudflare/circl/sign/mldsa/mldsa87"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/verify/format"
)

// A signature takes most of a second, so the tests share their roots and statements, and count time from one moment.
var (
	epoch      = time.Now()
	roots      = map[string]func() (*authority.Root, error){"treasury": sync.OnceValues(authority.NewRoot), "buying": sync.OnceValues(authority.NewRoot), "ops": sync.OnceValues(authority.NewRoot)}
	statements sync.Map
)

func hour(n time.Duration) format.Time { return format.TimeOf(epoch.Add(n * time.Hour)) }

func (f *fixture) windTo(n time.Duration) { f.ahead.Store(int64(time.Until(epoch.Add(n * time.Hour)))) }

func root(name string) *authority.Root {
	r, err := roots[name]()
	if err != nil {
		panic(err)
	}
	return r
}

// A draft is a statement, and who is to sign it.
type draft struct {
	format.Body
	signers string
}

func (d draft) id() format.Hash {
	d.Tenant = "acme"
	return d.ID()
}

func (f *fixture) offer(d draft) error {
	file, signed := statements.Load(d.id())
	if !signed {
		s := format.Statement{Body: d.Body}
		s.Body.Tenant = "acme"
		for name := range strings.FieldsSeq(d.signers) {
			if err := root(name).Endorse(&s); err != nil {
				return err
			}
		}
		file, _ = statements.LoadOrStore(d.id(), format.Encode(s))
	}
	s, err := mandate.Parse(file.([]byte))
	if err != nil {
		return err
	}
	return f.Adopt(s)
}

func (f *fixture) adopt(drafts ...draft) {
	f.t.Helper()
	for _, d := range drafts {
		f.must(f.offer(d))
	}
}

// registry 0 is the treasury's alone, and asks for no mandates. In 1, ops precedes the other two. In 2 it has left, and the floor is higher.
func registry(serial uint64) draft {
	d := draft{signers: []string{"treasury", "treasury buying ops", "treasury buying"}[serial]}
	d.Registry = &format.Registry{
		Serial: serial, Mandates: serial > 0,
		Resources: []format.Resource{{Name: "account", Funds: "100"}, {Name: "cloud", Funds: "0"}, {Name: "production", Funds: "0"}},
		Actions: []format.Mapping{
			{Kind: "transfer", Resource: "account", Command: []string{"bank", "transfer"}, Argument: "--amount", Amount: "0"},
			{Kind: "transfer", Resource: "account", Tool: "bank/pay", Argument: "/amount", Amount: "0"},
			{Kind: "purchase", Resource: "account", Command: []string{"shop", "buy"}, Argument: "1", Amount: "0"},
			{Kind: "rent", Resource: "cloud", Command: []string{"cloud", "rent"}, Argument: "1", Amount: "0"},
			{Kind: "rent", Resource: "cloud", Tool: "cloud/pay", Argument: "/amount", Amount: "0"},
			{Kind: "deploy", Resource: "production", Command: []string{"deploy"}, Amount: "0"},
		},
		Constraints: []format.Constraint{
			{Name: "reserve", Type: format.Floor, Resource: "account", Root: "treasury", Amount: []format.Amount{"25", "25", "40"}[serial], From: hour(-1), Until: hour(999)},
			{Name: "spend", Type: format.Budget, Resource: "cloud", Root: "treasury", Amount: "50", From: hour(-1), Until: hour(999)},
			{Name: "release", Type: format.Freeze, Resource: "production", Root: "treasury", Amount: "0", From: hour(2), Until: hour(4)},
		},
	}
	for name := range strings.FieldsSeq(d.signers) {
		d.Registry.Roots = append(d.Registry.Roots, format.ListedRoot{ID: root(name).Public.ID(), Name: format.Name(name), Rank: map[string]uint64{"treasury": 1, "buying": 1}[name]})
	}
	return d
}

// mandateOf gives each holder the same kinds, and limits on the account. That of gemini is passed on from codex's.
func mandateOf(holder string) draft {
	terms := map[string]struct {
		signer, each, total string
		hours               time.Duration
	}{
		"agent:claude": {"ops", "60", "130", 99}, "agent:codex": {"buying", "40", "70", 99}, "agent:gemini": {"treasury", "20", "30", 3},
		"operator": {"treasury", "60", "90", 5}, "person:ann@example.com": {"treasury", "60", "", 99},
	}[holder]
	m := &format.Mandate{
		Holder: holder, NotBefore: hour(-1), NotAfter: hour(terms.hours), Workspaces: []string{"*"},
		Kinds:  []format.Name{"read", "execute", "transfer", "purchase", "rent", "deploy"},
		Limits: []format.Limit{{Resource: "account", Each: format.Amount(terms.each), Total: terms.total}, {Resource: "cloud", Each: "40"}},
	}
	switch holder {
	case "agent:codex":
		m.Key, m.Depth = string(root("treasury").Public.ID()), 1
	case "agent:gemini":
		m.Parent = string(mandateOf("agent:codex").id())
	}
	return draft{format.Body{Mandate: m}, terms.signer}
}

func revocationOf(holder string) draft {
	m := mandateOf(holder)
	return draft{format.Body{Revocation: &format.MandateRevocation{Mandate: m.id()}}, m.signers}
}

func resolutionOf(k *mandate.Conflict, allow bool) draft {
	return draft{format.Body{Resolution: &format.Resolution{Conflict: k.ID, Allow: allow, Expires: hour(99)}}, "treasury"}
}

func teamPolicy(serial uint64, profile format.Name, text string) draft {
	return draft{format.Body{Policy: &format.TeamPolicy{Serial: serial, Profile: profile, Sources: []format.Source{{Layer: format.TeamLayer, Path: "team.cedar", Text: text}}}}, "treasury"}
}

// unattended leaves only a transfer to be approved.
const unattended = `permit (principal, action == Action::"execute", resource) when { context.command like "shop *" || context.command like "cloud *" || context.command like "deploy*" };`

func (f *fixture) underMandates() {
	f.t.Helper()
	f.write(f.AlwaysFile(), unattended)
	f.adopt(registry(1), mandateOf("agent:claude"), mandateOf("agent:codex"), mandateOf("agent:gemini"), mandateOf("operator"))
}

func (f *fixture) as(agent, command string) guard.Call {
	call := f.shell(command)
	call.Run.ID, call.Run.Agent, call.Action.Agent = agent, agent, agent
	return call
}

// goes checks what comes of a call: "runs", a route, or the rule that denies it.
func (f *fixture) goes(call guard.Call, want string) guard.Ruling {
	f.t.Helper()
	ruling := f.decide(call)
	if got := fate(ruling); got != want {
		f.t.Fatalf("%s: got %s, want %s\n%+v", ruling.Summary, got, want, ruling.Reasons)
	}
	return ruling
}

func fate(ruling guard.Ruling) string {
	if ruling.Permits() {
		return "runs"
	} else if ruling.Route != "" {
		return string(ruling.Route)
	}
	return ruling.Reasons[0].Rule
}

func (f *fixture) survey() mandate.Survey {
	f.t.Helper()
	c, err := f.Charter()
	f.must(err)
	s, err := c.Survey(f.Ledger, f.Now())
	f.must(err)
	return s
}

func (f *fixture) account(drawn format.Amount, inFlight int) {
	f.t.Helper()
	if s := f.survey(); s.Drawn["account"] != drawn || len(s.InFlight) != inFlight {
		f.t.Fatalf("%s is drawn with %d in flight, want %s with %d", s.Drawn["account"], len(s.InFlight), drawn, inFlight)
	}
}

// A madeUpHub signs whatever it is asked.
type madeUpHub struct {
	key *mldsa87.PrivateKey
}

func (h madeUpHub) sign(label format.Label, body any) []byte {
	signature := make([]byte, mldsa87.SignatureSize)
	if err := mldsa87.SignTo(h.key, label.Message(format.Encode(body)), nil, false, signature); err != nil {
		panic(err)
	}
	return signature
}

func (madeUpHub) Outstanding(context.Context) ([]format.Name, error) { return nil, nil }

func (h madeUpHub) Reserve(_ context.Context, r format.Reservation) ([]byte, error) {
	return h.sign(format.ReservationLabel, r), nil
}

func (f *fixture) join(ledger format.Name) madeUpHub {
	public, private, err := mldsa87.GenerateKey(rand.Reader)
	f.must(err)
	hub, enrolment := madeUpHub{private}, format.Enrolment{Ledger: ledger, Machine: "laptop", Owner: "owner@example.com", Tenant: "acme"}
	f.Hub = hub
	f.must(f.Join(mandate.JoinRecord{Enrolment: enrolment, Key: public.Bytes(), Signature: hub.sign(format.EnrolmentLabel, enrolment)}))
	return hub
}

func (f *fixture) ballot(hub madeUpHub, id, person string, yes bool) approval.Ballot {
	request, err := approval.Get(f.Ledger, id)
	f.must(err)
	f.ahead.Add(int64(time.Millisecond))
	v := format.Vote{
		Request: id, ActionHash: format.Hash(request.ActionHash), Asked: request.Asked, Machine: "laptop",
		Person: format.Person(fmt.Sprint(person, "@example.com")), Time: format.TimeOf(f.Now()), Yes: yes,
	}
	return approval.Ballot{Vote: v, Signature: hub.sign(format.VoteLabel, v)}
}

func (f *fixture) hears(ballot approval.Ballot, want bool) {
	f.t.Helper()
	if counted, err := f.Hear(ballot); err != nil || counted != want {
		f.t.Fatalf("the vote of %s: counted is %v: %v", ballot.Vote.Person, counted, err)
	}
}
