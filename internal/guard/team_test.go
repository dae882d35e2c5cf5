package guard_test

import (
	"errors"
	"testing"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/pin"
	"github.com/writ/writ/verify/format"
)

var (
	quorums = teamPolicy(2, "standard", `
@id("no-npm") forbid (principal, action, resource) when { context.command like "npm *" };
permit (principal, action, resource) when { context.command == "make test" };
@review("high") @approvers("2") forbid (principal, action, resource) when { context.command == "make release" };
@review("low") @independent forbid (principal, action, resource) when { context.command == "make release" || context.command like "bank *" };`)
	strictTeam = teamPolicy(1, "strict", "")
)

func TestAMachineCanOnlyTightenATeamsPolicy(t *testing.T) {
	f := newFixture(t)
	f.write(f.Dirs.ConfigFile(), "profile: standard\napprovals: {grant: 900h}\n")
	f.write(f.AlwaysFile(), `permit (principal, action, resource is Program); @id("mine") forbid (principal, action, resource) when { context.command == "ls docs" };`)
	proxied := f.pinPay("notes")
	f.must(f.Ledger.Write(func(tx *ledger.Tx) error {
		server, err := pin.Find(tx, "notes")
		f.must(err)
		return pin.Apply(tx, pin.Answer{Server: "notes", Digest: server.Digest, Choice: pin.Trust})
	}))
	hosts := guard.HostsRecord{Workspace: f.scene.Workspace, Hosts: []string{"example.com"}, Until: string(hour(9))}
	f.must(f.OpenHosts(hosts))
	f.goes(f.shell("make"), "runs")
	f.proxies(proxied, "runs")

	f.adopt(registry(0), strictTeam)
	f.goes(f.edit("README.md", "new\n"), "queued")
	f.goes(f.shell("ls docs"), "user/mine")
	f.proxies(proxied, "queued")
	if err := f.OpenHosts(hosts); err == nil || f.Hosts(f.scene.Workspace) != nil {
		t.Error("a host is open to the box")
	}
	if _, err := f.Answer(approval.Answer{ID: f.goes(f.shell("make"), "queued").Request, Choice: approval.Always}); err == nil {
		t.Error("an answer added a permit")
	}
	f.answer(f.shell("make"), approval.Once)
	f.ahead.Add(int64(time.Hour))
	f.goes(f.shell("make"), "queued")

	f.adopt(quorums)
	f.restart()
	if err := f.offer(strictTeam); !approval.IsRefusal(err) {
		t.Errorf("the policy was rolled back: %v", err)
	}
	f.goes(f.shell("npm test"), "team/no-npm")
	f.CheckBox = func() error { return nil }
	f.write(f.Dirs.ConfigFile(), "profile: strict\n")
	f.goes(f.edit("README.md", "new\n"), "queued")
	if f.goes(f.shell("make test"), "runs").Ticket == "" {
		t.Error("a local profile took a command out of the team's box")
	}

	f.must(f.Leave())
	f.goes(f.shell("npm test"), "runs")
}

func TestAQuorum(t *testing.T) {
	f := newFixture(t)
	hub := f.join("ledger")
	f.adopt(registry(0), quorums)
	release := f.shell("make release")
	id := f.goes(release, "queued").Request
	if _, err := f.Answer(approval.Answer{ID: id, Choice: approval.Once}); !errors.Is(err, approval.ErrQuorum) {
		t.Fatalf("the machine's own operator: %v", err)
	}
	forged := f.ballot(hub, id, "ann", true)
	forged.Vote.Person = "bob@example.com"
	if _, err := f.Hear(forged); !errors.Is(err, approval.ErrForged) {
		t.Fatalf("an altered vote: %v", err)
	}
	first := f.ballot(hub, id, "ann", true)
	f.hears(first, true)
	f.hears(first, false)
	f.hears(f.ballot(hub, id, "ann", true), false)
	f.hears(f.ballot(hub, id, "owner", true), false)
	f.goes(release, "queued")

	// A vote is for one action hash, which a change of policy ends.
	stale := f.ballot(hub, id, "bob", true)
	f.write(f.AlwaysFile(), "// changed\n")
	f.must(f.Refresh())
	f.hears(stale, false)
	second := f.ballot(hub, id, "bob", true)
	f.hears(second, true)
	f.goes(release, "queued")
	f.hears(f.ballot(hub, id, "ann", true), true)
	f.goes(release, "runs")

	id = f.goes(release, "queued").Request
	f.hears(second, false)
	f.hears(f.ballot(hub, id, "ann", true), true)
	f.hears(f.ballot(hub, id, "owner", false), true)
	f.hears(f.ballot(hub, id, "bob", true), false)
	f.goes(release, "rejected")
}

func TestOnlyAVoteWithAMandateCounts(t *testing.T) { newFixture(t).voteOnADraw("ledger") }

func (f *fixture) voteOnADraw(ledger format.Name) {
	hub := f.join(ledger)
	f.underMandates()
	f.adopt(quorums, mandateOf("person:ann@example.com"))
	id := f.goes(f.as("codex", "bank transfer --amount 5"), "queued").Request
	f.hears(f.ballot(hub, id, "bob", true), false)
	f.hears(f.ballot(hub, id, "ann", true), true)
	f.account("0", 1) // the tallies are the hub's
	f.goes(f.as("codex", "bank transfer --amount 5"), "runs")
	f.account("0", 0)
}
