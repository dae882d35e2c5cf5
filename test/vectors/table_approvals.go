package vectors

const (
	deadline           = "2027-01-04T09:05:00.000000Z"
	justBeforeDeadline = "2027-01-04T09:04:59.999999Z"
)

var untilDeadline = object{"expires": deadline}

// approvalTable follows requests, answers and grants.
var approvalTable = table{"approval", begun, []row{
	{"while-the-hook-waits", ok, func(s *story) {
		s.call(elevating).route("waiting").ask().answer("once").grant().execute().exit().result()
	}},
	{"on-a-retry", ok, func(s *story) {
		s.call(editing).queue().again().route("queued").answer("always").again().grant().result()
	}},
	{"for-a-whole-run", ok, func(s *story) {
		s.call(fetching).queue().answer("run").again().grant().execute().exit().again().grant().execute().exit().close()
	}},
	{"rejected-and-then-granted", ok, func(s *story) {
		s.call(editing).queue().answer("reject").again().route("rejected").answer("once").again().grant()
	}},
	{"policy-changes-under-a-request", ok, func(s *story) {
		c := s.call(fetching).queue()
		s.rules(source("user", `@review("high") forbid (principal, action == Action::"network", resource);`))
		c.with(high).ask().answer("once").again().grant().execute().exit()
	}},
	{"used-once-by-another-run", ok, func(s *story) {
		c := s.call(fetching).queue().answer("once")
		s.enter("run-2", s.workspace)
		c.again().grant().execute().exit()
	}},
	{"at-the-last-microsecond", ok, func(s *story) {
		last := object{"time": justBeforeDeadline}
		s.call(editing).route("queued").ask(untilDeadline).answer("once", last, untilDeadline).decide(last, object{"route": "granted"}).use(last)
	}},
	{"at-the-prompt", ok, func(s *story) {
		s.call(fetching).route("prompted").ask().accept().execute().exit().result()
		s.call(editing).route("prompted").accept().result()
		s.call(editing).route("prompted").ask().reply("declined")
	}},
	{"decline-leaves-others-requests", ok, func(s *story) {
		s.call(editing).queue().with(object{"run": "run-2"}).reply("declined").with(object{"run": s.run}).answer("once").reply("declined").grant()
	}},
	{"client-runs-it-after-a-rejection", ok, func(s *story) {
		s.call(editing).queue().answer("reject").again().route("prompted").accept().result()
	}},
	{"prompt-after-a-rejection-is-lifted", ok, func(s *story) {
		s.call(fetching).queue().answer("reject").close().again().route("prompted").accept().execute().exit()
		s.call(fetching).queue().answer("reject").answer("once").again().route("prompted").accept().execute().exit()
		s.call(fetching).queue().answer("reject").answer("run").again().route("prompted").accept().execute().exit()
	}},
	{"prompt-beside-a-rejection", ok, func(s *story) {
		s.call(fetching).queue().answer("reject")
		s.call(fetching).route("prompted").ask().accept().execute().exit()
	}},
	{"rejection-outlasts-the-prompt", ok, func(s *story) {
		s.call(fetching).queue().answer("reject").again().route("prompted").accept().answer("once").grant().execute().exit()
	}},
	{"prompt-outlasts-a-like-decision", ok, func(s *story) { s.call(fetching).route("prompted").route("queued").accept().execute().exit() }},
	{"held-request-changes-its-action", ok, func(s *story) {
		s.call(editing).queue().with(object{"action_hash": hashOf("another")}).ask().answer("once")
	}},

	{"grant-expired", breachBothWays, func(s *story) {
		s.call(editing).queue().answer("once", untilDeadline).route("granted").use(object{"time": deadline}).finds("grant-expired")
	}},
	{"grant-without-an-expiry", breach, func(s *story) {
		s.call(editing).queue().answer("run", object{"expires": absent}).grant().finds("grant-expired")
	}},
	{"grant-of-another-run", breachBothWays, func(s *story) {
		c := s.call(elevating).queue()
		s.enter("run-2", s.workspace)
		c.again().answer("run").grant().finds("grant-of-another-run")
	}},
	{"high-risk-for-a-whole-run", breachBothWays, func(s *story) { s.call(elevating).queue().answer("run").grant().finds("risk-too-high") }},
	{"high-risk-at-the-prompt", breach, func(s *story) { s.call(elevating).route("prompted").finds("risk-too-high").accept().execute().exit() }},
	{"request-from-nowhere", breachBothWays, func(s *story) { s.call(editing).ask().finds("request-without-decision").answer("once").grant() }},
	{"request-unlike-its-decision", breach, func(s *story) {
		for _, member := range ofRequest {
			s.call(editing).route("queued").ask(object{member: "another"}).finds("request-without-decision")
		}
		s.call(wiping).decide(object{"request": "denied"}).ask(object{"request": "denied"}).finds("request-without-decision")
		c := s.call(editing).route("queued")
		s.stop()
		c.ask().finds("request-without-decision")
	}},
	{"answer-to-nothing", breachBothWays, func(s *story) {
		s.call(editing).route("queued").answer("once").finds("answer-without-request").grant().finds("use-without-grant")
	}},
	{"answers-that-do-not-fit", breach, func(s *story) {
		const finding = "answer-without-request"
		s.call(editing).queue().answer("once", object{"action_hash": hashOf("another")}).finds(finding)
		s.call(editing).queue().answer("yes").finds(finding)
		s.call(editing).queue().answer("once").answer("run").finds(finding)
		s.call(editing).queue().close().answer("reject").finds(finding)
		s.call(editing).route("prompted").ask().reply("declined").answer("once").finds(finding)
		s.call(editing).route("prompted").ask().accept().answer("once").finds(finding)
		s.call(editing).route("queued").ask(untilDeadline).answer("once", object{"time": deadline}).finds(finding)
	}},
	{"prompts-that-were-not-shown", breach, func(s *story) {
		const finding, prompt = "answer-without-request", "agent-prompt"
		s.call(editing).queue().reply("once").finds(finding).use(object{"by": prompt}).result()
		s.call(editing).route("prompted").accept().reply("once").finds(finding).use(object{"by": prompt})
		s.call(editing).route("prompted").reply("run").finds(finding)
	}},
	{"prompt-lost-with-the-box-or-the-shell", breach, func(s *story) {
		for _, change := range []object{{"boxed": true}, {"shell": false}} {
			s.call(fetching).route("prompted").decide(change).reply("once").finds("answer-without-request").use(object{"by": "agent-prompt"})
		}
	}},
	{"prompt-overrides-a-rejection", breachBothWays, func(s *story) {
		s.call(fetching).queue().answer("reject").again().route("prompted").accept().execute().finds("execution-without-permit").exit()
	}},
	{"prompt-overrides-a-rejection-in-disguise", breach, func(s *story) {
		const finding = "execution-without-permit"
		s.call(fetching).queue().answer("reject").again().route("prompted").ask().accept().execute().finds(finding).exit()
		s.call(fetching).queue().answer("reject").with(object{"action_hash": hashOf("another")}).route("prompted").accept().execute().finds(finding).exit()
		s.call(fetching).route("prompted").ask().answer("reject").accept().execute().finds(finding).exit()
	}},
	{"grant-used-twice", breachBothWays, func(s *story) {
		s.call(fetching).queue().answer("always").grant().execute().exit().again().grant().finds("use-without-grant").execute().exit()
	}},
	{"grant-for-another-action", breach, func(s *story) {
		c := s.call(fetching).queue().answer("once")
		s.call(elevating, object{"request": c.members["request"]}).grant().finds("use-without-grant")
		c.grant()
	}},
	{"grants-that-are-gone", breach, func(s *story) {
		const finding = "use-without-grant"
		s.call(editing).queue().grant().finds(finding)
		s.call(editing).queue().answer("run").answer("reject").grant().finds(finding)
		s.call(editing).queue().answer("run").close().grant().finds(finding)
		s.call(editing).queue().answer("once").ask().grant().finds(finding)
		s.call(editing).queue().answer("once").use().finds("use-without-decision").grant().finds(finding)
	}},
	{"rejection-outlasts-a-new-request", ok, func(s *story) { s.call(editing).queue().answer("reject").ask().reply("declined").answer("once") }},
	{"use-from-nowhere", breachBothWays, func(s *story) {
		s.call(fetching).queue().answer("once").use().finds("use-without-decision").execute().finds("execution-without-permit").exit()
	}},
	{"use-unlike-its-decision", breach, func(s *story) {
		for _, change := range []object{{"run": "run-2"}, {"call": "another"}, {"request": "another"}, {"action_hash": "another"}, {"by": "agent-prompt"}} {
			s.call(editing).queue().answer("once").route("granted").finds("grant-without-use").use(change).finds("use-without-decision")
		}
	}},
	{"granted-with-no-use", breachBothWays, func(s *story) {
		s.call(fetching).queue().answer("once").route("granted").finds("grant-without-use").execute().finds("execution-without-permit").exit()
	}},
	{"use-still-due-at-the-end", breach, func(s *story) { s.call(editing).route("prompted").reply("once").finds("grant-without-use") }},
}}
