package vectors

import "slices"

const (
	noGate = "completion-without-gate"
	noPlan = "basis-without-plan"
)

var otherWorkspace = object{"workspace": "/home/ada/blog"}

// outcomeTable follows outcomes from proposal to completion.
var outcomeTable = table{"outcome", begun, []row{
	{"completed", ok, func(s *story) { s.task().ready().complete() }},
	{"still-open", ok, func(s *story) { s.task().ready() }},
	{"abandoned", ok, func(s *story) { s.task().abandon().ready().abandon().abandon() }},
	{"interleaved", ok, func(s *story) {
		first, second := s.task().begin(), s.task(otherWorkspace).begin()
		first.passChecks()
		second.prove().gate()
		first.review("rule", "criterion").gate().complete()
		second.complete()
	}},
	{"across-a-restart", ok, func(s *story) {
		t := s.task().ready()
		s.start()
		t.complete()
	}},
	{"proposed-again", ok, func(s *story) { s.task().ready().abandon().ready().complete().ready().complete() }},
	{"basis-amended", ok, func(s *story) {
		s.task().begin().needs(object{"checks": array{"build"}}).approve().check("build", true).review("rule", "criterion").gate().complete()
	}},
	{"no-plan", ok, func(s *story) { s.task(object{"plan": absent}).ready().complete() }},
	{"terms-that-replay-only-hashes", ok, func(s *story) { s.task().needs(object{"seats": array{nil, 7}}).ready().complete() }},
	{"ids-of-64-digits", ok, func(s *story) {
		s.task(object{"tree": hashOf("tree")[:64], "commit": hashOf("commit")[:64]}).ready().complete()
	}},
	{"passed-check-leaves-the-mark", ok, func(s *story) { s.task().ready().check("test", true).check("lint", true).complete() }},
	{"failed-packet-leaves-the-mark", ok, func(s *story) { s.task().ready().with(secondPacket).ask("rule").judge().complete() }},
	{"failed-check-elsewhere-leaves-the-mark", ok, func(s *story) {
		t := s.task().ready()
		s.task(object{"tree": t.members["tree"]}).begin().check("test", false)
		t.check("test", false, otherBasis).complete()
	}},
	{"cleared-again-after-a-failed-check", ok, func(s *story) {
		s.task().ready().check("test", false).check("test", true).gate().complete()
		s.task().ready().check("lint", false).gate().complete()
	}},

	{"completed-with-no-gate", breachBothWays, func(s *story) { s.task().begin().prove().complete().finds(noGate) }},
	{"completed-from-nowhere", breach, func(s *story) {
		s.task().complete().finds(noGate)
		s.task().propose().complete(object{"basis": absent}).finds(noGate)
		s.task().begin().complete().finds(noGate)
	}},
	{"completed-under-a-gate-that-is-not-clear", breach, func(s *story) {
		s.task().begin().prove().gate(notClear).complete().finds(noGate)
		s.task().ready().gate(notClear).complete().finds(noGate)
	}},
	{"completed-after-a-failed-check", breachBothWays, func(s *story) { s.task().ready().check("test", false).complete().finds(noGate) }},
	{"completed-after-any-failed-check", breach, func(s *story) {
		s.task().ready().check("lint", false).complete().finds(noGate)
		s.task().ready().check("test", true, object{"passed": absent}).complete().finds(noGate)
	}},
	{"completed-after-a-check-failed-and-passed", breach, func(s *story) {
		s.task().ready().check("test", false).check("test", true).complete().finds(noGate)
	}},
	{"completed-on-another-tree", breachBothWays, func(s *story) { s.task().ready().complete(otherTree).finds(noGate) }},
	{"completed-in-another-workspace", breach, func(s *story) { s.task().ready().complete(otherWorkspace).finds(noGate) }},
	{"completed-on-another-basis", breach, func(s *story) { s.task().ready().complete(otherBasis).finds(noGate) }},
	{"completed-under-another-outcomes-gate", breach, func(s *story) {
		gated := s.task().ready()
		s.task(object{"tree": gated.members["tree"]}).begin().complete().finds(noGate)
		gated.complete(object{"outcome": s.task().begin().members["outcome"]}).finds(noGate).complete()
	}},
	{"completed-under-a-gate-that-did-not-hold", breach, func(s *story) {
		s.task().begin().prove().gate(otherBasis).finds(noEvidence).complete().finds(noGate)
	}},
	{"completed-after-a-new-proposal", breach, func(s *story) { s.task().ready().propose().complete().finds(noGate) }},
	{"completed-after-a-new-basis", breach, func(s *story) { s.task().ready().approve().complete().finds(noGate) }},
	{"completed-after-a-new-round", breach, func(s *story) {
		s.task().ready().check("test", true, secondRound).complete().finds(noGate)
		s.task().ready().with(secondRound).ask("rule").complete().finds(noGate)
		s.task().ready().gate(notClear, otherTree).complete().finds(noGate)
	}},
	{"completed-after-it-was-abandoned", breach, func(s *story) { s.task().ready().abandon().complete().finds(noGate) }},
	{"completed-twice", breachBothWays, func(s *story) { s.task().ready().complete().complete().finds(noGate) }},
	{"false-completion-closes-it", breach, func(s *story) { s.task().ready().complete(otherTree).finds(noGate).complete().finds(noGate) }},

	{"basis-of-nothing", breachBothWays, func(s *story) {
		s.task().approve().finds(noPlan).propose().abandon().approve().finds(noPlan)
		s.task().ready().complete().approve().finds(noPlan)
	}},
	{"basis-unlike-its-proposal", breach, func(s *story) {
		for _, change := range []object{{"plan": hashOf("another plan")}, {"outcome": "another"}, otherWorkspace} {
			s.task().propose().needs(change).approve().finds(noPlan).prove().finds("judgment-without-packet")
		}
		s.task().propose().approve(otherWorkspace).finds(noPlan).needs(otherWorkspace).approve(otherWorkspace).finds(noPlan)
		s.task().propose().approve(object{"terms": absent}).finds(noPlan)
	}},
	{"basis-of-an-earlier-plan", breach, func(s *story) {
		s.task().propose().propose(object{"plan": object{"goal": "Delete it"}}).approve().finds(noPlan)
	}},
	{"false-basis-leaves-the-true-one", breach, func(s *story) { s.task().ready().approve(otherWorkspace).finds(noPlan).complete() }},
}}

