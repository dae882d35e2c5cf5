package vectors

import (
	"slices"
	"testing"
)

// The hub's word is always genuine here, so replay goes on to the end.
func TestVerifiersAgreeOnRandomVotes(t *testing.T) {
	agreeOn(t, func(s *story, d dice) {
		adas, beas := forPerson(ada), forPerson(bea)
		s.enrol().state(pick(d, ofTwo, ofThree, ofThree)(), forAgents(), adas, beas)
		for range 40 {
			s.needing(pick(d, ``, `@approvers("1")`, `@approvers("2")`, `@independent`))
			c := s.call(editing, holder(forAgents()))
			if d.oneIn(2) {
				b := s.draw(pick(d, "pay", "book"), pick(d, "0", "3", "81"), []statement{forAgents(), beas, adas}[:d.IntN(4)]...).reserveAtHub()
				c = b.call.with(reviewed)
			}
			p := c.poll()
			for range d.IntN(6) {
				pick(d,
					func() { p.voteUnder(ada, pick(d, adas, adas, beas)) },
					func() { p.voteUnder(bea, beas) },
					func() { p.voteUnder(bea, beas).voteUnder(ada, adas) },
					func() { p.vote(cyd, object{"yes": d.oneIn(2)}) },
					func() { p.ask(pick(d, nil, nil, object{"action_hash": hashOf("another")})) },
					func() { p.answer(pick(d, "reject", "once"), holder(adas)) },
				)()
			}
			p.answer(pick(d, "once", "once", "run"), holder(pick(d, adas, beas))).grant()
		}
	})
}

// The detector refuses at the first thing amiss, so each ledger has few changes.
func TestVerifiersAgreeOnShuffledTeams(t *testing.T) {
	agreeOn(t, func(s *story, d dice) {
		from := pick(d, detectorTable, detectorTable, mandateTable, precedenceTable, resolutionTable, hubTable, quorumTable)
		verifying := slices.DeleteFunc(slices.Clone(from.rows), func(r row) bool { return r.want.at != nil })
		*s = *tell(from.opening, pick(d, verifying...).tell)
		s.lineOf = nil // some rows seal their package
		for range 1 + d.IntN(2) {
			pick(d, swapRecords, repeatRecord, dropRecord, borrowMember, func(s *story, d dice) {
				i, _ := neighbours(s, d)
				s.entries[i].record = garble(s.entries[i].record, d).(object)
			})(s, d)
		}
	})
}
