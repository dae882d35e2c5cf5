package vectors

const noMandate, noApprover = "action-without-mandate", "approval-without-mandate"

var widened = refused("widened-mandate", atLast)

func passing(changes object) func(*story) { return func(s *story) { s.state(passedOn(changes)) } }

func limits(each ...object) object { return object{"limits": each} }

var mandateTable = table{"mandate", after(begun, mandated), []row{
	{"covers", ok, func(s *story) {
		s.state(passedOn(), fromTheBoard())
		s.call(reading, holder(passedOn())).decide()
		s.call(allow).decide()
		s.call(wiping).decide()
		s.draw("pay", "60", passedOn()).spend()
		s.draw("deploy", "0.00", forAgents()).spend()
		s.draw("book", "3.0", forAgents()).spend()
		for _, below := range []string{"/home/ada/shop/api", `/home/ada/shop\api`} {
			s.enter(below, below).rules().call(reading, holder(forAgents()), object{"agent": "codex"}).decide()
		}
		s.enter("elsewhere", "/srv").rules().jumpTo(justBeforeClosing).call(reading, holder(fromTheBoard())).decide()
	}},
	{"does-not-cover", breachBothWays, func(s *story) {
		s.state(fromTheBoard())
		s.call(reading).decide().finds(noMandate)
		s.call(reading, holder(passedOn())).decide().finds(noMandate)
		s.call(building, holder(forAgents())).decide().finds(noMandate)
		s.call(reading, holder(fromTheBoard()), object{"agent": "codex"}).decide().finds(noMandate)
		s.call(reading, holder(fromTheBoard()), object{"time": "2027-01-04T08:59:59.999999Z"}).decide().finds(noMandate)
		s.clockSteps = 1
		s.draw("book", "3.000000000000000001", forAgents()).reserve().decide().finds(noMandate)
		s.draw("book", "1", fromTheBoard()).reserve().decide().finds(noMandate)
		s.draw("pay", "1", forAgents()).reserve().decide(does(effect("execute", "pay"), effect("unknown", ""))).finds(noMandate)
		s.enter("beside", "/home/ada/shop2").rules().call(reading, holder(forAgents())).decide().finds(noMandate)
		s.jumpTo(closing).call(reading, holder(fromTheBoard())).decide().finds(noMandate)
	}},
	{"revoked-with-its-parent", breach, func(s *story) {
		s.state(passedOn(), withdrawn(forAgents(), operations)).call(reading, holder(passedOn())).decide().finds(noMandate)
		s.draw("pay", "1", forAgents()).reserve().finds("over-mandate")
	}},
	{"revoked-from-above", breach, func(s *story) {
		s.state(passedOn(), withdrawn(passedOn(), operations)).call(reading, holder(passedOn())).decide().finds(noMandate)
		s.call(reading, holder(forAgents())).decide()
	}},
	{"root-is-no-longer-listed", breach, func(s *story) {
		s.state(passedOn(), ofOneAgain()).call(reading, holder(passedOn())).decide().finds(noMandate)
		s.draw("pay", "61", passedOn()).clash("upheld", "0", "reserve")
	}},
	{"totals", breach, func(s *story) {
		const finding = "over-mandate"
		s.state(passedOn())
		s.draw("book", "3", forAgents()).reserve().settle(false)
		s.draw("book", "3", passedOn(), forAgents()).spend()
		s.draw("book", "1", forAgents()).spend()
		s.draw("book", "0.1", passedOn()).reserve().finds(finding)
		s.draw("pay", "1").reserve().finds(finding)
		s.draw("pay", "1", forAgents(), fromTheBoard()).reserve().finds(finding)
	}},
	{"reserved-under-another", breach, func(s *story) {
		s.state(passedOn()).draw("pay", "1", passedOn(), forAgents()).reserve().decide(holder(forAgents())).finds("draw-without-reservation")
	}},
	{"approvals", breach, func(s *story) {
		s.state(forOperator())
		edit := func() call { return s.call(editing, holder(forAgents())) }
		edit().queue().answer("once", holder(forOperator())).granted()
		edit().queue().answer("run", holder(forOperator())).granted().again().granted()
		edit().queue().pass(noApprover)
		edit().queue().answer("once", holder(forAgents())).granted(noApprover)
		edit().queue().answer("reject", holder(forOperator())).pass(noApprover)
		edit().route("prompted").finds("prompt-not-enough")
		s.draw("pay", "1", forAgents(), forOperator()).reserve().call.with(reviewed).queue().answer("once", holder(forOperator())).granted()
		s.draw("pay", "1", forAgents()).reserve().call.with(reviewed).queue().answer("once", holder(forOperator())).granted(noApprover)
	}},
	{"approval-lost-by-leaving", breach, func(s *story) {
		c := s.state(forOperator()).call(editing, holder(forAgents())).queue().answer("once", holder(forOperator()))
		s.leave().state(ofOneAgain(), forOperator())
		c.granted(noMandate, noApprover)
	}},

	{"repeated", staleNews, statingAll(forAgents)},
	{"signed-twice", unauthorized, func(s *story) { s.state(fromTheBoard().by(board, board)) }},
	{"from-no-listed-root", unauthorized, statingAll(ofOneAgain, fromTheBoard)},
	{"of-an-unknown-parent", unauthorized, func(s *story) { s.leave().state(ofOne(), passedOn()) }},
	{"passed-on-by-another-key", unauthorized, func(s *story) { s.state(passedOn().by(operations)) }},
	{"revoked-by-its-holder", unauthorized, func(s *story) { s.state(withdrawn(forAgents(), finance)) }},
	{"revoked-before-it-is-known", unauthorized, func(s *story) { s.state(withdrawn(passedOn(), operations)) }},
	{"as-deep-as-its-parent", widened, passing(object{"depth": 1})},
	{"outlasts-its-parent", widened, passing(object{"not_after": "2027-01-04T09:50:00.000001Z"})},
	{"starts-before-its-parent", widened, passing(object{"not_before": "2026-12-31T23:59:59.999999Z"})},
	{"with-a-greater-total", widened, passing(limits(limit("seats", "3", "10")))},
	{"with-another-resource", widened, passing(limits(limit("production", "0", "0")))},
	{"with-another-kind", widened, passing(object{"kinds": []string{"read", "network"}})},
	{"with-a-workspace-beside", widened, passing(object{"workspaces": []string{"/home/ada/shop2"}})},
	{"with-more-each-time", widened, passing(limits(limit("cash", "80.01", "")))},
	{"without-its-parents-total", widened, passing(limits(limit("seats", "3", "")))},
}}
