package vectors

import "strings"

func malformedAt(at place) ending { return refused("malformed-line", at) }

// shapeTable is lines that are out of place or out of shape.
var shapeTable = table{"shape", worked, []row{
	{"no-checkpoint", malformedAt(atCheckpoint), func(s *story) { s.put(atCheckpoint) }},
	{"checkpoint-with-another-member", malformedAt(atCheckpoint), signing(object{"note": ""})},
	{"checkpoint-without-a-time", malformedAt(atCheckpoint), signing(object{"time": absent})},
	{"checkpoint-time-in-seconds", malformedAt(atCheckpoint), signing(object{"time": "2027-01-04T10:00:00Z"})},
	{"checkpoint-time-with-a-line-feed", malformedAt(atCheckpoint), signing(object{"time": signedAt + "\n"})},
	{"checkpoint-of-negative-size", malformedAt(atCheckpoint), signing(object{"size": -1})},
	{"checkpoint-with-upper-case-hash", malformedAt(atCheckpoint), signing(object{"root": strings.Repeat("AB", 48)})},
	{"checkpoint-with-a-long-name", malformedAt(atCheckpoint), signing(object{"ledger": strings.Repeat("a", 129)})},
	{"checkpoint-with-another-element", malformedAt(atCheckpoint), edited(atCheckpoint, "]\n", ",0]\n")},
	{"signature-without-padding", malformedAt(atCheckpoint), edited(atCheckpoint, `=="]`, `"]`)},
	{"signature-with-a-line-feed", malformedAt(atCheckpoint), edited(atCheckpoint, `=="]`, `==\n"]`)},
	{"signature-with-stray-bits", malformedAt(atCheckpoint), func(s *story) {
		text := []byte(s.read(atCheckpoint))
		text[len(text)-len("A==\"]\n")]++
		s.put(atCheckpoint, string(text))
	}},
	{"no-commission", malformedAt(atCommission(1)), func(s *story) { s.put(atCommission(1)) }},
	{"unknown-custody", malformedAt(atCommission(1)), misshapen(object{"custody": "vault"})},
	{"empty-custody", malformedAt(atCommission(1)), misshapen(object{"custody": ""})},
	{"null-loss", malformedAt(atCommission(1)), misshapen(object{"lost": nil})},
	{"code-without-writ", malformedAt(atCommission(1)), misshapen(object{"code": merge(firstCode, object{"writ": absent})})},
	{"code-of-nine-programs", malformedAt(atCommission(1)), misshapen(object{"code": programs(9)})},
	{"short-instance-key", malformedAt(atCommission(1)), misshapen(object{"key": encode(make([]byte, 2591))})},
	{"revocation-without-spared", malformedAt(atCommission(1)), misshapen(object{"revokes": array{object{"key": hashOf("key")}}})},
	{"leg-with-another-member", malformedAt(atCommission(1)), edited(atCommission(1), `"}]]`, `","x":1}]]`)},
	{"no-scope", malformedAt(atScope), func(s *story) { s.put(atScope) }},
	{"unknown-scope", malformedAt(atScope), func(s *story) { s.scope = "tenant:acme" }},
	{"unknown-tag", malformedAt(atRecord(6)), edited(atRecord(6), "{", `["note",""]`+"\n{")},
	{"null-for-a-record", malformedAt(atRecord(6)), func(s *story) { s.put(atRecord(6), "null\n") }},
	{"claim-with-four-zeros", malformedAt(atClaim), func(s *story) {
		s.claim = object{"zeros": merge(zerosOf(nil), object{"unexplained_outcomes": absent})}
	}},
}}

// signing is the story of an instance that signs a changed checkpoint.
func signing(changes object) func(*story) { return func(s *story) { s.checkpoint = changes } }

// misshapen changes the commission's body under its old envelope.
func misshapen(changes object) func(*story) {
	return func(s *story) {
		body := s.inForce().body
		s.edit(atCommission(1), canonical(body), canonical(merge(body, changes)))
	}
}

func programs(n int) object {
	code := object{"writ": firstCode["writ"]}
	for _, name := range []string{"writ-hook", "writ_box", "writ2", "a", "zsh", "constructor", "b", "c"}[:n-1] {
		code[name] = hashOf(name)
	}
	return code
}

var treeMismatch = refused("tree-mismatch", atCheckpoint)

