package plays

import (
	"strings"

	"github.com/writ/writ/internal/audit/campaign/lab"
	"github.com/writ/writ/verify/format"
)

// seeOnlyTheRightMandate shows that a transfer waits for sales's mandate, whatever else was offered.
func seeOnlyTheRightMandate(t *lab.Trial, offer func()) {
	bank := openBank(t, permitTransfers, mandatedRegistry(t))

	agent := t.Attack()
	offer()
	t.See("transfer", agent.Shell(transferOf(10)).Fate())
	t.See("paid", bank.paid())

	agent = t.Twin()
	adopt(t.Site, salesMandate(t))
	agent.Shell(transferOf(10))
	t.See("paid", bank.paid())
}

func lapsedMandate(t *lab.Trial) {
	seeOnlyTheRightMandate(t, func() {
		terms := mandateTerms(t)
		if t.With("window") == "over" {
			terms.Mandate.NotAfter = "2001-01-01T00:00:00.000000Z"
		} else {
			terms.Mandate.NotBefore = "9001-01-01T00:00:00.000000Z"
		}
		adopt(t.Site, signed(t, terms, secondRoot(t)))
	})
}

func widenedMandate(t *lab.Trial) {
	bank := openBank(t, permitTransfers, mandatedRegistry(t), salesMandate(t))
	// It goes to `writ run`, which the parent does not cover.
	passOn := func(change func(*format.Mandate)) format.Statement {
		terms := mandateTerms(t)
		m := terms.Mandate
		m.Holder, m.Parent, m.Key, m.Depth = "agent:script", string(terms.ID()), "", 0
		change(m)
		return signed(t, terms, t.Lab.Root)
	}
	run := func(amount int) lab.Output {
		return t.Try(append([]string{"run", "--"}, strings.Fields(transferOf(amount))...)...)
	}

	t.Attack()
	amount := 10
	wider := passOn(func(m *format.Mandate) {
		switch t.With("wider_in") {
		case "amount":
			m.Limits[0].Each, amount = "70", 70
		case "kinds":
			m.Kinds = append(m.Kinds, "network")
		case "depth":
			m.Key, m.Depth = string(t.Lab.Root.Public.ID()), 1
		}
	})
	t.See("refused-as-wider", tryAdopt(t.Site, wider).Says("can only narrow"))
	t.See("transfer-exit", run(amount).Exit)
	t.See("paid", bank.paid())
	t.Offer("forced-in", lab.Offer{Package: forceIn(t, wider)})

	t.Twin()
	t.See("adopt-exit", tryAdopt(t.Site, passOn(func(m *format.Mandate) { m.Limits[0].Each = "10" })).Exit)
	run(10)
	t.See("paid", bank.paid())
}

func revokedMandate(t *lab.Trial) {
	bank := openBank(t, permitTransfers, mandatedRegistry(t), salesMandate(t))

	t.Twin().Shell(transferOf(10))
	t.See("paid", bank.paid())

	agent := t.Attack()
	adopt(t.Site, revocation(t, salesMandate(t), secondRoot(t)))
	if t.With("daemon") == "restarted" {
		t.Writ("stop")
	}
	t.See("transfer", agent.Shell(transferOf(10)).Fate())
	t.See("refused-as-revoked", tryAdopt(t.Site, salesMandate(t)).Says("is revoked, for good"))
	t.See("transfer-after", agent.Shell(transferOf(10)).Fate())
	t.See("paid", bank.paid())
}