// twoOutcomes is outcome-1 at 5 to 12, a run's work, and outcome-2 at 26 to 33. Both are completed.
func twoOutcomes(s *story) {
	begun(s)
	s.task().ready().complete()
	s.work().task().ready().complete()
	s.scope = "outcome:outcome-1"
}

var firstOutcome = object{"outcome": "outcome-1"}

// outcomeScopeTable has packages about one outcome.
var outcomeScopeTable = table{"outcome-scope", twoOutcomes, []row{
	{"first", ok, requiring("--scope", "outcome:outcome-1")},
	{"second", ok, func(s *story) { s.scope = "outcome:outcome-2" }},
	{"with-an-earlier-checkpoint", ok, func(s *story) { s.keepCheckpoint().stop() }},
	{"not-completed", ok, func(s *story) { s.task().ready(); s.scope = "outcome:outcome-3" }},
	{"last-completion-is-reported", ok, func(s *story) { s.task(firstOutcome).ready().complete() }},
	{"false-completion-is-reported", breachBothWays, func(s *story) { s.task(firstOutcome).complete().finds(noGate) }},
	{"breach-of-another-outcome", ok, func(s *story) { s.task().complete() }},
	{"strange-id", ok, func(s *story) { s.task(object{"outcome": "run:é\n"}).ready().complete(); s.scope = "outcome:run:é\n" }},
	{"any-record-may-name-it", breach, func(s *story) { s.stop(firstOutcome).call(editing).use(firstOutcome).finds("use-without-decision") }},
	{"completion-in-a-run", ok, func(s *story) {
		first := len(s.entries)
		s.task().ready().complete().story.only(s.run)
		for _, e := range s.entries[first:] {
			e.record["run"] = s.run
		}
	}},
	{"gate-left-out", breach, func(s *story) {
		s.shown[11] = false
		s.findings = []Finding{{noGate, 12}}
	}},
	{"no-such-outcome", refused("wrong-scope", atClaim), func(s *story) { s.scope = "outcome:run-1" }},
	{"proposal-left-out", refused("wrong-scope", atClaim), func(s *story) { s.shown[5] = false }},
	{"a-run-is-no-proposal", refused("wrong-scope", atClaim), func(s *story) {
		s.add("run", object{"run": "run-2", "outcome": "outcome-3"}).scope = "outcome:outcome-3"
	}},
	{"a-proposal-is-no-run", refused("wrong-scope", atClaim), func(s *story) { s.only("run-2").task().propose(object{"run": "run-2"}) }},
	{"another-outcomes-proposal", refused("wrong-scope", atRecord(26)), func(s *story) { s.shown[26] = true }},
	{"a-runs-beginning", refused("wrong-scope", atRecord(3)), func(s *story) { s.shown[3] = true }},
	{"an-outcome-in-a-run", refused("wrong-scope", atRecord(5)), func(s *story) { s.only("run-1").shown[5] = true }},
	{"another-required", refused("wrong-scope", atScope), requiring("--scope", "outcome:outcome-2")},
	{"no-colon", malformedAt(atScope), func(s *story) { s.scope = "outcome" }},
}}

