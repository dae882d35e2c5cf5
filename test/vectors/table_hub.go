package vectors

import (
	"fmt"
	"strings"
)

var (
	badHub     = refused("bad-hub-signature", atLast)
	badWitness = refused("bad-witness", atEarlier)
)

func claimedBy(key func() *instance) func(*story) {
	return func(s *story) { s.put(atClaim, claimLine(key(), s.seal().claimed)) }
}

var hubTable = table{"hub", after(begun, enrolled), []row{
	{"left", ok, func(s *story) { s.add("team", object{"vote": 7}).leave() }},
	{"joined-again", ok, func(s *story) { s.leave().enrol(object{"machine": "desktop"}) }},
	{"joined-twice", unauthorized, enrolled},
	{"joined-under-a-registry", unauthorized, func(s *story) { s.leave().state(ofOne()).enrol() }},
	{"enrolment-of-another-ledger", badHub, func(s *story) { s.leave().enrol(object{"ledger": "ledger-2"}) }},
	{"enrolment-altered", badHub, func(s *story) { s.leave().enrol().amendIn("enrolment", object{"owner": bea}) }},
	{"enrolment-of-another-tenant", breach, func(s *story) { s.leave().enrol(object{"tenant": "globex"}).finds("other-tenant") }},
	{"note-as-context", refused("wrong-scope", atLast), func(s *story) { s.only(s.run).add("team").shown[s.last().index] = true }},

	{"signs-the-claim", ok, claimedBy(hubKey)},
	{"signs-the-claim-after-a-leaving", ok, func(s *story) { claimedBy(hubKey)(s.leave()) }},
	{"never-joined-and-signs-the-claim", refused("bad-claim-signature", atClaim), func(s *story) { *s = *tell(begun, claimedBy(hubKey)) }},
	{"a-stranger-signs-the-claim", refused("bad-claim-signature", atClaim), claimedBy(strangeKey)},
	{"launders-the-claim", falseClaim, after(launder, func(s *story) { s.call(wiping, allow).decide().finds("verdict-too-generous") }, claimedBy(hubKey))},

	{"reserves", ok, func(s *story) {
		s.state(ofOne()).draw("pay", "61").deny().reserveAtHub(object{"after": 0}).decide().reserveAtHub().decide().settle(true)
		s.draw("pay", "61").reserveAtHub().reserveAtHub().settle(false)
	}},
	{"reservation-released-after-use", breach, func(s *story) {
		s.state(ofOne()).draw("pay", "1").reserveAtHub().decide().settle(false).finds("released-after-use")
	}},
	{"reservation-unsigned", badHub, func(s *story) { s.state(ofOne()).draw("pay", "1").with(object{"machine": machine}).reserve() }},
	{"reservation-altered", badHub, func(s *story) { atHub(s).story.amendIn("reservation", object{"draw": drawOf("pay", "2")}) }},
	{"reservation-of-another-machine", badHub, func(s *story) { atHub(s, object{"machine": "desktop"}) }},
	{"reservation-from-the-future", badHub, func(s *story) { atHub(s, object{"after": s.size() + 1}) }},
	{"reservation-replayed", badHub, func(s *story) { atHub(s).reserveAtHub(object{"after": s.last().index}) }},
	{"reservation-replayed-after-leaving", badHub, func(s *story) {
		b := atHub(s)
		s.leave().enrol()
		b.reserveAtHub(b.reservation)
	}},
	{"conflict-on-the-machine", falseConflict, func(s *story) { s.state(ofOne()).draw("pay", "61").clash("upheld", "0", "reserve") }},

	{"vote-altered", badHub, func(s *story) { s.call(editing).poll().vote(bea, no).story.amendIn("vote", object{"yes": true}) }},
	{"vote-for-another-machine", badHub, func(s *story) { s.call(editing).poll().vote(bea, object{"machine": "desktop"}) }},
	{"vote-after-leaving", badHub, func(s *story) { s.leave().call(editing).poll().vote(bea) }},
	{"votes-that-do-not-fit", breachBothWays, func(s *story) {
		const finding = "vote-without-request"
		for _, change := range []object{{"request": "another"}, {"action_hash": hashOf("another")}, {"asked": 0}} {
			s.call(editing).poll().vote(bea, change).finds(finding)
		}
		s.call(editing).poll().vote(bea, object{"time": deadline}).vote(cyd, object{"time": deadline}).finds(finding)
		for _, end := range []func(call){func(c call) { c.answer("once") }, func(c call) { c.answer("reject") }, func(c call) { c.close().queue() }} {
			p := s.call(editing).poll()
			end(p.call)
			p.vote(bea).finds(finding)
		}
	}},
}}

func atHub(s *story, changes ...object) booking {
	return s.draw("pay", "1").with(object{"registry": ofOne().id()}).reserveAtHub(changes...)
}

var no = object{"yes": false}

// needing has each write reviewed by a quorum.
func (s *story) needing(annotations string) *story {
	return s.rules(source("user", annotations+` @review("low") forbid (principal, action == Action::"write", resource);`))
}

const tooFew = "too-few-approvers"

