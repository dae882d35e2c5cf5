package vectors

import "strings"

// twoRuns is worked, then run-2 at index 18 with the same work, then run-1's stop at 32.
func twoRuns(s *story) {
	worked(s)
	s.enter("run-2", s.workspace).work().stop(object{"run": "run-1"}).only("run-1")
}

func gapLine(level any) string { return line("gap", level, hashOf("gap")) }

var badGap = refused("bad-gap", atRecord(18))

// partialTable has packages about one run.
var partialTable = table{"partial", twoRuns, []row{
	{"first-run", ok, requiring("--scope", "run:run-1")},
	{"second-run", ok, func(s *story) { s.only("run-2") }},
	{"across-an-upgrade", ok, func(s *story) {
		*s = *tell(worked, upgrade).enter("run-2", s.workspace).work().only("run-2")
		s.older = 0
	}},
	{"from-before-an-upgrade", ok, func(s *story) {
		*s = *tell(worked, upgrade).only("run-1")
		s.older = workedRecords - 1 // the policy is context
	}},
	{"grant-asked-for-by-another-run", ok, func(s *story) {
		c := s.call(fetching).queue().answer("once")
		s.run = "run-1"
		c.again().grant().execute().exit()
	}},
	{"grant-spent-by-another-run", breach, func(s *story) {
		c := s.call(fetching).queue().answer("once").grant()
		s.run = "run-1"
		c.again().grant().finds("use-without-grant")
	}},
	{"nothing-is-found-in-context", ok, func(s *story) {
		s.call(editing).answer("once").use().reply("once").ask(object{"tenant": "globex", "time": justBefore})
		s.clockSteps = 1
	}},
	{"breach-in-the-run", breachBothWays, func(s *story) {
		s.run = "run-1"
		s.call(wiping).decide().execute().finds("execution-without-permit").exit()
	}},
	{"breach-left-out-by-the-signer", ok, func(s *story) {
		s.run = "run-1"
		s.call(wiping).decide().result()
		s.shown[s.last().index] = false
	}},
	{"gap-before-a-use", breach, func(s *story) {
		s.run = "run-1"
		c := s.call(editing).queue().answer("once").route("granted").finds("grant-without-use")
		s.add("hosts")
		c.use().finds("use-without-decision")
	}},
	{"gap-before-a-request", breach, func(s *story) {
		s.run = "run-1"
		c := s.call(editing).route("queued")
		s.add("hosts")
		c.ask().finds("request-without-decision")
	}},
	{"strange-run-id", ok, func(s *story) {
		const id = "é\U0001F600\u2028\x00\x1b[2J\n\x7f \"\\<&>~"
		s.enter(id, s.workspace).work().only(id)
	}},
	{"strange-run-id-required", ok, func(s *story) {
		s.enter("é=\U0001F600", s.workspace).only(s.run).require("--scope=run:" + s.run)
	}},
	{"empty-run-id", ok, func(s *story) { s.enter("", s.workspace).work().only("") }},
	{"no-such-run", refused("wrong-scope", atClaim), func(s *story) { s.only("run-3") }},
	{"another-runs-decision", refused("wrong-scope", atRecord(19)), func(s *story) { s.shown[19] = true }},
	{"another-runs-beginning", refused("wrong-scope", atRecord(18)), func(s *story) { s.shown[18] = true }},
	{"malformed-context", malformedRecord, adding("trust", object{"digest": 7})},
	{"commission-left-out", refused("second-instance", atRecord(2)), func(s *story) { s.shown[1] = false }},
	{"commissions-head-skipped", refused("history-skipped", atCommission(1)), func(s *story) { s.shown[0], s.shown[1], s.borders = false, false, nil }},
	{"record-swapped-for-a-gap", refused("foreign-claim", atClaim), func(s *story) { s.put(atRecord(6), s.entries[6].gap().text()+"\n") }},
	{"gap-split-in-two", refused("foreign-claim", afterClaim), func(s *story) {
		s.put(atRecord(18), s.entries[18].gap().text()+"\n", s.entries[19].gap().text()+"\n")
	}},
	{"claim-about-another-run", refused("foreign-claim", atClaim), func(s *story) { s.put(atClaim, tell(twoRuns).only("run-2").read(atClaim)) }},
	{"passed-off-as-the-ledger", badGap, edited(atScope, "run:run-1", "ledger")},
	{"gap-with-another-hash", treeMismatch, func(s *story) { s.put(atRecord(18), gapLine(1)) }},
	{"gap-out-of-line", badGap, func(s *story) { s.put(atRecord(18), gapLine(2)) }},
	{"gap-past-the-end", refused("bad-gap", atRecord(32)), func(s *story) { s.put(atRecord(32), gapLine(1)) }},
	{"gap-of-level-32", refused("bad-gap", atRecord(0)), func(s *story) { s.put(atRecord(0), gapLine(32)) }},
	{"gap-of-level-53", malformedAt(atRecord(18)), func(s *story) { s.put(atRecord(18), gapLine(53)) }},
	{"gap-with-a-short-hash", malformedAt(atRecord(18)), func(s *story) { s.put(atRecord(18), line("gap", 1, strings.Repeat("0", 64))) }},
}}
