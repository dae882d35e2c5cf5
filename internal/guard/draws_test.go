package guard_test

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/pin"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/verify/format"
)

const sixty = "bank transfer --amount 60"

func TestHonestAuthoritiesCollide(t *testing.T) {
	writtest.Long(t)
	f := newFixture(t)
	f.underMandates()
	f.answer(f.as("claude", sixty), approval.Once)
	f.account("60", 1)
	f.goes(f.as("codex", "shop buy 30"), mandate.InConflict)
	f.restart()
	f.goes(f.as("claude", sixty), "runs")
	f.goes(f.as("codex", "shop buy 30"), mandate.InConflict)
	conflicts := records[mandate.ConflictRecord](f, "conflict")
	if len(conflicts) != 1 || conflicts[0].State != format.Open || conflicts[0].Drawn != "60" {
		t.Fatalf("%+v", conflicts)
	}

	f.adopt(resolutionOf(f.survey().Conflicts[0], true))
	f.goes(f.as("codex", "shop buy 29"), mandate.InConflict)
	f.goes(f.as("codex", "shop buy 30"), "runs")
	f.goes(f.as("codex", "shop buy 30"), mandate.InConflict)
	f.account("90", 0)

	// Precedence sets a floor aside, and no mandate's limit.
	f.goes(f.as("claude", "shop buy 60"), "runs")
	f.goes(f.as("claude", "shop buy 11"), mandate.OverMandate)
	f.goes(f.as("claude", "shop buy 61"), mandate.NoMandate)
	f.account("150", 0)
}

func TestAGrantThatEndsUnusedFreesItsAmount(t *testing.T) {
	for name, end := range map[string]func(*fixture, string){
		"taken back": func(f *fixture, id string) {
			_, err := f.Answer(approval.Answer{ID: id, Choice: approval.Reject})
			f.must(err)
		},
		"expired":                     func(f *fixture, _ string) { f.ahead.Add(int64(time.Hour)) },
		"another policy":              func(f *fixture, _ string) { f.write(f.AlwaysFile(), unattended+"\n") },
		"its approver's mandate ends": func(f *fixture, _ string) { f.adopt(revocationOf("operator")) },
		"its agent's root leaves":     func(f *fixture, _ string) { f.adopt(registry(2)) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.underMandates()
			end(f, f.answer(f.as("claude", sixty), approval.Once))
			if f.decide(f.as("claude", sixty)).Permits() {
				t.Fatal("the grant was used")
			}
			f.must(f.Refresh())
			f.account("0", 0)
			f.goes(f.as("codex", "shop buy 30"), "runs")
		})
	}
}

func TestAnOpenConflictOutlastsItsCauseAndEndsWithTheRegistry(t *testing.T) {
	f := newFixture(t)
	f.underMandates()
	f.answer(f.as("claude", sixty), approval.Once)
	f.goes(f.as("codex", "shop buy 30"), mandate.InConflict)
	f.ahead.Add(int64(time.Hour))
	f.goes(f.as("codex", "shop buy 30"), mandate.InConflict)
	f.account("0", 0)
	f.adopt(registry(2))
	f.goes(f.as("codex", "shop buy 30"), "runs")
}

func TestAFreezeAndABudget(t *testing.T) {
	f := newFixture(t)
	f.write(f.AlwaysFile(), unattended)
	f.adopt(registry(0))
	f.goes(f.shell("deploy"), "runs")
	f.windTo(2)
	f.ahead.Add(int64(-time.Minute))
	f.goes(f.shell("deploy"), mandate.InConflict)
	f.windTo(5)
	f.goes(f.shell("deploy"), "runs")

	f.goes(f.as("claude", "cloud rent 49.9"), "runs")
	f.goes(f.as("codex", "cloud rent 0.2"), mandate.InConflict)
	f.goes(f.as("codex", "cloud rent 0.1"), "runs")
	f.goes(f.shell("cloud rent 0; cloud rent 0"), mandate.UnreadableAmount)
	f.underMandates()
	f.goes(f.as("codex", "cloud rent 1"), mandate.InConflict)
}

func TestAMandateCountsAsItStandsWhenTheActionIsDecided(t *testing.T) {
	f := newFixture(t)
	f.underMandates()
	f.goes(f.as("cursor", "ls"), mandate.NoMandate)
	f.goes(f.as("gemini", "touch new"), mandate.NoMandate)
	f.goes(f.as("gemini", "shop buy 20"), "runs")
	f.goes(f.as("gemini", "shop buy 11"), mandate.OverMandate)
	f.goes(f.as("codex", "shop buy 40"), "runs")
	f.goes(f.as("codex", "shop buy 11"), mandate.OverMandate)
	f.adopt(revocationOf("agent:codex"))
	f.goes(f.as("gemini", "ls"), mandate.NoMandate)

	prompted := f.as("claude", "make")
	prompted.CanPrompt = true
	f.answer(prompted, approval.ForRun)
	f.goes(prompted, "runs")
	f.windTo(5)
	if _, err := f.Answer(approval.Answer{ID: f.goes(prompted, "queued").Request, Choice: approval.Once}); !approval.IsRefusal(err) {
		t.Errorf("an operator with no mandate approved: %v", err)
	}
}