var quorumTable = table{"quorum", after(begun, enrolled), []row{
	{"met", ok, func(s *story) {
		s.needing(`@approvers("2")`).call(editing).poll().vote(ada).vote(bea).pass()
		s.call(editing).poll().vote(cyd, no).vote(bea).vote(cyd).pass()
		p := s.call(editing).poll().vote(ada)
		p.ask()
		p.vote(bea).pass()
		s.call(fetching).route("prompted").accept()
		s.needing(`@independent("no")`).call(editing).poll().vote(bea).pass()
	}},
	{"not-met", breachBothWays, func(s *story) {
		two := func() poll { return s.call(editing).poll().vote(ada).vote(bea) }
		s.needing(`@approvers("2")`).call(editing).poll().pass(tooFew)
		s.call(editing).poll().vote(bea).vote(bea).pass(tooFew)
		s.call(editing).route("prompted").finds("prompt-not-enough")
		two().vote(cyd, no).vote(cyd).pass(tooFew)
		two().answer("reject").pass(tooFew)
		two().answer("run").granted(tooFew)
		two().with(object{"action_hash": hashOf("another")}).ask().pass(tooFew)
		p := two()
		s.leave().enrol()
		p.vote(cyd).pass(tooFew)
		s.needing(`@approvers("2") @independent`)
		two().pass(tooFew)
		s.needing(`@independent`).call(editing).poll().vote(ada).pass(tooFew)
	}},
	{"is-the-highest-of-all-effects", breach, func(s *story) {
		s.policy(source("profile", profile+`@approvers("2") @review("low") forbid (principal, action == Action::"read", resource);`),
			source("user", `@independent @review("high") forbid (principal, action == Action::"network", resource);`))
		both := merge(high, does(file("read", "a", "workspace"), effect("network", "example.com")))
		s.call(both).poll().vote(bea).vote(cyd).pass()
		s.call(both).poll().vote(bea).vote(ada).pass(tooFew)
	}},
	{"is-none-for-a-denial", breach, func(s *story) {
		s.needing(`@approvers("9")`).call(low, does(file("write", "a", "workspace"), file("delete", "/", "system", "vital"))).
			route("prompted").finds("verdict-too-generous")
	}},
	{"annotations", ok, func(s *story) {
		const forbidAll = "forbid (principal, action, resource);"
		for _, value := range []string{``, `("")`, `("0")`, `("10")`, `("02")`, `("２")`, `("2 ")`, `(":")`} {
			s.breaks("user", `@review("low") @approvers`+value+" "+forbidAll)
		}
		for _, annotation := range []string{`@approvers("1") `, `@independent `} {
			s.stands(annotation + `@review("low") ` + forbidAll)
			s.breaks("user", annotation+forbidAll)
			s.breaks("untrusted", annotation+`@review("low") `+permitAll)
		}
	}},
	{"with-mandates", breach, func(s *story) {
		adas, beas := forPerson(ada), forPerson(bea)
		s.state(ofThree(), forAgents(), adas, beas)
		edit := func() poll { return s.call(editing, holder(forAgents())).poll() }
		edit().voteUnder(bea, beas).pass()
		edit().answer("once", holder(adas)).granted()
		edit().answer("once", holder(beas)).granted(noApprover)
		edit().voteUnder(cyd, beas).pass(noApprover)
		edit().voteUnder(bea, beas).vote(bea).pass(noApprover)
		s.draw("pay", "1", forAgents(), beas).reserveAtHub().call.with(reviewed).poll().voteUnder(bea, beas).pass()
		s.draw("pay", "1", forAgents(), adas).reserveAtHub().call.with(reviewed).poll().voteUnder(bea, beas).pass(noApprover)
		for _, others := range []int{63, 64} {
			p := edit()
			for i := range others {
				p.vote(fmt.Sprint(i))
			}
			p.voteUnder(bea, beas).pass([]string{noApprover}[:others-63]...)
		}
		s.needing(`@approvers("2")`)
		edit().voteUnder(ada, adas).voteUnder(bea, beas).pass()
		edit().voteUnder(ada, adas).vote(cyd).pass(tooFew)
	}},
	{"asked-for-by-another-run", ok, func(s *story) {
		p := s.needing(`@approvers("1")`).enter("run-2", s.workspace).call(editing).poll().vote(bea)
		s.run = "run-1"
		p.vote(cyd, object{"asked": 0}).answer("once").again().granted().story.only(s.run)
	}},
}}

var witnessTable = table{"witness", after(begun, enrolled), []row{
	{"countersigned", ok, func(s *story) { s.state(ofOne()).witness(hubKey()).work() }},
	{"after-leaving", ok, func(s *story) { s.witness(hubKey()).leave() }},
	{"none", ok, func(s *story) { s.keepCheckpoint().stop() }},
	{"saved-on-windows", ok, func(s *story) { s.earlier = byteOrderMark + asCRLF(s.witness(hubKey()).earlier) + "Filed on Monday" }},
	{"without-its-last-line-feed", ok, func(s *story) { s.earlier = strings.TrimSuffix(s.witness(hubKey()).earlier, "\n") }},
	{"only-begun", ok, func(s *story) { s.keepCheckpoint().earlier += `["witness"` }},
	{"a-long-note-in-its-place", ok, func(s *story) { s.keepCheckpoint().earlier += strings.Repeat("x", 8*mebibyte+2) }},
	{"by-a-stranger", badWitness, func(s *story) { s.witness(strangeKey()) }},
	{"of-another-checkpoint", badWitness, func(s *story) { s.witness(hubKey(), object{"checkpoint": hashOf("another")}) }},
	{"backdated", badWitness, func(s *story) { s.earlier = replace(s.witness(hubKey()).earlier, "10:00:30", "09:00:30") }},
	{"with-no-hub", badWitness, func(s *story) { *s = *tell(begun).witness(hubKey()) }},
	{"in-the-package", malformedAt(atCommission(1)), func(s *story) {
		s.put(atCommission(1), strings.SplitAfter(s.witness(hubKey()).earlier, "\n")[2], s.inForce().line)
	}},
}}
