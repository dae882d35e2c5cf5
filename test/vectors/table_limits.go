package vectors

import (
	"fmt"
	"slices"
	"strings"
)

const (
	mebibyte       = 1 << 20
	window         = 200_000
	mostWeight     = 100_000
	mostValues     = 250_000
	mostPolicyText = 1280 << 10
)

var tooLarge = refused("too-large", atLast)

// limitTable puts each limit on its border, and one step past it.
var limitTable = table{"limit", begun, []row{
	{"longest-line", ok, func(s *story) { s.stop().padTo(8 * mebibyte) }},
	{"line-too-long", tooLarge, func(s *story) { s.stop().padTo(8*mebibyte + 1) }},
	{"most-values", ok, valuesInALine(mostValues)},
	{"too-many-values", notCanonical, valuesInALine(mostValues + 1)},
	{"most-effects", ok, deciding(reads(20_000))},
	{"too-many-effects", malformedRecord, deciding(reads(20_001))},
	{"most-sources", ok, emptySources(10_000)},
	{"too-many-sources", malformedRecord, emptySources(10_001)},
	{"most-policy-text", ok, policyText(mostPolicyText)},
	{"too-much-policy-text", tooLarge, policyText(mostPolicyText + 1)},
	{"policy-just-remembered", ok, func(s *story) { s.outweighPolicy(16 * mebibyte).call(reading).decide() }},
	{"policy-forgotten", breach, func(s *story) {
		s.outweighPolicy(16*mebibyte + 1).call(reading).decide().finds("policy-not-in-force")
		s.rules().call(reading).decide()
	}},
	{"most-requests", ok, heldRequests(10_000)},
	{"too-many-requests", tooLarge, heldRequests(10_001)},
	{"heaviest-outcomes", ok, outcomesWeighing(mostWeight)},
	{"outcomes-too-heavy", tooLarge, outcomesWeighing(mostWeight + 1)},
	{"calls-just-remembered", ok, func(s *story) {
		read, build := s.only(s.run).call(reading).decide(), s.call(building).decide()
		s.skipTo(5 + window)
		read.result()
		build.execute().exit()
	}},
	{"calls-forgotten", breach, func(s *story) {
		read, build := s.only(s.run).call(reading).decide(), s.call(building).decide()
		s.skipTo(5 + window + 1)
		read.result().finds("result-without-decision")
		build.execute().finds("execution-without-permit").exit()
	}},
	{"forgotten-action-starts-afresh", breach, func(s *story) {
		c := s.only(s.run).call(building).decide()
		s.skipTo(5 + window + 1)
		c.decide().execute().exit().execute().finds("executed-twice").exit()
	}},
	{"unseen-call-forgotten", breach, func(s *story) {
		c := s.only(s.run).call(building).decide().result()
		s.skipTo(5 + window + 1)
		c.execute().finds("execution-without-permit").exit()
		s.unseen = 1
	}},
	{"command-outlasts-the-window", ok, func(s *story) {
		c := s.only(s.run).call(building).decide().execute()
		s.skipTo(3 * window)
		c.exit().result()
	}},
	{"largest-ledger", ok, func(s *story) {
		s.only(s.run).skipTo(1<<53 - 14)
		s.work()
	}},
}}

// padTo makes the last record's line this long, without its line feed.
func (s *story) padTo(length int) {
	e := s.last()
	e.record["padding"] = ""
	e.record["padding"] = strings.Repeat("x", length-len(e.text()))
}

// valuesInALine has values of every kind, since each counts. The names of members do not.
func valuesInALine(n int) func(*story) {
	return func(s *story) {
		record := s.stop(object{"x": nil}).last().record
		kinds := array{nil, true, 0, "", array{}, object{}}
		left := n - 1 - len(record)
		record["x"] = slices.Repeat(kinds, left/len(kinds)+1)[:left]
	}
}

func reads(n int) object {
	return does(slices.Repeat([]object{{"kind": "read", "zone": "workspace"}}, n)...)
}

func emptySources(n int) func(*story) {
	return func(s *story) { s.policy(slices.Repeat([]object{{"layer": "user"}}, n)...) }
}

// policyText uses two-byte characters, since the limit is on bytes, and two sources, since it is on their sum.
func policyText(bytes int) func(*story) {
	return func(s *story) {
		s.policy(source("needs", strings.Repeat("é", mebibyte/2)), source("needs", strings.Repeat("x", bytes-mebibyte)))
	}
}

// outweighPolicy follows the last record, a policy, with two for other workspaces, so that the three have this weight.
func (s *story) outweighPolicy(weight int) *story {
	left := weight - len(s.last().text()) - 3*1024
	for i, length := range []int{left / 2, left - left/2} {
		s.add("policy", object{"workspace": fmt.Sprint("/other/", i), "digest": policyDigest()}).padTo(length)
	}
	return s
}

// outcomesWeighing has each thing that weighs, after each way of shedding weight.
func outcomesWeighing(weight int) func(*story) {
	return func(s *story) {
		s.task().ready().waive("rule").complete()
		s.task().ready().waive("rule").abandon()
		s.task().ready().waive("rule").propose() // 1
		s.task().ready().waive("rule").approve() // 5

		t := s.task().needs(object{"checks": array{"build", "test", "test"}}).ready().with(secondRound) // 6
		t.waive("rule", "rule").waive("rule", "taste")                                                  // 2
		t.passChecks().passChecks().check("build", false).check("lint", false)                          // 1
		t.ask("rule", "rule").ask("criterion").judge("rule")                                            // 3
		for left := weight - 18; left > 0; left -= 1 + longestList {
			t.with(object{"packet": fmt.Sprint(left)}).ask(blanks(min(left-1, longestList))...)
		}
	}
}

// heldRequests are another run's, which as context need no decisions.
func heldRequests(n int) func(*story) {
	return func(s *story) {
		for i := range n {
			s.add("request", object{"run": "run-2", "request": fmt.Sprint(i)})
		}
		s.only(s.run)
	}
}
