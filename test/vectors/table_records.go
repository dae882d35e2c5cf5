package vectors

var malformedRecord = refused("malformed-record", atLast)

// recordTable has validly signed records that are out of shape, or of the wrong tenant.
var recordTable = table{"record", begun, []row{
	{"types-that-replay-passes-over", ok, func(s *story) {
		for _, kind := range []string{"stop", "hosts", "snapshot", "change", "undo", "prune", "checkpoint", "abandon", "refusal", "sendback", "matrix", "opinion", "council", "reply", "conclusion", "pin", "server", "device", "attempt", "evidence", "census", "archive"} {
			s.add(kind, object{"workspace": nil, "verdict": 7, "call": array{}})
		}
	}},
	{"absent-members", ok, func(s *story) {
		s.add("run").add("trust").add("close").add("policy", object{"digest": policyDigest()})
		s.add("decision", object{"verdict": "allow", "policy": policyDigest(), "shell": true}).add("execution").add("exit").add("result")
	}},
	{"absent-inner-members", ok, func(s *story) {
		s.policy(object{"layer": "user"}, source("user", permitWhen(`resource == File::"" && context.command == ""`)))
		s.call(allow, does(object{"kind": "read"}), object{"reasons": array{object{}}}).decide()
	}},
	{"members-that-replay-does-not-read", ok, func(s *story) {
		s.call(reading).decide(object{"risk": "grave", "reasons": array{object{"text": nil}, 7}, "by": nil, "expires": "soon"})
	}},
	{"unknown-type", refused("unknown-record", atLast), adding("pardon", nil)},
	{"type-that-objects-inherit", refused("unknown-record", atLast), adding("constructor", nil)},
	{"first-refusal-counts", refused("unknown-record", atRecord(5)), func(s *story) { s.add("Stop").stop(object{"run": 1}) }},
	{"no-type", malformedRecord, adding("stop", object{"type": absent})},
	{"no-time", malformedRecord, adding("stop", object{"time": absent})},
	{"time-with-an-offset", malformedRecord, adding("pardon", object{"time": "2027-01-04T09:30:00.000000+00:00"})},
	{"null-tenant", malformedRecord, adding("stop", object{"tenant": nil})},
	{"joined-as-a-string", malformedRecord, adding("run", object{"joined": "true"})},
	{"code-as-an-array", malformedRecord, func(s *story) { s.start(object{"code": array{}}) }},
	{"unknown-verdict", malformedRecord, deciding(object{"verdict": "permit"})},
	{"review-without-a-risk", malformedRecord, deciding(object{"verdict": "review"})},
	{"boxed-as-a-string", malformedRecord, deciding(object{"boxed": "true"})},
	{"null-effects", malformedRecord, deciding(object{"effects": nil})},
	{"null-effect", malformedRecord, deciding(object{"effects": array{nil}})},
	{"effect-without-a-kind", malformedRecord, deciding(does(object{"target": "x"}))},
	{"trait-as-a-number", malformedRecord, deciding(does(object{"kind": "read", "traits": array{1}}))},
	{"reason-as-a-string", malformedRecord, deciding(object{"reasons": array{"broken-policy"}})},
	{"expiry-in-words", malformedRecord, adding("request", object{"expires": "never"})},
	{"answer-by-the-model", malformedRecord, adding("answer", object{"answer": "once", "by": "model"})},
	{"use-by-nobody", malformedRecord, adding("use", nil)},
	{"source-without-a-layer", malformedRecord, func(s *story) { s.policy(object{"text": permitAll}) }},
	{"unknown-layer", malformedRecord, func(s *story) { s.rules(source("vendor", "")) }},

	{"another-tenant", breachBothWays, func(s *story) { s.call(reading).decide(object{"tenant": "globex"}).finds("other-tenant") }},
	{"no-tenant", breach, func(s *story) { s.tenant = absent; s.stop().finds("other-tenant") }},
	{"another-tenant-on-a-start", ok, func(s *story) { s.start(object{"tenant": "globex"}) }},
	{"findings-in-the-order-made", breachBothWays, func(s *story) {
		c := s.call(fetching).route("granted").finds("grant-without-use")
		c.with(low).with(object{"tenant": "globex", "parent": "nobody"}).route("continued").finds("other-tenant", "verdict-too-generous", "false-continuation")
		s.call(listing).execute().finds("execution-without-permit").exit().exit().finds("exit-without-execution")
	}},
	{"more-than-twenty-findings", breach, func(s *story) {
		for range 23 {
			s.call(reading).result().finds("result-without-decision")
		}
	}},
}}

func adding(kind string, members object) func(*story) { return func(s *story) { s.add(kind, members) } }

func deciding(changes object) func(*story) { return func(s *story) { s.call(reading).decide(changes) } }
