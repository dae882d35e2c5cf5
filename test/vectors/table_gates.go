package vectors

const noEvidence = "clear-without-evidence"

var (
	notClear     = object{"clear": false}
	otherBasis   = object{"basis": hashOf("another basis")}
	otherTree    = object{"tree": gitID("another tree")}
	secondRound  = object{"round": "round-2"}
	secondPacket = object{"packet": "packet-2"}
)

// gateTable is about the evidence that a clear gate needs.
var gateTable = table{"gate", begun, []row{
	{"after-a-failed-round", ok, func(s *story) {
		s.task().begin().check("test", false).ask("rule").judge().gate(notClear).with(otherTree).with(secondRound).prove().gate().complete()
	}},
	{"check-passes-at-the-second-try", ok, func(s *story) { s.task().begin().check("test", false).prove().gate().complete() }},
	{"questions-in-two-packets", ok, func(s *story) {
		first := s.task().begin().ask("rule", "criterion")
		first.with(secondPacket).review("criterion")
		first.judge("criterion", "rule").passChecks().gate().complete()
	}},
	{"failures-that-the-basis-does-not-name", ok, func(s *story) {
		s.task().begin().prove().check("lint", false).with(secondPacket).ask("taste").judge().gate().complete()
	}},
	{"nothing-required", ok, func(s *story) {
		s.task().needs(object{"checks": absent, "rules": absent, "criteria": array{}}).begin().gate().complete()
	}},
	{"waived", ok, func(s *story) {
		s.task().begin().waive("rule").waive("criterion").passChecks().gate().complete()
		s.task().begin().passChecks().ask("rule", "criterion").judge("rule").gate(notClear).waive("criterion").gate().complete()
	}},
	{"waiver-outlasts-its-round", ok, func(s *story) {
		s.task().begin().passChecks().waive("rule").with(otherTree).passChecks().review("criterion").gate().complete()
	}},
	{"untouched-rule", ok, func(s *story) {
		s.task().begin().passChecks().review("criterion").gate(untouched("rule")).complete()
		s.task().begin().prove().gate(untouched("rule", "criterion", "no such rule")).complete()
	}},
	{"not-clear-needs-nothing", ok, func(s *story) { s.task().gate(notClear).begin().gate(object{"clear": absent}) }},
	{"records-that-do-not-hold-change-nothing", ok, func(s *story) {
		t := s.task().ready()
		t.with(otherBasis).check("test", false).with(secondPacket).ask("rule").gate(notClear).with(secondRound).check("test", true).ask("rule")
		t.complete()
	}},
	{"packet-repeated", ok, func(s *story) {
		s.task().begin().passChecks().ask("rule", "criterion").ask("taste").judge("rule", "criterion").ask("rule").gate().complete()
	}},

	{"failed-check", breachBothWays, func(s *story) {
		s.task().begin().check("build", true).check("test", false).review("rule", "criterion").gate().finds(noEvidence).complete()
	}},
	{"check-fails-at-the-second-try", breach, func(s *story) {
		s.task().begin().prove().check("test", false).gate().finds(noEvidence)
		s.task().begin().prove().check("test", true, object{"passed": absent}).gate().finds(noEvidence)
	}},
	{"missing-check", breach, func(s *story) {
		s.task().begin().check("build", true).check("build", true).check("Test", true).review("rule", "criterion").gate().finds(noEvidence)
	}},
	{"check-from-elsewhere", breach, func(s *story) {
		for _, change := range []object{secondRound, otherTree, otherBasis, {"outcome": "another"}} {
			s.task().begin().check("test", true, change).check("build", true).review("rule", "criterion").gate().finds(noEvidence)
		}
	}},
	{"check-before-the-basis", breach, func(s *story) {
		s.task().propose().passChecks().approve().review("rule", "criterion").gate().finds(noEvidence)
	}},
	{"check-excused-like-a-question", breach, func(s *story) {
		s.task().begin().check("build", true).waive("test").review("rule", "criterion", "test").gate(untouched("test")).finds(noEvidence)
	}},
	{"question-passed-like-a-check", breach, func(s *story) {
		s.task().begin().passChecks().check("rule", true).review("criterion").gate().finds(noEvidence)
	}},
	{"in-another-round", breach, func(s *story) {
		s.task().begin().prove().gate(secondRound).finds(noEvidence)
		s.task().begin().prove().gate(otherTree).finds(noEvidence)
		s.task().begin().review("rule", "criterion").with(secondRound).passChecks().gate().finds(noEvidence)
	}},
	{"round-left-and-entered-again", breach, func(s *story) { s.task().begin().prove().check("lint", true, secondRound).gate().finds(noEvidence) }},
	{"tree-and-round-that-run-together", breach, func(s *story) {
		for _, joint := range []string{"", "\x00", " ", "/", ":"} {
			s.task(object{"tree": "a" + joint + "b", "round": "c"}).begin().prove().gate(object{"tree": "a", "round": "b" + joint + "c"}).finds(noEvidence)
		}
	}},
	{"question-never-asked", breach, func(s *story) {
		s.task().begin().passChecks().review("criterion").gate().finds(noEvidence)
		s.task().begin().passChecks().ask("rule").judge("rule", "criterion").gate().finds(noEvidence)
		s.task().begin().passChecks().ask("rule").ask("rule", "criterion").judge("rule", "criterion").gate().finds(noEvidence)
	}},
	{"unanswered-packet", breach, func(s *story) {
		s.task().begin().passChecks().ask("rule", "criterion").gate().finds(noEvidence)
		s.task().begin().prove().with(secondPacket).ask("rule").gate().finds(noEvidence)
	}},
	{"failed-packet", breach, func(s *story) {
		s.task().begin().passChecks().ask("rule", "criterion").judge("rule").gate().finds(noEvidence)
		s.task().begin().passChecks().ask("rule").judge().with(secondPacket).review("rule", "criterion").gate().finds(noEvidence)
		s.task().begin().prove().with(secondPacket).ask("rule").judge().gate().finds(noEvidence)
	}},
	{"passed-by-a-packet-that-did-not-ask", breach, func(s *story) {
		s.task().begin().passChecks().ask("rule").with(secondPacket).ask("criterion").judge("rule", "criterion").gate().finds(noEvidence)
	}},
	{"question-twice-in-a-packet", breach, func(s *story) {
		s.task().begin().passChecks().ask("rule", "rule", "criterion").judge("rule", "criterion").gate()
		s.task().begin().passChecks().ask("rule").with(secondPacket).ask("rule", "criterion").judge("rule", "rule", "criterion").gate().finds(noEvidence)
	}},
	{"criterion-called-untouched", breachBothWays, func(s *story) {
		s.task().begin().passChecks().review("rule").gate(untouched("criterion")).finds(noEvidence)
		s.task().needs(object{"criteria": array{"rule"}}).begin().passChecks().gate(untouched("rule")).finds(noEvidence)
	}},
	{"asked-rule-called-untouched", breach, func(s *story) {
		s.task().begin().passChecks().ask("rule", "criterion").judge("criterion").gate(untouched("rule")).finds(noEvidence)
		s.task().begin().passChecks().review("criterion").with(secondPacket).ask("rule").gate(untouched("rule")).finds(noEvidence)
	}},
	{"untouched-only-at-an-earlier-gate", breach, func(s *story) {
		s.task().begin().passChecks().review("criterion").gate(untouched("rule")).gate().finds(noEvidence)
	}},
	{"without-a-basis", breach, func(s *story) {
		s.task().gate().finds(noEvidence).propose().gate().finds(noEvidence).gate(object{"basis": absent}).finds(noEvidence)
		s.task().begin().prove().gate(otherBasis).finds(noEvidence).abandon().gate().finds(noEvidence)
	}},

	{"second-judgment", breachBothWays, func(s *story) {
		s.task().begin().passChecks().ask("rule", "criterion").judge().ask("rule", "criterion").
			judge("rule", "criterion").finds("judgment-without-packet").gate().finds(noEvidence)
		s.task().begin().prove().judge().finds("judgment-without-packet").gate().complete()
	}},
	{"judgment-of-nothing", breach, func(s *story) {
		const finding = "judgment-without-packet"
		s.task().judge().finds(finding).begin().judge().finds(finding).ask("rule").with(secondPacket).judge().finds(finding)
		s.task().begin().ask("rule").check("test", true, secondRound).judge("rule").finds(finding)
		s.task().begin().ask("rule").abandon().judge("rule").finds(finding)
		t := s.task().begin().ask("rule")
		t.with(otherBasis).judge("rule").finds(finding)
		t.judge("rule")
	}},
	{"waiver-of-nothing", breachBothWays, func(s *story) {
		const finding = "waiver-without-basis"
		t := s.task().waive().finds(finding).propose().waive("rule").finds(finding).approve()
		t.with(otherBasis).waive("rule").finds(finding)
		t.passChecks().review("criterion").gate().finds(noEvidence).complete().waive("rule").finds(finding)
	}},
	{"waiver-of-another-outcome", breach, func(s *story) {
		s.task().begin().waive("rule")
		s.task().begin().passChecks().review("criterion").gate().finds(noEvidence)
	}},
	{"basis-approved-again", breach, func(s *story) {
		s.task().begin().waive("rule").approve().passChecks().review("criterion").gate().finds(noEvidence)
		s.task().begin().prove().approve().gate().finds(noEvidence)
	}},
}}
