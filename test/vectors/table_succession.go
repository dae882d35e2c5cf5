package vectors

var (
	brokenChain = refused("broken-chain", atCommission(2))
	revoked     = refused("revoked", atCheckpoint)
)

// upgradeTerms are for new code under a new key.
func upgradeTerms(changes ...object) terms {
	return terms{key: secondKey(), members: merge(object{
		"code": secondCode, "custody": "offline", "product": object{"name": "writ", "version": "1.1.0"},
		"revokes": array{revocation(firstKey().id())},
	}, changes...)}
}

// workedRecords are those of worked that are neither a start nor a commission.
const workedRecords = 15

func upgrade(s *story) { s.commission(upgradeTerms()).work().older = workedRecords }

// admitLoss changes neither the code nor the root.
func admitLoss(s *story) {
	s.commission(terms{key: secondKey(), members: object{"lost": object{"ledger": "ledger-1", "root": hashOf("lost"), "size": 40}}})
}

func upgradeWith(changes object) func(*story) {
	return func(s *story) { s.commission(upgradeTerms(changes)) }
}

// rotate moves the ledger to another root, which says that the first is revoked.
func rotate(s *story) {
	s.commission(terms{root: otherRoot(), key: secondKey(), members: object{
		"custody": "offline", "revokes": array{revocation(firstRoot().id()), revocation(otherRoot().id())},
	}}).work()
	s.anchor, s.older = anchorOf(bothRoots()), workedRecords
}

func (s *story) revoke(revocations ...object) { s.anchor = anchorOf(bothRoots(), revocations...) }

func (s *story) sealedID() string { return checkpointID(s.seal().signed) }