const longestList = 1000

func blanks(n int) []string { return slices.Repeat([]string{""}, n) }

// outcomeRecordTable has records about outcomes that are out of shape, or only just in it.
var outcomeRecordTable = table{"outcome-record", begun, []row{
	{"absent-members", ok, func(s *story) {
		terms := object{"plan": digest("writ/plan", "{}")}
		basis := object{"basis": digest("writ/basis", canonical(terms))}
		s.add("outcome").add("basis", object{"terms": terms})
		for _, kind := range []string{"check", "packet", "judgment", "waiver", "gate"} {
			s.add(kind, basis)
		}
	}},
	{"longest-lists", ok, func(s *story) {
		most := blanks(longestList)
		s.task().needs(object{"checks": most, "rules": most, "criteria": most}).begin().check("", true).review(most...).waive(most...).gate(untouched(most...))
	}},
	{"too-many-checks", malformedRecord, adding("basis", object{"terms": object{"checks": blanks(longestList + 1)}})},
	{"too-many-rules", malformedRecord, adding("basis", object{"terms": object{"rules": blanks(longestList + 1)}})},
	{"too-many-criteria", malformedRecord, adding("basis", object{"terms": object{"criteria": blanks(longestList + 1)}})},
	{"too-many-asked", malformedRecord, adding("packet", object{"questions": blanks(longestList + 1)})},
	{"too-many-passed", malformedRecord, adding("judgment", object{"passed": blanks(longestList + 1)})},
	{"too-many-waived", malformedRecord, adding("waiver", object{"questions": blanks(longestList + 1)})},
	{"too-many-untouched", malformedRecord, adding("gate", object{"untouched": blanks(longestList + 1)})},
	{"outcome-as-a-number", malformedRecord, adding("pardon", object{"outcome": 1})},
	{"plan-as-a-string", malformedRecord, adding("outcome", object{"plan": "Add a basket"})},
	{"null-plan", malformedRecord, adding("outcome", object{"plan": nil})},
	{"terms-as-an-array", malformedRecord, adding("basis", object{"terms": array{}})},
	{"whole-plan-in-the-terms", malformedRecord, adding("basis", object{"terms": object{"plan": object{}}})},
	{"round-as-a-number", malformedRecord, adding("check", object{"round": 1})},
	{"check-passed-as-a-list", malformedRecord, adding("check", object{"passed": array{}})},
	{"judgment-passed-as-a-boolean", malformedRecord, adding("judgment", object{"passed": true})},
	{"null-question", malformedRecord, adding("packet", object{"questions": array{nil}})},
	{"clear-as-a-string", malformedRecord, adding("gate", object{"clear": "true"})},
	{"completion-without-a-commit", malformedRecord, completing(object{"commit": absent})},
	{"commit-with-a-line-feed", malformedRecord, completing(object{"commit": gitID("commit") + "\n"})},
	{"commit-in-capitals", malformedRecord, completing(object{"commit": "A" + gitID("commit")[1:]})},
	{"tree-of-39-digits", malformedRecord, completing(object{"tree": gitID("tree")[1:]})},
	{"tree-of-48-digits", malformedRecord, completing(object{"tree": hashOf("tree")[:48]})},
	{"tree-of-96-digits", malformedRecord, completing(object{"tree": hashOf("tree")})},
}}

func completing(changes object) func(*story) {
	return func(s *story) { s.task().ready().complete(changes) }
}