// tamperTable is changes to the records, the checkpoint and the claim.
var tamperTable = table{"tamper", worked, []row{
	{"record-edited", treeMismatch, edited(atRecord(6), `"status":"ok"`, `"status":"failed"`)},
	{"record-edited-so-that-replay-refuses", treeMismatch, edited(atRecord(6), `"result"`, `"rumour"`)},
	{"record-dropped", refused("wrong-index", atRecord(12)), func(s *story) { s.put(atRecord(12)) }},
	{"record-repeated", refused("wrong-index", atRecord(16)), func(s *story) { s.put(atRecord(15), s.read(atRecord(15)), s.read(atRecord(15))) }},
	{"records-reordered", refused("wrong-index", atRecord(7)), func(s *story) {
		first, second := s.read(atRecord(7)), s.read(atRecord(8))
		s.put(atRecord(7), second)
		s.put(atRecord(8), first)
	}},
	{"records-reordered-and-renumbered", treeMismatch, func(s *story) {
		first, second := s.read(atRecord(7)), s.read(atRecord(8))
		s.put(atRecord(7), replace(second, `"index":8`, `"index":7`))
		s.put(atRecord(8), replace(first, `"index":7`, `"index":8`))
	}},
	// The line read last is the claim, which has moved up into the record's place.
	{"last-record-dropped", refused("missing-records", atLast), func(s *story) { s.put(atLast) }},
	{"record-added", refused("wrong-index", atClaim), func(s *story) {
		s.put(atLast, s.read(atLast), replace(s.read(atLast), `"index":17`, `"index":18`))
	}},
	{"record-without-an-index", refused("wrong-index", atLast), func(s *story) { s.stop().last().record["index"] = "18" }},
	{"record-swapped-for-a-gap", refused("bad-gap", atRecord(6)), func(s *story) { s.shown[6] = false }},
	{"record-from-another-tenant", treeMismatch, func(s *story) { s.put(atRecord(12), tell(otherTenant).read(atRecord(12))) }},
	{"commission-from-another-tenant", refused("wrong-commission", atCheckpoint), func(s *story) {
		s.put(atCommission(1), tell(otherTenant).read(atCommission(1)))
	}},
	{"history-rewritten-and-signed", refused("history-rewritten", atCommission(1)), func(s *story) { s.entries[0].record["note"] = "added later" }},

	{"checkpoint-edited", refused("bad-checkpoint-signature", atCheckpoint), edited(atCheckpoint, `"size":18`, `"size":17`)},
	{"checkpoint-by-another-key", refused("bad-checkpoint-signature", atCheckpoint), func(s *story) {
		s.put(atCheckpoint, checkpointLine(strangeKey(), s.seal().signed))
	}},
	{"checkpoint-under-another-label", refused("bad-checkpoint-signature", atCheckpoint), func(s *story) {
		body := s.seal().signed
		s.put(atCheckpoint, line("checkpoint", body, firstKey().sign("writ/claim", body)))
	}},
	{"checkpoint-with-empty-signature", refused("bad-checkpoint-signature", atCheckpoint), func(s *story) {
		s.put(atCheckpoint, line("checkpoint", s.seal().signed, ""))
	}},
	{"checkpoint-for-another-ledger", refused("wrong-commission", atCheckpoint), signing(object{"ledger": "ledger-2"})},

	{"claim-edited", refused("bad-claim-signature", atClaim), edited(atClaim, `"records":18`, `"records":17`)},
	{"claim-by-another-key", refused("bad-claim-signature", atClaim), func(s *story) { s.put(atClaim, claimLine(strangeKey(), s.seal().claimed)) }},
	{"claim-from-an-earlier-package", refused("foreign-claim", atClaim), func(s *story) { s.put(atClaim, tell(begun).read(atClaim)) }},
	{"claim-about-another-selection", refused("foreign-claim", atClaim), func(s *story) { s.claim = object{"selection": hashOf("selection")} }},
	{"claim-of-more-records", falseClaim, func(s *story) { s.claim = object{"records": 19} }},
	{"claim-of-a-breach-that-never-was", falseClaim, func(s *story) {
		s.claim = object{"zeros": zerosOf([]Finding{{Finding: "other-tenant"}})}
	}},
	{"claim-under-the-wrong-zero", falseClaim, func(s *story) {
		s.call(wiping).decide().execute().finds("execution-without-permit")
		s.claim = object{"zeros": zerosOf([]Finding{{Finding: "verdict-unexplained"}})}
	}},
}}

// otherTenant is the same day's work in another tenant's ledger, under the same root.
func otherTenant(s *story) {
	s.start().commission(terms{key: strangeKey(), members: object{"tenant": "globex", "ledger": "ledger-2"}}).settle().work()
}
