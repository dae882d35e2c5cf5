package vectors

// In these tables 61 breaks finance's floor, and 71 the board's budget too.
var precedenceTable = table{"precedence", after(begun, mandated, statingAll(fromTheBoard)), []row{
	{"each-state", ok, func(s *story) {
		s.draw("pay", "61", forAgents()).clash("open", "0", "reserve").deny()
		s.draw("pay", "71", forAgents()).clash("upheld", "0", "reserve", "annual").deny()
		s.draw("pay", "71", fromTheBoard()).clash("open", "0", "reserve", "annual")
		s.draw("pay", "61", passedOn(), fromTheBoard()).clash("upheld", "0", "reserve")
		s.draw("pay", "61", fromTheBoard()).clash("overridden", "0", "reserve").spend()
		s.draw("pay", "0", forAgents()).spend()
	}},
	{"equals-cannot-override", falseConflict, func(s *story) { s.draw("pay", "61", forAgents()).clash("overridden", "0", "reserve") }},
	{"a-constraint-is-left-out", falseConflict, func(s *story) { s.draw("pay", "71", fromTheBoard()).clash("overridden", "0", "reserve") }},
	{"constraints-out-of-order", falseConflict, func(s *story) { s.draw("pay", "71", forAgents()).clash("upheld", "0", "annual", "reserve") }},
	{"override-not-recorded", omittedConflict, func(s *story) { s.draw("pay", "61", fromTheBoard()).reserve() }},
	{"override-serves-once", omittedConflict, func(s *story) { overriding(s).reserve().settle(false).reserve() }},
	{"override-of-another-amount", omittedConflict, func(s *story) { overriding(s).with(object{"draw": drawOf("pay", "62")}).reserve() }},
	{"override-by-another-drawer", omittedConflict, func(s *story) { overriding(s).under(forAgents()).reserve() }},
	{"override-of-fewer-constraints", omittedConflict, func(s *story) {
		b := overriding(s)
		s.draw("pay", "10", forAgents()).spend()
		b.reserve()
	}},
	{"denial-for-an-override", falseConflict, func(s *story) { overriding(s).deny() }},
	{"allowed-by-one-root-of-two", unauthorized, func(s *story) {
		s.draw("pay", "71", fromTheBoard()).dispute("reserve", "annual").resolve(true, finance)
	}},
	{"upheld-by-a-bystander", unauthorized, func(s *story) {
		s.draw("pay", "71", fromTheBoard()).dispute("reserve", "annual").resolve(false, operations)
	}},
	{"borrowed-where-mandates-are-not-used", breach, func(s *story) {
		s.leave().state(ofTwo(), forAgents(), forOperator())
		s.draw("pay", "1", forAgents()).reserve().decide(object{"mandate": absent})
		s.draw("pay", "1", forOperator()).reserve().decide().finds(unreserved)
	}},
}}

func overriding(s *story) booking {
	return s.draw("pay", "61", fromTheBoard()).clash("overridden", "0", "reserve")
}

// disputed is an open conflict.
type disputed struct {
	booking
	id string
}

// disputing sets operations against finance, always at one index, so that the resolutions can be shared.
func disputing(tell func(disputed)) func(*story) {
	return func(s *story) {
		tell(s.draw("pay", "61", forAgents()).dispute("reserve"))
	}
}

func (b booking) dispute(constraints ...string) disputed {
	index := b.clash("open", "0", constraints...).story.last().index
	return disputed{b, digest("writ/conflict-id", canonical(object{"index": index, "reservation": b.reservation}))}
}

func (d disputed) resolve(allow bool, signer func() *root) disputed {
	d.story.state(stating("resolution", object{"conflict": d.id, "allow": allow, "expires": deadline}, signer))
	return d
}

var resolutionTable = table{"resolution", after(begun, mandated), []row{
	{"allowed", ok, disputing(func(d disputed) {
		d.resolve(true, finance).story.jumpTo(justBeforeDeadline)
		d.spend()
	})},
	{"upheld-and-then-allowed-from-above", ok, disputing(func(d disputed) {
		d.resolve(false, operations).deny()
		d.resolve(true, board).spend()
	})},
	{"allowed-by-the-drawer", unauthorized, disputing(func(d disputed) { d.resolve(true, operations) })},
	{"allowed-twice", staleNews, disputing(func(d disputed) { d.resolve(true, finance).resolve(true, finance) })},
	{"upheld-twice", staleNews, disputing(func(d disputed) { d.resolve(false, operations).resolve(false, operations) })},
	{"of-a-conflict-since-replaced", staleNews, disputing(func(d disputed) {
		d.resolve(false, operations).clash("open", "0", "reserve")
		d.resolve(true, finance)
	})},
	{"expired", omittedConflict, disputing(func(d disputed) {
		d.resolve(true, finance).story.jumpTo(deadline)
		d.reserve()
	})},
	{"not-awaited", omittedConflict, disputing(func(d disputed) { d.with(object{"draw": drawOf("pay", "1")}).reserve() })},
	{"open-conflict-replaced", falseConflict, disputing(func(d disputed) { d.clash("open", "0", "reserve") })},
}}
