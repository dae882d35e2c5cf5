package vectors

const unreserved = "draw-without-reservation"

var (
	falseConflict   = refused("false-conflict", atLast)
	omittedConflict = refused("omitted-conflict", atLast)

	// reviewed takes a drawing call out of the box, so that the profile asks for a person.
	reviewed = merge(medium, object{"boxed": false})
)

// overdrawing spends 50, and then asks for a little more than the floor leaves.
func overdrawing(s *story) booking {
	s.draw("pay", "50").spend()
	return s.draw("pay", "10.000000000000000001")
}

func running(command string) object {
	return merge(building, does(by(command, effect("execute", "x"))))
}

// detectorTable has one root and no mandates, so every conflict is upheld.
var detectorTable = table{"detector", after(begun, alone), []row{
	{"floor-exactly-met", ok, func(s *story) {
		for _, amount := range []string{"0.1", "0.2", "59.70", "0"} {
			s.draw("pay", amount).spend()
		}
	}},
	{"conflict", ok, func(s *story) {
		overdrawing(s).clash("upheld", "50.00", "reserve").deny().clash("upheld", "50", "reserve")
	}},
	{"conflict-omitted", omittedConflict, func(s *story) { overdrawing(s).reserve() }},
	{"conflict-ignored", omittedConflict, func(s *story) { overdrawing(s).clash("upheld", "50", "reserve").reserve() }},
	{"conflict-made-up", falseConflict, func(s *story) { s.draw("pay", "60").clash("upheld", "0", "reserve") }},
	{"conflict-over-nothing", falseConflict, func(s *story) { s.draw("pay", "60").clash("upheld", "0") }},
	{"conflict-with-its-sum-altered", falseConflict, func(s *story) { overdrawing(s).clash("upheld", "49", "reserve") }},
	{"conflict-with-its-state-altered", falseConflict, func(s *story) { overdrawing(s).clash("overridden", "50", "reserve") }},
	{"conflict-with-its-constraint-altered", falseConflict, func(s *story) { overdrawing(s).clash("upheld", "50", "season") }},
	{"conflict-under-another-registry", falseConflict, func(s *story) {
		overdrawing(s).with(object{"registry": ofTwo().id()}).clash("upheld", "50", "reserve")
	}},
	{"denial-for-no-conflict", falseConflict, func(s *story) { overdrawing(s).deny() }},
	{"denial-for-another-machines-conflict", falseConflict, func(s *story) {
		overdrawing(s).with(object{"machine": machine}).clash("upheld", "50", "reserve").deny()
	}},
	{"denials-that-policy-does-not-give", ok, func(s *story) {
		for _, rule := range []string{"no-mandate", "over-mandate", "unreadable-amount", "not-reserved"} {
			s.call(drawingCalls["pay"], deny, object{"reasons": array{object{"rule": rule}}}).decide()
		}
	}},
	{"largest-amounts", ok, func(s *story) {
		const largest = "999999999999999999999999.999999999999999999"
		s.draw("book", largest).reserve()
		s.draw("book", largest).reserve().settle(absent)
		s.draw("book", "6").until(opening).clash("upheld", largest, "season")
	}},

	{"held-amounts-count", omittedConflict, func(s *story) { s.draw("pay", "60").reserve().story.draw("pay", "1").reserve() }},
	{"release-frees-once", ok, func(s *story) {
		s.draw("pay", "10").spend().settle(false)
		s.draw("pay", "50").reserve().settle(false).settle(false).reserve().settle(absent)
		s.draw("pay", "51").clash("upheld", "10", "reserve")
	}},
	{"upheld-until-there-is-room", ok, func(s *story) {
		first := s.draw("pay", "60").reserve()
		second := s.draw("pay", "1").clash("upheld", "60", "reserve").deny()
		first.settle(false)
		second.spend()
	}},
	{"released-after-use", breachBothWays, func(s *story) {
		s.draw("pay", "60").reserve().decide().settle(false).finds("released-after-use").spend()
	}},

	{"budget-counts-only-its-window", ok, func(s *story) {
		s.draw("book", "7").spend()
		s.draw("book", "5").until(opening).reserve().settle(false).spend()
		s.draw("book", "0").until(opening).spend()
		s.draw("book", "1").until(opening).clash("upheld", "12", "season")
		s.jumpTo(justBeforeClosing).draw("book", "1").until(signedAt).clash("upheld", "12", "season").spend()
	}},
	{"budget-passed", omittedConflict, func(s *story) { s.draw("book", "5.1").until(opening).reserve() }},
	{"freeze-just-missed", ok, func(s *story) {
		s.draw("deploy", "0").spend()
		s.jumpTo(closing).draw("deploy", "0").until(signedAt).spend()
	}},
	{"freeze-overlaps", ok, func(s *story) {
		s.draw("deploy", "0").until(opening).clash("upheld", "0", "quiet")
		s.draw("deploy", "1").until(signedAt).clash("upheld", "0", "quiet")
	}},
	{"freeze-starts-as-it-ends", omittedConflict, func(s *story) { s.draw("deploy", "0").until(opening).reserve() }},
	{"freeze-at-its-last-microsecond", omittedConflict, func(s *story) { s.jumpTo(justBeforeClosing).draw("deploy", "0").until(signedAt).reserve() }},

	{"tallies-outlast-a-registry", ok, func(s *story) {
		held := s.draw("pay", "10").reserve()
		s.draw("pay", "50").spend()
		s.draw("book", "5").until(opening).spend()
		s.state(ofTwo()).draw("pay", "11").clash("upheld", "60", "reserve")
		s.draw("book", "1").until(opening).clash("upheld", "5", "season")
		held.settle(false)
		s.draw("pay", "20").spend()
	}},
	{"conflicts-end-with-a-registry", falseConflict, func(s *story) {
		b := overdrawing(s).clash("upheld", "50", "reserve")
		s.state(ofTwo())
		b.deny()
	}},
	{"tallies-end-with-leaving", ok, func(s *story) {
		b := s.draw("pay", "60").reserve()
		s.leave().state(ofOne())
		b.spend()
	}},

	{"reserved-twice", omittedConflict, func(s *story) { s.draw("pay", "1").reserve().reserve() }},
	{"reserved-too-late", omittedConflict, func(s *story) { s.jumpTo(justBeforeOpening).draw("pay", "1").reserve() }},
	{"reserved-from-another-resource", omittedConflict, func(s *story) {
		s.draw("pay", "61").with(object{"draw": merge(drawOf("pay", "61"), object{"resource": "seats"})}).reserve()
	}},
	{"reserved-with-no-registry", omittedConflict, func(s *story) { s.leave().draw("pay", "1").with(object{"registry": ofOne().id()}).reserve() }},

	{"draws-that-are-reserved", ok, func(s *story) {
		s.draw("pay", "1").reserve().decide(object{"draw": drawOf("pay", "1.0")})
		s.draw("pay", "1").call.with(reviewed).queue()
		s.draw("pay", "1").reserve().call.with(reviewed).queue().pass()
	}},
	{"draws-that-are-not", breachBothWays, func(s *story) {
		s.draw("pay", "1").decide().finds(unreserved)
		s.draw("pay", "1").reserve().decide().decide().finds(unreserved)
		s.draw("pay", "1").reserve().settle(true).decide().finds(unreserved)
		s.draw("pay", "1").reserve().decide(object{"draw": drawOf("pay", "2")}).finds(unreserved).settle(false)
		s.draw("pay", "1").reserve().decide(object{"draw": drawOf("book", "1")}).finds(unreserved)
		s.draw("pay", "1").reserve().decide(object{"action_hash": hashOf("another")}).finds(unreserved)
		s.draw("pay", "1").call.with(reviewed).queue().pass(unreserved)
		s.draw("pay", "1").decide(reviewed, object{"route": "continued"}).finds(unreserved, "false-continuation")
		s.draw("pay", "1").reserve().decide(reviewed, object{"route": "prompted"}).finds("prompt-not-enough")
		older := s.draw("pay", "1").reserve()
		s.state(ofTwo())
		older.decide().finds(unreserved)
		s.draw("pay", "1").reserve().decide(object{"time": justBeforeOpening}).finds(unreserved)
	}},
	{"calls-that-name-no-action", ok, func(s *story) {
		for _, command := range []string{"", "pay", "pay  send", "pay sends", "repay send", "pay/ send", "pay x/send", "sudo deploy", "crm.book"} {
			s.call(running(command)).decide()
		}
		s.call(building, does(by("deploy", effect("execute", "", "mcp")), by("deploy", effect("unknown", "crm.book", "mcp")), effect("execute", "crm.book"))).decide()
	}},
	{"draws-misread", breach, func(s *story) {
		const finding = "draw-misread"
		for _, command := range []string{"pay send", "/usr/bin/pay send 5", "./deploy a/b c d"} {
			s.call(running(command)).decide().finds(finding)
		}
		s.call(drawingCalls["book"], reviewed).route("queued").finds(finding)
		s.draw("pay", "1").decide(object{"draw": merge(drawOf("pay", "1"), object{"kind": "refund"})}).finds(finding, unreserved)
		s.leave().draw("pay", "1").decide().finds(finding, unreserved)
	}},

	{"one-run-of-two", ok, func(s *story) {
		s.enter("run-2", s.workspace).draw("pay", "50").reserve().decide().settle(true)
		s.run = "run-1"
		s.only(s.run).draw("pay", "11").clash("upheld", "50", "reserve").deny()
		s.draw("pay", "10").reserve().decide().settle(false)
	}},
	{"omitted-in-context", omittedConflict, func(s *story) { overdrawing(s.only(s.run)).reserve() }},
	{"a-reservation-is-left-out", falseConflict, func(s *story) {
		s.only(s.run).draw("pay", "50").reserve()
		s.shown[s.last().index] = false
		s.draw("pay", "11").clash("upheld", "50", "reserve")
	}},

	{"most-reservations", ok, holdingReservations(5000)},
	{"too-many-reservations", tooLarge, holdingReservations(5001)},
	{"conflict-just-remembered", ok, denyingAfter(999)},
	{"conflict-forgotten", falseConflict, denyingAfter(1000)},
}}

func holdingReservations(n int) func(*story) {
	return func(s *story) {
		for range n {
			s.draw("pay", "0").reserve()
		}
	}
}

// denyingAfter has a conflict that was replaced, and so is newer than the one after it.
func denyingAfter(later int) func(*story) {
	return func(s *story) {
		clash := func(b booking) booking { return b.clash("upheld", "0", "reserve") }
		first := clash(s.draw("pay", "61"))
		clash(s.draw("pay", "61"))
		clash(first)
		for range later {
			clash(s.draw("pay", "61"))
		}
		first.deny()
	}
}