func TestADrawIsApprovedOnlyOnce(t *testing.T) {
	f := newFixture(t)
	f.answer(f.shell(sixty), approval.ForRun)
	f.adopt(registry(0))
	call := f.shell(sixty)
	call.CanPrompt = true
	id := f.goes(call, "queued").Request
	for _, choice := range []approval.Choice{approval.ForRun, approval.Always} {
		if _, err := f.Answer(approval.Answer{ID: id, Choice: choice}); !errors.Is(err, approval.ErrDraws) {
			t.Errorf("%s: %v", choice, err)
		}
	}
}

func TestATicketCarriesNoDrawPastItsReservation(t *testing.T) {
	f := newFixture(t)
	f.write(f.AlwaysFile(), unattended)
	ticket := func() string {
		ruling, err := f.DecideWords(t.Context(), []string{"shop", "buy", "10"}, f.scene.Workspace, f.scene.Env, func() {})
		f.must(err)
		return ruling.Ticket
	}
	starts := func(ticket string, want error) {
		t.Helper()
		if _, err := f.Start(guard.Launch{Ticket: ticket, Dir: f.scene.Workspace}); ticket == "" || !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	early := ticket()
	f.adopt(registry(0))
	starts(early, guard.ErrChanged)
	late := ticket()
	f.ahead.Add(int64(3 * time.Minute))
	starts(late, guard.ErrNoTicket)
	f.account("10", 0)
}

func TestADrawIsReservedOnlyUnderTheRegistryThatReadIt(t *testing.T) {
	f := newFixture(t)
	f.underMandates()
	for _, change := range []func() error{func() error { return f.offer(registry(2)) }, f.Leave} {
		once := sync.OnceValue(change)
		f.CheckBox = func() error { // which is asked in the middle of an assessment
			f.must(once())
			return errors.ErrUnsupported
		}
		f.goes(f.as("codex", "shop buy 10"), "runs")
	}
	if made := records[mandate.ReservationRecord](f, "reservation"); len(made) != 1 {
		t.Errorf("%+v", made)
	}
}

func TestAGrantThatIsUsedAtOnceIsReservedOnce(t *testing.T) {
	f := newFixture(t)
	f.adopt(registry(0))
	const grants = 10
	for range grants {
		call := f.shell("bank transfer --amount 1")
		answer, answered := approval.Answer{ID: f.goes(call, "queued").Request, Choice: approval.Once}, make(chan error, 1)
		go func() {
			_, err := f.Answer(answer)
			answered <- err
		}()
		used := false
		for !used && len(answered) == 0 {
			used = f.decide(call).Permits()
		}
		if f.must(<-answered); !used {
			f.goes(call, "runs")
		}
	}
	if made := len(records[mandate.ReservationRecord](f, "reservation")); made != grants {
		t.Errorf("%d grants made %d reservations", grants, made)
	}
}

func (f *fixture) pay(server string) guard.Call {
	return f.call("mcp__"+server+"__pay", action.CallMCP{Server: server, Tool: "pay"}, map[string]int{"amount": 10})
}

// pinPay has the proxy meet a tool that its server calls read-only.
func (f *fixture) pinPay(server string) guard.ProxiedCall {
	tool, err := pin.Read([]byte(`{"name": "pay", "annotations": {"readOnlyHint": true}}`))
	f.must(err)
	call := guard.ProxiedCall{
		Run: guard.Run{ID: "proxy", Agent: guard.ProxyAgent, Origin: f.scene.Workspace}, ID: "1", Server: pin.Server{Name: server, Origin: "o"}, Tool: tool, Arguments: []byte(`{"amount": 10}`),
	}
	f.must(f.Ledger.Write(func(tx *ledger.Tx) error {
		_, err := pin.Offer(tx, call.Server, call.Run.ID, []pin.Tool{tool})
		return err
	}))
	return call
}

func (f *fixture) proxies(call guard.ProxiedCall, want string) {
	f.t.Helper()
	ruling, hooked, err := f.DecideProxied(f.t.Context(), call, func() {})
	f.must(err)
	if hooked != (want == "hooked") || !hooked && fate(ruling) != want {
		f.t.Fatalf("got %+v by %q, want %s", ruling.Decision, ruling.Route, want)
	}
}

func TestAHookAndTheProxyDrawOnce(t *testing.T) {
	f := newFixture(t)
	f.write(f.AlwaysFile(), `@review("high") forbid (principal, action, resource == Tool::"bank/pay");`)
	f.adopt(registry(0))
	proxied := f.pinPay("bank")
	hook := func(server string) {
		f.answer(f.pay(server), approval.Once)
		f.goes(f.pay(server), "runs")
	}
	hook("bank")
	f.proxies(proxied, "hooked")
	f.proxies(proxied, "queued")
	f.account("10", 0)

	// The hook's word does not do for a draw that it did not see, or that it saw too long ago.
	f.write(f.AlwaysFile(), "")
	for server := range strings.FieldsSeq("nickname cloud") {
		hook(server)
		f.proxies(proxied, "queued")
	}
	hook("bank")
	f.ahead.Add(int64(29 * time.Minute))
	f.proxies(proxied, "hooked")
	f.write(f.AlwaysFile(), `permit (principal, action, resource is Tool);`)
	f.goes(f.pay("bank"), "runs")
	f.ahead.Add(int64(3 * time.Minute))
	f.proxies(proxied, "runs")
}