// successionTable is what follows a ledger's first commission.
var successionTable = table{"succession", worked, []row{
	{"restart", ok, func(s *story) { s.start().work() }},
	{"upgrade", ok, upgrade},
	{"upgrade-undone", ok, func(s *story) {
		upgrade(s)
		s.commission(terms{}).stop().older = 13 // the upgrade's work
	}},
	{"run-watched-across-an-upgrade", breach, func(s *story) { upgrade(s); s.call(reading).result().finds("result-without-decision") }},
	{"loss-ends-the-watch", ok, func(s *story) { admitLoss(s); s.call(reading).result(); s.undecided = 1 }},
	{"run-watched-after-a-loss", breach, func(s *story) {
		admitLoss(s)
		s.enter("run-2", s.workspace).call(reading).result().finds("result-without-decision")
	}},
	{"every-count-that-is-not-shown", ok, func(s *story) {
		upgrade(s)
		s.join().call(reading).result()
		s.call(building).decide().result().again().decide().execute()
		s.task().ready().complete(object{"time": notBefore})
		s.undecided, s.unseen, s.unfinished, s.clockSteps = 1, 1, 1, 1
	}},
	{"rotation-whose-revocations-bind-nobody", ok, rotate},
	{"rotation-to-an-unknown-root", refused("unknown-root", atCommission(2)), func(s *story) { rotate(s); s.anchor = usualAnchor() }},
	{"rotation-from-a-forgotten-root", refused("unknown-root", atCommission(1)), func(s *story) { rotate(s); s.anchor = anchorOf(bothRoots()[1:]) }},
	{"serial-skipped", brokenChain, upgradeWith(object{"serial": 3})},
	{"another-previous", brokenChain, upgradeWith(object{"previous": hashOf("previous")})},
	{"tenant-changed", brokenChain, upgradeWith(object{"tenant": "globex"})},
	{"ledger-changed", brokenChain, upgradeWith(object{"ledger": "ledger-2"})},
	{"head-no-greater", brokenChain, func(s *story) { upgradeWith(object{"head": s.inForce().body["head"]})(s) }},
	{"commission-repeated", brokenChain, func(s *story) { s.put(atCommission(1), s.inForce().line, s.inForce().line) }},
	{"first-commission-dropped", refused("broken-chain", atCommission(1)), func(s *story) { upgrade(s); s.put(atCommission(1)) }},
	{"last-commission-dropped", refused("wrong-commission", atCheckpoint), func(s *story) { upgrade(s); s.put(atCommission(2)) }},
	{"old-key-signs-for-the-new-commission", refused("bad-checkpoint-signature", atCheckpoint), func(s *story) {
		upgrade(s)
		s.put(atCheckpoint, checkpointLine(firstKey(), s.seal().signed))
	}},
	{"old-commission-signs-on", refused("superseded", atRecord(18)), func(s *story) { upgrade(s); s.chain = s.chain[:1] }},
	{"old-instance-starts-again", refused("second-instance", atLast), func(s *story) {
		upgrade(s)
		s.start(object{"commission": s.chain[0].id, "code": firstCode})
	}},
	{"uncommissioned-instance-starts", refused("second-instance", atLast), func(s *story) { s.start(object{"commission": ""}) }},
	{"upgrade-never-recorded", refused("unrecorded-commission", atClaim), func(s *story) { s.issue(upgradeTerms()).stop() }},
	{"old-code-works-on", refused("wrong-code", atLast), func(s *story) { s.issue(upgradeTerms()).install().stop() }},
	{"changed-code-works", refused("wrong-code", atLast), func(s *story) { s.start(object{"code": secondCode}).stop() }},
	{"changed-hook-works", refused("wrong-code", atLast), func(s *story) {
		s.start(object{"code": merge(firstCode, object{"writ-hook": secondCode["writ-hook"]})}).stop()
	}},
	{"extra-program-works", refused("wrong-code", atLast), func(s *story) {
		s.start(object{"code": merge(firstCode, object{"extra": array{}})}).stop()
	}},
	{"changed-code-starts-and-does-nothing", ok, func(s *story) { s.start(object{"code": object{"writ": 7}}).start().work() }},
	{"history-rewritten-before-an-upgrade", refused("history-rewritten", atCommission(2)), func(s *story) {
		upgrade(s)
		s.entries[6].record["status"] = "failed"
	}},
	{"ledger-shorter-than-its-commission", refused("history-rewritten", atCommission(2)), func(s *story) {
		s.issue(upgradeTerms())
		s.entries = s.entries[:10]
	}},

	{"key-revoked", revoked, func(s *story) { s.revoke(revocation(firstKey().id())) }},
	{"root-revoked", revoked, func(s *story) { s.revoke(revocation(firstRoot().id(), hashOf("another checkpoint"))) }},
	{"revoked-and-spared", ok, func(s *story) {
		s.revoke(revocation(firstKey().id(), hashOf("another checkpoint"), s.sealedID()), revocation(firstRoot().id(), s.sealedID()))
	}},
	{"spared-by-one-revocation-of-two", revoked, func(s *story) {
		s.revoke(revocation(firstKey().id(), s.sealedID()), revocation(firstKey().id()))
	}},
	{"backdated-after-revocation", revoked, func(s *story) {
		s.revoke(revocation(firstKey().id(), checkpointID(s.checkpointBody())))
		s.checkpoint = object{"time": "2027-01-04T09:59:00.000000Z"}
	}},
	{"old-key-and-root-revoked", ok, func(s *story) { rotate(s); s.revoke(revocation(firstKey().id()), revocation(firstRoot().id())) }},

	{"custody-of-an-earlier-commission", refused("wrong-custody", atCommission(1)), func(s *story) { upgrade(s); s.require("--custody", "offline") }},
	{"custody-of-the-last-commission", refused("wrong-custody", atCommission(2)), func(s *story) { upgrade(s); s.require("--custody", "passphrase") }},
	{"custody-of-an-earlier-root", ok, func(s *story) { rotate(s); s.require("--custody", "offline") }},
	{"code-of-an-earlier-commission", refused("wrong-code", atCommission(2)), func(s *story) {
		upgrade(s)
		s.require("--code", firstCode["writ"].(string))
	}},
}}
