package vectors

import "slices"

var (
	badStatement = refused("bad-statement-signature", atLast)
	unauthorized = refused("unauthorized-statement", atLast)
	staleNews    = refused("stale-statement", atLast)
)

func ofGlobex() statement {
	return statement{merge(ofOne().body, object{"tenant": "globex"}), ofOne().signers}
}

// local is begun, by a ledger that can join any team.
func local(s *story) {
	*s = *newStory().start().commission(terms{members: object{"tenant": "local"}}).settle()
}

// signedWith gives the first registry other legs.
func signedWith(change func([]object) []object) func(*story) {
	return func(s *story) {
		signature := ofOne().signatures()[0]
		signature["envelope"] = change(signature["envelope"].([]object))
		s.state(ofOne()).amendIn("statement", object{"signatures": []object{signature}})
	}
}

var registryTable = table{"registry", begun, []row{
	{"each-follows-the-last", ok, statingAll(ofOne, ofTwo, ofThree, ofOneAgain)},
	{"left", ok, func(s *story) { s.state(ofOneAgain()).leave().call(reading).decide() }},
	{"older-one-after-leaving", ok, func(s *story) { s.state(ofOneAgain()).leave().leave().state(ofOne()) }},
	{"repeated", staleNews, statingAll(ofOne, ofOne)},
	{"rolled-back", staleNews, statingAll(ofTwo, ofOne)},
	{"a-new-root-did-not-sign", unauthorized, func(s *story) { s.state(ofTwo().by(finance, finance)) }},
	{"half-of-the-old-roots-signed", unauthorized, func(s *story) { s.state(ofTwo(), ofOneAgain().by(finance, finance)) }},
	{"mandate-before-any", unauthorized, statingAll(forAgents)},
	{"altered-after-signing", badStatement, func(s *story) { s.state(ofOne()).amendIn("statement", object{"body": ofGlobex().body}) }},
	{"a-leg-is-missing", badStatement, signedWith(func(legs []object) []object { return legs[:2] })},
	{"a-leg-of-another-statement", badStatement, signedWith(func(legs []object) []object {
		return append(legs[:2], finance().envelope("writ/statement", ofGlobex().body)[2])
	})},
	{"a-needless-signature-is-false", badStatement, func(s *story) {
		s.state(ofOne()).amendIn("statement", object{"signatures": slices.Concat(ofOne().signatures(), ofTwo().by(operations).signatures())})
	}},
	{"of-another-tenant", breachBothWays, func(s *story) { s.state(ofGlobex()).finds("other-tenant") }},
	{"local-ledger-changes-teams", ok, after(local, func(s *story) { s.state(ofGlobex()).leave().state(ofOne()) })},
	{"local-ledger-mixes-teams", breach, after(local, func(s *story) { s.enrol(object{"tenant": "globex"}).state(ofOne()).finds("other-tenant") })},
	{"of-another-tenant-as-context", ok, func(s *story) { s.state(ofGlobex()).only(s.run) }},
}}

func teamSource(layer, text string) object {
	return object{"layer": layer, "path": "team/" + layer, "text": text}
}

var (
	teamForbid = teamSource("team", `@review("high") forbid (principal, action == Action::"network", resource);`)
	teamPermit = teamSource("team", `permit (principal, action == Action::"write", resource);`)
	teamNeeds  = teamSource("team-needs", "hosts: [example.com] # which is no Cedar")
)

func policyOf(serial int, sources ...object) statement {
	return stating("policy", object{"serial": serial, "profile": "standard", "sources": sources}, finance)
}

func firstPolicy() statement  { return policyOf(0, teamForbid, teamNeeds) }
func secondPolicy() statement { return policyOf(1, teamPermit) }

var teamPolicyTable = table{"team-policy", after(begun, alone), []row{
	{"in-force", ok, func(s *story) {
		s.state(firstPolicy()).rules(teamForbid, source("user", ""), teamNeeds).call(fetching, high).decide()
		s.state(secondPolicy()).rules(teamPermit).call(editing, allow).decide()
		s.leave().rules().call(editing).decide()
	}},
	{"own-rules-only-tighten", ok, func(s *story) {
		own := source("repository", permitAll)
		s.state(firstPolicy()).trust(policyDigest(own)).rules(source("user", permitAll), own, teamForbid, teamNeeds).call(editing).decide()
		s.rules(teamForbid, teamNeeds, source("user", "forbid (principal, action, resource);")).call(reading, deny).decide()
	}},
	{"not-in-force", breachBothWays, func(s *story) {
		const finding = "team-policy-not-in-force"
		s.rules(teamForbid, teamNeeds).call(reading).decide().finds(finding)
		s.state(firstPolicy())
		for _, sources := range [][]object{nil, {teamForbid}, {teamNeeds, teamForbid}, {merge(teamForbid, object{"path": "x"}), teamNeeds}} {
			s.rules(sources...).call(reading).decide().finds(finding)
		}
		s.call(wiping).decide().finds("verdict-unexplained")
		s.rules(teamForbid, teamNeeds).state(secondPolicy()).call(reading).decide().finds(finding)
	}},
	{"repeated", staleNews, statingAll(firstPolicy, firstPolicy)},
	{"rolled-back", staleNews, statingAll(secondPolicy, firstPolicy)},
	{"not-by-the-first-root", unauthorized, statingAll(ofThree, firstPolicy)},
}}
