package vectors

import "bytes"

var (
	badRoot    = refused("bad-root-signature", atCommission(1))
	incomplete = refused("incomplete-envelope", atCommission(1))
)

// envelopeTable has ledgers that record the defective commission's own id, so that nothing else is amiss.
var envelopeTable = table{"envelope", blank, []row{
	{"no-legs", incomplete, withLegs()},
	{"ml-dsa-missing", incomplete, withLegs(1, 2)},
	{"slh-dsa-missing", incomplete, withLegs(0, 2)},
	{"falcon-missing", incomplete, withLegs(0, 1)},
	{"one-leg-three-times", incomplete, withLegs(0, 0, 0)},
	{"fourth-leg", incomplete, withLegs(0, 1, 2, 2)},
	{"legs-swapped", incomplete, withLegs(0, 2, 1)},
	{"unknown-algorithm", incomplete, withEnvelope(func(legs []object) { legs[2] = merge(legs[2], object{"algorithm": "fn-dsa-512"}) })},
	{"signatures-swapped", badRoot, withEnvelope(func(legs []object) {
		legs[0], legs[1] = merge(legs[0], object{"signature": legs[1]["signature"]}), merge(legs[1], object{"signature": legs[0]["signature"]})
	})},
	{"ml-dsa-bad", badRoot, withSignature(0, flipBit)},
	{"slh-dsa-bad", badRoot, withSignature(1, flipBit)},
	{"falcon-bad", badRoot, withSignature(2, flipBit)},
	{"ml-dsa-too-long", badRoot, withSignature(0, addZero)},
	{"slh-dsa-too-long", badRoot, withSignature(1, addZero)},
	{"falcon-too-long", badRoot, withSignature(2, addZero)},
	{"falcon-unpadded", badRoot, withSignature(2, func(b []byte) []byte { return bytes.TrimRight(b, "\x00") })},
	{"falcon-padding-not-zero", badRoot, withSignature(2, func(b []byte) []byte { return append(b[:len(b)-1], 1) })},
	{"leg-from-another-commission", badRoot, withEnvelope(func(legs []object) {
		legs[1] = firstRoot().envelope("writ/commission", tell(otherTenant).inForce().body)[1]
	})},
	{"body-edited", badRoot, func(s *story) {
		begun(s)
		s.edit(atCommission(1), "passphrase", "offline")
	}},
}}

func under(t terms) func(*story) { return func(s *story) { s.start().commission(t).settle().work() } }

func withLegs(order ...int) func(*story) {
	return under(terms{legs: func(legs []object) (chosen []object) {
		for _, i := range order {
			chosen = append(chosen, legs[i])
		}
		return chosen
	}})
}

func withEnvelope(change func([]object)) func(*story) {
	return under(terms{legs: func(legs []object) []object {
		change(legs)
		return legs
	}})
}

func withSignature(leg int, change func([]byte) []byte) func(*story) {
	return withEnvelope(func(legs []object) {
		legs[leg] = merge(legs[leg], object{"signature": encode(change(decode(legs[leg]["signature"].(string))))})
	})
}

func flipBit(b []byte) []byte {
	b[20] ^= 1
	return b
}

func addZero(b []byte) []byte { return append(b, 0) }

// rootTable is about a ledger's first commission.
var rootTable = table{"root", blank, []row{
	{"only-in-the-package", refused("unknown-root", atCommission(1)), func(s *story) { under(terms{root: otherRoot()})(s) }},
	{"second-in-the-anchor", ok, func(s *story) {
		under(terms{root: otherRoot()})(s)
		s.anchor = anchorOf(bothRoots())
	}},
	{"one-key-differs-from-the-anchor", refused("unknown-root", atCommission(1)), func(s *story) {
		worked(s)
		s.anchor = replace(s.anchor, firstRoot().public["falcon-512"].(string), otherRoot().public["falcon-512"].(string))
	}},
	{"signed-by-another-root-of-the-anchor", badRoot, func(s *story) {
		under(terms{root: otherRoot(), members: object{"root": firstRoot().public}})(s)
		s.anchor = anchorOf(bothRoots())
	}},
	{"another-product", refused("wrong-product", atCommission(1)), under(terms{members: object{"product": object{"name": "Writ", "version": "1.0.0"}}})},
	{"first-with-serial-2", refused("broken-chain", atCommission(1)), under(terms{members: object{"serial": 2}})},
	{"first-with-a-previous", refused("broken-chain", atCommission(1)), under(terms{members: object{"previous": hashOf("previous")}})},
	{"unusual-commission", ok, unusual},
	{"custody-required-and-absent", refused("wrong-custody", atCommission(1)), func(s *story) {
		unusual(s)
		s.require("--custody", "file,passphrase,offline")
	}},
	{"no-records", refused("unrecorded-commission", atClaim), func(s *story) { s.issue(unusualTerms) }},
	{"commission-never-recorded", refused("unrecorded-commission", atClaim), func(s *story) { s.start().issue(terms{}).settle() }},
	{"another-commission-recorded", refused("unrecorded-commission", atLast), func(s *story) {
		s.start().issue(terms{}).add("commission", object{"commission": hashOf("another")})
	}},
	{"started-before-its-commission", refused("second-instance", atLast), func(s *story) { s.start().issue(terms{}).start() }},
	{"commissioned-without-a-restart", ok, func(s *story) { s.start().issue(terms{}).install().settle().work() }},
	{"never-started", refused("wrong-code", atLast), func(s *story) { s.issue(unusualTerms).install().stop() }},
	{"records-before-the-commission", ok, func(s *story) {
		s.start().issue(terms{}).settle().stop(object{"tenant": ""}).stop(object{"tenant": "acme"}).install().start().work()
		s.uncommissioned = 4
	}},
	{"another-tenant-before-the-commission", breach, func(s *story) {
		s.start().issue(terms{}).stop(object{"tenant": "globex"}).finds("other-tenant")
		s.install()
		s.uncommissioned = 1
	}},
}}

// unusualTerms take every liberty that a commission's shape allows.
var unusualTerms = terms{members: object{
	"custody": absent, "code": programs(8), "tenant": "(none)", "product": object{"name": "writ", "version": "v1.2.3-rc.1+build_7"},
	"lost": object{"ledger": "ledger-0", "root": hashOf("lost"), "size": 40},
}}

func unusual(s *story) { s.commission(unusualTerms).settle().work() }
