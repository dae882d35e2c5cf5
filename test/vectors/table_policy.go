package vectors

const permitNetwork = `permit (principal, action == Action::"network", resource);
permit (principal, action == Action::"execute", resource == Program::"curl");`

var repositoryRules = source("repository", permitNetwork)

func because(rule string) object { return object{"reasons": array{object{"rule": rule}}} }

// policyTable is about which policy a decision is held to.
var policyTable = table{"policy", begun, []row{
	{"every-rank", ok, func(s *story) {
		for _, c := range []object{reading, listing, building, editing, fetching, elevating, wiping} {
			s.call(c).decide()
		}
	}},
	{"denial-allowed", breachBothWays, func(s *story) { s.call(wiping, allow).decide().finds("verdict-too-generous").execute().exit() }},
	{"each-rank-one-too-low", breach, func(s *story) {
		for _, c := range [][]object{{building, allow}, {editing, contain}, {fetching, low}, {elevating, medium}, {wiping, high}} {
			s.call(c...).decide().finds("verdict-too-generous")
		}
	}},
	{"each-rank-one-too-high", breachBothWays, func(s *story) {
		for _, c := range [][]object{{reading, contain}, {building, low}, {editing, medium}, {fetching, high}, {elevating, deny}} {
			s.call(c...).decide().finds("verdict-unexplained")
		}
	}},
	{"contained-without-a-box", breach, func(s *story) { s.call(building, object{"boxed": false}).decide().finds("verdict-too-generous") }},
	{"denials-that-are-not-judged", ok, func(s *story) {
		for _, rule := range []string{"broken-policy", "unreadable-action", "unreadable-call", "queue-full", "tool-held"} {
			s.call(reading, deny, because(rule), object{"policy": "", "run": "unannounced"}).decide()
		}
	}},
	{"excuses-that-do-not-apply", breach, func(s *story) {
		s.call(wiping, allow, because("queue-full")).decide().finds("verdict-too-generous")
		s.call(reading, deny, object{"reasons": array{object{"rule": "wipe"}, object{"rule": "queue-full"}}}).decide().finds("verdict-unexplained")
	}},
	{"changed", ok, func(s *story) {
		s.call(fetching).decide()
		s.rules(source("user", permitNetwork)).call(fetching, allow).decide().execute().exit()
		s.rules().call(fetching).decide()
	}},
	{"replaced-and-still-cited", breachBothWays, func(s *story) {
		old := s.rules(source("user", permitNetwork)).policies[s.workspace]
		s.rules().call(fetching, allow).decide(object{"policy": old}).finds("policy-not-in-force")
		s.call(wiping).decide(object{"policy": old}).finds("verdict-unexplained")
	}},
	{"of-another-workspace", breach, func(s *story) {
		cited := s.policies[s.workspace]
		s.enter("run-2", "/home/ada/blog").call(reading).decide(object{"policy": cited}).finds("policy-not-in-force")
	}},
	{"rules-changed-under-their-digest", refused("policy-digest", atLast), func(s *story) {
		s.rules(source("user", "")).last().record["digest"] = policyDigest(source("profile", profile))
	}},
	{"digest-without-the-names", refused("policy-digest", atLast), func(s *story) {
		s.rules().last().record["digest"] = policyDigest(object{"layer": "profile", "text": profile})
	}},
	{"decision-in-another-workspace", breachBothWays, func(s *story) {
		s.enter("run-2", "/home/ada/blog").rules().call(reading, object{"run": "run-1"}).decide().finds("other-workspace")
	}},
	{"decision-of-an-unknown-run", breach, func(s *story) {
		s.call(reading, object{"run": "run-2", "workspace": ""}).decide().finds("other-workspace")
		s.call(wiping, object{"run": "run-2"}).decide().finds("verdict-unexplained")
	}},
	{"run-moved", breach, func(s *story) {
		s.add("run", object{"run": s.run, "workspace": "/"}).finds("run-restated")
		s.call(reading).decide()
	}},

	{"trusted", ok, func(s *story) {
		needs := source("needs", "hosts: [example.com] # not Cedar")
		s.trust(policyDigest(repositoryRules, needs)).rules(repositoryRules, source("user", ""), needs)
		s.call(fetching, allow).decide()
	}},
	{"never-trusted", breachBothWays, func(s *story) { s.rules(repositoryRules).call(fetching, allow).decide().finds("rules-not-trusted") }},
	{"trust-withdrawn", breach, func(s *story) {
		s.rules(repositoryRules).trust(policyDigest(repositoryRules)).call(fetching, allow).decide()
		s.trust("").call(fetching, allow).decide().finds("rules-not-trusted")
	}},
	{"trust-in-something-else", breach, func(s *story) {
		s.trust(policyDigest(repositoryRules)).rules(repositoryRules, source("needs", "")).call(reading).decide().finds("rules-not-trusted")
		s.enter("run-2", "/home/ada/blog").rules(repositoryRules).call(reading).decide().finds("rules-not-trusted")
		s.call(wiping).decide().finds("verdict-unexplained")
	}},
	{"untrusted-permits-of-every-rank", ok, func(s *story) {
		s.policy(source("untrusted", permitAll+"@contain "+permitAll+`@review("high") `+permitAll)).call(building, deny).decide()
	}},
	{"untrusted-rules-only-forbid", ok, func(s *story) {
		s.rules(source("untrusted", permitNetwork+`
			permit (principal, action, resource) when { context.missing };
			@review("high") forbid (principal, action == Action::"read", resource);`))
		s.call(fetching).decide()
		s.call(reading, high).decide()
	}},
}}
