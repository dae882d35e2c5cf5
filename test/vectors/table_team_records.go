package vectors

import "slices"

// misstating needs no new signature, since shape is checked first.
func misstating(what string, original func() statement, changes object) func(*story) {
	return func(s *story) {
		body := merge(original().body, object{what: merge(original().body[what].(object), changes)})
		s.state(original()).amendIn("statement", object{"body": body})
	}
}

func misregistering(member string, elements ...object) func(*story) {
	return misstating("registry", ofOne, object{member: append([]object{}, elements...)})
}

func drawing(amount string) func(*story) { return deciding(object{"draw": drawOf("pay", amount)}) }

var teamRecordTable = table{"team-record", begun, []row{
	{"absent-members", ok, func(s *story) { s.add("settle").add("team") }},
	{"no-statement", malformedRecord, adding("statement", nil)},
	{"no-signatures", malformedRecord, func(s *story) { s.state(ofOne().by()).amendIn("statement", object{"signatures": array{}}) }},
	{"too-many-signatures", malformedRecord, func(s *story) { s.state(ofOne().by(slices.Repeat(ofOne().signers, 65)...)) }},
	{"two-things-stated", malformedRecord, func(s *story) {
		s.state(ofOne()).amendIn("statement", object{"body": merge(ofOne().body, forAgents().body)})
	}},
	{"registry-with-another-member", malformedRecord, misstating("registry", ofOne, object{"note": ""})},
	{"registry-without-a-member", malformedRecord, misstating("registry", ofOne, object{"mandates": absent})},
	{"registry-without-roots", malformedRecord, misstating("registry", ofOne, object{"roots": array{}, "constraints": array{}})},
	{"one-root-under-two-names", malformedRecord, func(s *story) { misregistering("roots", listed("finance", finance, 1), listed("twin", finance, 0))(s) }},
	{"constraint-of-no-root", malformedRecord, misregistering("constraints", constraint("a", "floor", "cash", "1", object{"root": "nobody"}))},
	{"constraint-on-no-resource", malformedRecord, misregistering("constraints", constraint("a", "floor", "gold", "1"))},
	{"constraint-of-another-type", malformedRecord, misregistering("constraints", constraint("a", "ceiling", "cash", "1"))},
	{"action-with-a-tool-and-a-command", malformedRecord, misregistering("actions", mapping("pay", "bank.pay", "pay"))},
	{"action-of-an-effects-kind", malformedRecord, misregistering("actions", merge(mapping("pay", "bank.pay"), object{"kind": "read"}))},
	{"mandate-too-deep", malformedRecord, misstating("mandate", forAgents, object{"depth": 9})},
	{"total-in-words", malformedRecord, misstating("mandate", forAgents, limits(limit("cash", "1", "all")))},
	{"two-limits-of-one-resource", malformedRecord, misstating("mandate", forAgents, limits(limit("cash", "1", ""), limit("cash", "2", "")))},
	{"policy-that-starts-with-needs", malformedRecord, misstating("policy", firstPolicy, object{"sources": array{teamNeeds}})},

	{"negative-amount", malformedRecord, drawing("-1")},
	{"amount-with-an-exponent", malformedRecord, drawing("1e3")},
	{"amount-with-a-line-feed", malformedRecord, drawing("1\n")},
	{"amount-too-fine", malformedRecord, drawing("0.0000000000000000001")},
	{"null-draw", malformedRecord, deciding(object{"draw": nil})},
	{"reserved-as-a-number", malformedRecord, deciding(object{"reserved": 1})},
	{"answers-mandate-as-a-number", malformedRecord, adding("answer", object{"by": "operator", "mandate": 1})},
	{"spent-as-a-string", malformedRecord, adding("settle", object{"spent": "true"})},
	{"eleven-mandates", malformedRecord, func(s *story) { atHub(s, object{"mandates": slices.Repeat([]string{hashOf("")}, 11)}) }},
	{"signature-that-is-not-bytes", malformedRecord, func(s *story) { atHub(s).story.amend(object{"signature": "A"}) }},
	{"conflict-without-its-sum", malformedRecord, func(s *story) {
		s.state(ofOne()).draw("pay", "61").clash("upheld", "0", "reserve").story.amend(object{"drawn": absent})
	}},
	{"join-without-a-signature", malformedRecord, func(s *story) { s.enrol().amend(object{"signature": absent}) }},
	{"join-with-a-short-key", malformedRecord, func(s *story) { s.enrol().amend(object{"key": encode(hubKey().public[1:])}) }},
	{"person-with-a-space", malformedRecord, func(s *story) { s.enrol().call(editing).poll().vote("Bea B") }},
}}
