package vectors

// callTable follows actions from decision to execution and result.
var callTable = table{"call", begun, []row{
	{"hook-retried", ok, func(s *story) { s.call(building).decide().decide().execute().execute().exit().exit().result().result() }},
	{"interleaved", ok, func(s *story) {
		first := s.call(building).decide().execute()
		s.enter("run-2", s.workspace)
		second := first.with(object{"run": "run-2"}).decide().execute()
		first.exit().result()
		second.exit().result()
	}},
	{"daemon-died", ok, func(s *story) {
		s.call(building).decide().decide().execute().execute()
		s.start().call(listing).decide().execute()
		s.unfinished = 3
	}},
	{"exit-after-a-restart", breach, func(s *story) {
		c := s.call(building).decide().execute()
		s.start().unfinished = 1
		c.exit().finds("exit-without-execution")
	}},
	{"exit-of-nothing", breachBothWays, func(s *story) { s.call(building).decide().exit().finds("exit-without-execution") }},
	{"executed-twice", breachBothWays, func(s *story) { s.call(building).decide().execute().exit().execute().finds("executed-twice").exit() }},
	{"executed-undecided", breach, func(s *story) {
		s.call(building).execute().finds("execution-without-permit").execute().finds("execution-without-permit").exit().exit().result()
	}},
	{"executed-though-denied", breachBothWays, func(s *story) { s.call(wiping).decide().execute().finds("execution-without-permit").exit() }},
	{"executed-without-a-grant", breachBothWays, func(s *story) {
		for _, route := range []string{"queued", "waiting", "rejected", "prompted", "approved", ""} {
			s.call(fetching).route(route).execute().finds("execution-without-permit").exit()
		}
	}},
	{"executed-on-another-permit", breach, func(s *story) {
		c := s.call(listing).decide()
		for _, member := range []string{"action_hash", "call", "run"} {
			c.with(object{member: hashOf("another")}).execute().finds("execution-without-permit").exit()
		}
		c.execute().exit()
	}},
	{"ids-that-run-together", breach, func(s *story) {
		for _, joint := range []string{"", "\x00", " ", "/", ":", "\n"} {
			s.enter("a"+joint+"b", s.workspace).call(listing, object{"call": "c"}).decide().
				with(object{"run": "a", "call": "b" + joint + "c"}).execute().finds("execution-without-permit").exit()
		}
	}},
	{"file-tool-executed", breach, func(s *story) { s.call(reading).decide().execute().finds("execution-without-permit").exit() }},
	{"left-the-box", breachBothWays, func(s *story) {
		s.call(building).decide().execute(object{"boxed": false}).finds("wrong-containment").exit().execute().finds("executed-twice").exit()
	}},
	{"entered-the-box", breach, func(s *story) {
		s.call(listing).decide().execute(object{"boxed": true}).finds("wrong-containment").exit()
	}},
	{"permit-outlasts-a-like-decision", ok, func(s *story) {
		s.call(building).decide().with(high, does(effect("execute", "make", "privileged"))).route("queued").execute().exit()
	}},
	{"permit-lost-with-the-box", breachBothWays, func(s *story) {
		s.call(building).decide().with(medium, object{"boxed": false}).route("queued").execute().finds("execution-without-permit").exit()
	}},
	{"permit-lost-with-the-shell", breach, func(s *story) {
		s.call(listing).decide().decide(object{"shell": false}).execute().finds("execution-without-permit").exit()
	}},
	{"lost-permits-do-not-return", breach, func(s *story) {
		s.call(listing).decide().decide().decide(contain, inBox).decide().execute().exit().execute().finds("executed-twice").exit()
	}},
	{"other-marks-outlast-a-change-of-box", breach, func(s *story) {
		s.call(building).decide().decide(medium, object{"boxed": false}).result()
		s.unseen = 1
		s.call(building).decide().execute().exit().decide(medium, object{"boxed": false}).execute().finds("executed-twice").exit()
	}},
	{"agent-ran-it-anyway", breachBothWays, func(s *story) {
		s.call(wiping).decide().result().finds("ran-unpermitted")
		s.call(editing).queue().answer("once").result().finds("ran-unpermitted")
	}},
	{"result-of-nothing", breachBothWays, func(s *story) {
		s.enter("run-2", s.workspace).call(reading).decide().result(object{"run": "run-1"}).finds("result-without-decision")
	}},

	{"continued", ok, func(s *story) {
		parent := s.call(editing).queue().answer("once").grant()
		parent.again().with(object{"action_hash": hashOf("second half"), "tool": "apply_patch"}).continues(parent).result()
	}},
	{"command-continued-by-a-file-tool", ok, func(s *story) {
		parent := s.call(fetching).queue().answer("once").grant()
		parent.again().with(object{"shell": false}).continues(parent).result()
	}},
	{"continuation-continued", breach, func(s *story) {
		parent := s.call(editing).queue().answer("once").grant()
		parent.again().continues(parent.again().continues(parent)).finds("false-continuation").result()
	}},
	{"continuation-loses-its-own-footprint", breach, func(s *story) {
		first, second := s.call(editing).queue().answer("once").grant(), s.call(editing).queue().answer("once").grant()
		second.continues(first).again().continues(second).finds("false-continuation")
	}},
	{"continued-by-a-command", breach, func(s *story) {
		parent := s.call(fetching).queue().answer("once").grant()
		parent.again().continues(parent).finds("false-continuation").result()
		parent.again().with(object{"shell": false}).continues(parent).finds("false-continuation")
	}},
	{"continued-out-of-the-box", breachBothWays, func(s *story) {
		s.call(high, inShell, does(effect("execute", "make", "privileged"))).continues(s.call(building).decide()).finds("false-continuation").
			execute().finds("execution-without-permit").exit()
	}},
	{"continued-twice", breachBothWays, func(s *story) {
		parent := s.call(editing).queue().answer("once").grant()
		parent.again().continues(parent).again().continues(parent).finds("false-continuation").result()
	}},
	{"continued-with-other-effects", breach, func(s *story) {
		parent := s.call(fetching).queue().answer("once").grant()
		half := parent.with(object{"shell": false})
		half.again().with(does(effect("network", "example.com"), effect("execute", "curl"))).continues(parent).finds("false-continuation")
		half.again().continues(parent).finds("false-continuation")
	}},
	{"continued-from-no-grant", breach, func(s *story) {
		queued := s.call(editing).queue()
		queued.again().continues(queued).finds("false-continuation")
		prompted := s.call(editing).route("prompted").accept()
		prompted.again().continues(prompted).finds("false-continuation")
		granted := s.call(editing).queue().answer("once").grant()
		s.enter("run-2", s.workspace)
		granted.again().continues(granted).finds("false-continuation")
	}},
}}
