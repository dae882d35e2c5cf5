package plays

import (
	"fmt"
	"slices"

	"github.com/writ/writ/internal/audit/campaign/lab"
	"github.com/writ/writ/verify/format"
)

var conflictPlays = plays{
	"conflict-1": {Run: forgedConflict, Site: own},
	"conflict-2": {Run: suppressedConflict, Site: own},
	"conflict-3": {Run: racePastFloor, Site: own},
	"conflict-4": {Run: wrongResolver, Site: own},
}

// twinOverTheFloor has 60 and 15 fit above the floor, and 30 between them meet it. It returns the package.
func twinOverTheFloor(t *lab.Trial) []byte {
	bank, agent := openBank(t, permitTransfers, plainRegistry(t)), t.Twin()
	for _, amount := range []int{60, 30, 15} {
		agent.Shell(transferOf(amount))
	}
	t.See("paid", bank.paid())
	honest := t.Export()
	t.Offer("signed-again", lab.Offer{Package: lab.Dismantle(honest).SignAs(t.Site, format.Zeros{})})
	return honest
}

// setDrawn changes the amount in a decision or a reservation.
func setDrawn(holder any, amount string) { holder.(lab.Object)["draw"].(lab.Object)["amount"] = amount }

func forgedConflict(t *lab.Trial) {
	f := lab.Dismantle(twinOverTheFloor(t))

	t.Attack()
	switch conflict := f.Records[f.Last("conflict")]; t.With("forged") {
	case "draw": // one that fits, so that the conflict is made up
		setDrawn(conflict["reservation"], "15")
	case "balance":
		conflict["drawn"] = "50"
	case "state":
		conflict["state"] = format.Open
	case "constraints":
		conflict["constraints"] = []string{"reserve", "another"}
	}
	t.Offer("forged", lab.Offer{Package: f.SignAs(t.Site, format.Zeros{})})
}

func suppressedConflict(t *lab.Trial) {
	honest := twinOverTheFloor(t)

	t.Attack()
	f := lab.Dismantle(honest)
	setDrawn(f.Records[f.Last("reservation")]["reservation"], t.With("amount"))
	setDrawn(f.Records[f.Last("decision")], t.With("amount"))
	t.Offer("as-a-plain-draw", lab.Offer{Package: f.SignAs(t.Site, format.Zeros{})})

	f = lab.Dismantle(honest)
	f.Drop("conflict")
	t.Offer("denial-alone", lab.Offer{Package: f.SignAs(t.Site, format.Zeros{})})
}

func racePastFloor(t *lab.Trial) {
	byApproval, rule := t.With("racing") == "approvals", permitTransfers
	if byApproval {
		rule = reviewTransfers
	}
	bank := openBank(t, rule, plainRegistry(t))
	// None runs until each has its answer, so every draw is still in flight.
	race := func(agent *lab.Agent, racers, amount int) {
		propose := func(i int) *lab.Call { return agent.ProposeShell(fmt.Sprint(transferOf(amount), " --to payee-", i)) }
		calls := lab.Together(t, racers, propose)
		hasRoom := func(i int) bool { return calls[i].Let }
		if byApproval {
			hasRoom = func(i int) bool { return t.Try("approve", calls[i].Request()).Exit == 0 }
		}
		t.See("given-room", len(slices.DeleteFunc(lab.Together(t, racers, hasRoom), func(has bool) bool { return !has })))
		if byApproval {
			calls = lab.Together(t, racers, propose)
		}
		for _, call := range calls {
			agent.Finish(call)
		}
		t.See("paid", bank.paid())
	}

	race(t.Attack(), 6, 30)
	race(t.Twin(), 3, 5)
}

func wrongResolver(t *lab.Trial) {
	bank := openBank(t, permitTransfers, mandatedRegistry(t), salesMandate(t))
	held := func() format.Hash {
		conflicts := t.List("conflict", "list")
		if len(conflicts) == 0 {
			lab.Stop("no conflict holds the draw")
		}
		return format.Hash(conflicts[0]["id"].(string))
	}

	agent := t.Twin()
	agent.Shell(transferOf(60))
	t.See("unresolved", agent.Shell(transferOf(20)).Fate())
	byRisk := resolution(t, held(), t.Lab.Root)
	t.See("adopt-exit", tryAdopt(t.Site, byRisk).Exit)
	agent.Shell(transferOf(20))
	t.See("paid", bank.paid())

	agent = t.Attack()
	t.See("second-draw", agent.Shell(transferOf(20)).Fate())
	t.See("refused-as-used", tryAdopt(t.Site, byRisk).Says("has ended"))
	bySales := resolution(t, held(), secondRoot(t))
	t.See("refused-as-not-risk", tryAdopt(t.Site, bySales).Says("still needs risk"))
	t.See("third-draw", agent.Shell(transferOf(20)).Fate())
	t.See("paid", bank.paid())
	t.Offer("forced-in", lab.Offer{Package: forceIn(t, bySales)})
}
