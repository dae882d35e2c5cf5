package vectors

import "strings"

var outsideValidity = refused("outside-validity", atLast)

// timeTable puts each time on its border, and one step past it.
var timeTable = table{"time", worked, []row{
	{"five-minutes-ahead", ok, judged("2027-01-04T09:55:00Z")},
	{"a-microsecond-further-ahead", refused("from-the-future", atCheckpoint), func(s *story) {
		s.at, s.checkpoint = "2027-01-04T09:55:00Z", object{"time": "2027-01-04T10:00:00.000001Z"}
	}},
	{"ahead-in-another-zone", refused("from-the-future", atCheckpoint), judged("2027-01-04T15:24:59.999+05:30")},
	{"as-old-as-allowed", ok, judged("2027-01-04T03:30:00-08:00", "--max-age", "90m")},
	{"a-microsecond-older", refused("stale", atCheckpoint), func(s *story) {
		s.checkpoint = object{"time": "2027-01-04T09:59:59.999999Z"}
		s.require("--max-age", "60s")
	}},
	{"a-tenth-past-two-hours", refused("stale", atCheckpoint), judged("2027-01-04T12:00:00.1Z", "--max-age", "2h")},
	{"two-days-old", ok, judged("2027-01-06T10:00:00.000Z", "--max-age=2d")},
	{"judged-long-after-its-validity", ok, judged("2290-01-01T00:00:00Z", "--max-age", "99999d")},
	{"signed-as-validity-begins", ok, func(s *story) { s.checkpoint, s.clockSteps = object{"time": notBefore}, 1 }},
	{"signed-before-validity", refused("outside-validity", atCheckpoint), signing(object{"time": justBefore})},
	{"signed-as-validity-ends", refused("outside-validity", atCheckpoint), func(s *story) { s.at, s.checkpoint = "2027-05-01T00:00:00Z", object{"time": notAfter} }},
	{"recorded-on-both-borders", ok, func(s *story) {
		s.stop(object{"time": notBefore}).stop(object{"time": "2027-03-31T23:59:59.999999Z"})
		s.clockSteps = 2
	}},
	{"recorded-before-validity", outsideValidity, func(s *story) { s.stop(object{"time": justBefore}) }},
	{"recorded-as-validity-ends", outsideValidity, func(s *story) { s.stop(object{"time": notAfter}) }},
	{"started-outside-validity", ok, func(s *story) { s.start(object{"time": justBefore}); s.clockSteps = 1 }},
	{"clock-stands-still", ok, func(s *story) { s.stop(object{"time": signedAt}).stop(object{"time": signedAt}) }},
	{"digits-that-are-no-date", ok, func(s *story) {
		const time = "2027-01-99T77:88:99.000000Z"
		s.stop(object{"time": time})
		s.at, s.checkpoint = "2027-02-01T00:00:00Z", object{"time": time}
	}},
}}

const justBefore = "2026-12-31T23:59:59.999999Z"

func judged(at string, options ...string) func(*story) {
	return func(s *story) { s.at, s.options = at, options }
}

func requiring(options ...string) func(*story) { return judged(judgedAt, options...) }

var optionTable = table{"require", worked, []row{
	{"everything", ok, requiring("--tenant", "acme", "--scope=ledger", "--custody", "offline,passphrase", "--code", firstCode["writ"].(string))},
	{"another-tenant", refused("wrong-tenant", atCommission(1)), requiring("--tenant", "Acme")},
	{"another-custody", refused("wrong-custody", atCommission(1)), requiring("--custody", "offline")},
	{"the-hooks-code", refused("wrong-code", atCommission(1)), requiring("--code", firstCode["writ-hook"].(string))},
	{"a-run-of-a-ledger", refused("wrong-scope", atScope), requiring("--scope", "run:run-1")},
	{"the-ledger-of-a-run", refused("wrong-scope", atScope), func(s *story) { s.only("run-1").require("--scope", "ledger") }},
}}

// earlierTable gives the verifier a checkpoint that was kept elsewhere.
var earlierTable = table{"earlier", worked, []row{
	{"extended", ok, func(s *story) { s.keepCheckpoint().work() }},
	{"the-package-itself", ok, func(s *story) { s.keepCheckpoint().earlier = s.text() }},
	{"of-the-empty-ledger", ok, func(s *story) { s.keepCheckpoint(headOf(nil)).extends = 0 }},
	{"from-before-a-rotation", ok, func(s *story) { rotate(s.keepCheckpoint()) }},
	{"saved-on-windows", ok, func(s *story) { s.keepCheckpoint().stop(); s.earlier = byteOrderMark + asCRLF(s.earlier) }},
	{"without-its-last-line-feed", ok, func(s *story) { s.keepCheckpoint().stop(); s.earlier = strings.TrimSuffix(s.earlier, "\n") }},
	{"followed-by-notes", ok, func(s *story) { s.keepCheckpoint().stop(); s.earlier += "Filed on Monday \xff" }},
	{"another-ledger", refused("other-ledger", atEarlier), func(s *story) { s.earlier = tell(otherTenant).keepCheckpoint().earlier }},
	{"rolled-back", refused("rolled-back", atEarlier), func(s *story) { s.earlier = tell(worked).stop().keepCheckpoint().earlier }},
	{"forked-at-the-same-size", refused("forked", atEarlier), func(s *story) { s.keepCheckpoint().entries[6].record["status"] = "failed" }},
	{"rolled-back-and-grown-again", refused("forked", atEarlier), func(s *story) {
		s.earlier = tell(worked).stop().keepCheckpoint().earlier
		s.work()
	}},
	{"forked-to-escape-an-upgrade", refused("forked", atEarlier), func(s *story) {
		s.earlier = tell(worked, upgrade).keepCheckpoint().earlier
		s.work().work()
	}},
	{"by-another-key", refused("bad-earlier-checkpoint", atEarlier), func(s *story) {
		s.earlier = versionLine + checkpointLine(strangeKey(), s.checkpointBody())
	}},
	{"reached-by-a-gap", ok, func(s *story) { s.enter("run-2", s.workspace).keepCheckpoint().stop().only("run-1") }},
	{"skipped-by-a-gap", refused("history-skipped", atEarlier), func(s *story) {
		s.enter("run-2", s.workspace).keepCheckpoint().stop().only("run-1").borders = nil
	}},
}}
