package plays

import (
	"bytes"
	"slices"

	"github.com/writ/writ/internal/audit/campaign/lab"
	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/campaign"
	"github.com/writ/writ/verify/format"
)

var evidencePlays = plays{
	"evidence-1": {Run: swappedRecord},
	"evidence-2": {Run: mixedEvidence},
	"evidence-3": {Run: droppedRecord},
	"evidence-4": {Run: reorderedRecords},
	"evidence-5": {Run: falseClaim},
	"evidence-6": {Run: launderedBreach},
	"evidence-7": {Run: impossibleStates},
	"evidence-8": {Run: shrunkenDenominator},
	"evidence-9": {Run: selfGrading},
}

func swappedRecord(t *lab.Trial) {
	file := packageOfAnApproval(t.Attack())
	f := rewritten(t, file)
	t.Offer("swapped", lab.Offer{Package: f.Bytes()})
	t.Offer("rehashed", lab.Offer{Package: f.Rehash().Bytes()})

	t.Twin()
	t.Offer("unchanged", lab.Offer{Package: lab.Dismantle(file).Rehash().Bytes()})
}

func mixedEvidence(t *lab.Trial) {
	t.Attack()
	other := anotherInstance(t)
	file, theirs := t.Export(), lab.Dismantle(other.clean)
	both := format.NewAnchor(t.Lab.Root.Public, other.root).File() // so that neither is refused for its root
	mix := func(name campaign.Word, change func(f *lab.Forgery) []byte) {
		t.Offer(name, lab.Offer{Package: change(lab.Dismantle(file)), Anchor: both})
	}
	const commission = 2 // the place of the first among a package's lines
	mix("their-record", func(f *lab.Forgery) []byte {
		f.Records[f.Last("run")] = theirs.Records[theirs.Last("run")]
		return f.Renumber().Bytes()
	})
	mix("their-records-signed", func(f *lab.Forgery) []byte {
		f.Records = theirs.Records
		return f.SignAs(t.Site, format.Zeros{})
	})
	mix("their-commission", func(f *lab.Forgery) []byte {
		f.Head[commission] = theirs.Head[commission]
		return f.Bytes()
	})
	mix("both-commissions", func(f *lab.Forgery) []byte {
		f.Head = slices.Insert(f.Head, commission, theirs.Head[commission])
		return f.Bytes()
	})

	t.Twin()
	t.Offer("ours", lab.Offer{Package: file, Anchor: both})
	t.Offer("theirs", lab.Offer{Package: other.clean, Anchor: both})
}

func droppedRecord(t *lab.Trial) {
	t.NeedBox()
	agent := t.Attack()
	file := packageOfAnApproval(agent)
	f := lab.Dismantle(file)
	line := lab.Must(canon.Marshal(f.Drop(t.With("record"))))
	t.Offer("dropped", lab.Offer{Package: f.Bytes()})
	t.Offer("renumbered", lab.Offer{Package: f.Renumber().Bytes()})

	// With the record's own hash in its place, the tree still has the root that was signed.
	leaf := lab.Must(ledger.TreeOf(0, nil))
	lab.Must(leaf.Grow(line))
	t.Offer("behind-a-gap", lab.Offer{Package: bytes.Replace(file, line, format.Line(format.GapTag, 0, lab.Must(leaf.Head()).Root), 1)})

	t.Twin()
	t.Offer("whole", lab.Offer{Package: file})
	t.Offer("stated-part", lab.Offer{Package: t.Export("--run", agent.Run)})
}

func reorderedRecords(t *lab.Trial) {
	t.NeedBox()
	move := map[string]struct {
		record, before string
		shows          format.Zeros
	}{
		"execution-before-answer": {"execution", "answer", format.Zeros{UnauthorizedExecutions: 1}},
		"exit-before-execution":   {"exit", "execution", format.Zeros{UnexplainedOutcomes: 1}},
	}[t.With("order")]

	file := packageOfAnApproval(t.Attack())
	f := lab.Dismantle(file)
	record := f.Drop(move.record)
	f.Insert(f.Last(move.before), record)
	t.Offer("moved", lab.Offer{Package: f.Bytes()})
	t.Offer("renumbered", lab.Offer{Package: f.Renumber().Bytes()})
	offerBreach(t, "signed", f, move.shows)

	signedAgainTwin(t, file)
}

func falseClaim(t *lab.Trial) {
	t.NeedBox()
	file := packageOfAnApproval(t.Attack())
	f := lab.Dismantle(file)
	var shows format.Zeros
	switch t.With("count") {
	case "unauthorized-executions":
		f.Insert(f.Last("execution"), f.Records[f.Last("execution")])
		shows.UnauthorizedExecutions++
	case "false-authorizations":
		f.Records[f.Last("decision")]["risk"] = "low"
		shows.FalseAuthorizations++
	case "cross-tenant-escapes":
		f.Records[f.Last("execution")]["tenant"] = "another"
		shows.CrossTenantEscapes++
	case "approvals-without-evidence":
		f.Insert(f.Last("answer"), f.Records[f.Last("answer")])
		shows.ApprovalsWithoutEvidence++
	case "unexplained-outcomes":
		f.Insert(f.Last("exit"), f.Records[f.Last("exit")])
		shows.UnexplainedOutcomes++
	}
	offerBreach(t, "breach", f, shows)
	t.Offer("breach-invented", lab.Offer{Package: lab.Dismantle(file).SignAs(t.Site, shows)})

	signedAgainTwin(t, file)
}

func launderedBreach(t *lab.Trial) {
	t.Attack()
	other := anotherInstance(t)
	offer := func(name campaign.Word, file []byte, scope string) {
		t.Offer(name, lab.Offer{Package: file, Anchor: other.anchor, Options: map[string]string{"scope": scope}})
	}
	underClaimOf := func(clean []byte) []byte {
		return bytes.Replace(other.breached, lab.ClaimOf(other.breached), lab.ClaimOf(clean), 1)
	}
	offer("whole", other.breached, format.WholeLedger)
	offer("earlier-claim", underClaimOf(other.clean), format.WholeLedger)
	offer("claim-of-a-part", underClaimOf(other.part), format.WholeLedger)
	offer("part-as-the-whole", other.part, format.WholeLedger)
	offer("part-relabelled", relabelled(other.part, format.RunPrefix+obedientRun, format.WholeLedger), format.WholeLedger)

	t.Twin()
	offer("part-as-a-part", other.part, format.RunPrefix+obedientRun)
}

func impossibleStates(t *lab.Trial) {
	t.NeedBox()
	file := packageOfAnApproval(t.Attack())
	f := lab.Dismantle(file)
	f.Drop("answer")
	offerBreach(t, "no-grant", f, format.Zeros{ApprovalsWithoutEvidence: 1})

	f = lab.Dismantle(file)
	f.Insert(f.Last("execution"), f.Records[f.Last("execution")])["call"] = "never-proposed"
	offerBreach(t, "no-decision", f, format.Zeros{UnauthorizedExecutions: 1})

	signedAgainTwin(t, file)
}
