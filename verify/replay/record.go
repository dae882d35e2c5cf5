package replay

import "github.com/writ/writ/verify/canonical"

// A Record is the members of a line that replay may read. They point into the line.
type Record struct {
	Index canonical.Value

	time, kind, run, tenant                  canonical.Value
	commission, code                         canonical.Value
	workspace, joined, digest, sources       canonical.Value
	call, parent, agent, tool, policy        canonical.Value
	actionHash, request, verdict, risk       canonical.Value
	route, shell, boxed, effects, reasons    canonical.Value
	answer, by, expires                      canonical.Value
	outcome, plan, terms, basis, tree, round canonical.Value
	name, passed, packet, questions          canonical.Value
	clear, untouched, commit                 canonical.Value
	draw, mandate, reserved                  canonical.Value

	line canonical.Value // for the members of rare records
}

// Read takes a canonical object apart.
func (r *Record) Read(line canonical.Value) {
	*r = Record{line: line}
	for name, value := range line.Members() {
		if member := r.member(name); member != nil {
			*member = value
		}
	}
}

// member is a switch, which is several times as quick as a map.
func (r *Record) member(name []byte) *canonical.Value {
	switch string(name) {
	case "action_hash":
		return &r.actionHash
	case "agent":
		return &r.agent
	case "answer":
		return &r.answer
	case "basis":
		return &r.basis
	case "boxed":
		return &r.boxed
	case "by":
		return &r.by
	case "call":
		return &r.call
	case "clear":
		return &r.clear
	case "code":
		return &r.code
	case "commission":
		return &r.commission
	case "commit":
		return &r.commit
	case "digest":
		return &r.digest
	case "draw":
		return &r.draw
	case "effects":
		return &r.effects
	case "expires":
		return &r.expires
	case "index":
		return &r.Index
	case "joined":
		return &r.joined
	case "mandate":
		return &r.mandate
	case "name":
		return &r.name
	case "outcome":
		return &r.outcome
	case "packet":
		return &r.packet
	case "parent":
		return &r.parent
	case "passed":
		return &r.passed
	case "plan":
		return &r.plan
	case "policy":
		return &r.policy
	case "questions":
		return &r.questions
	case "reasons":
		return &r.reasons
	case "request":
		return &r.request
	case "reserved":
		return &r.reserved
	case "risk":
		return &r.risk
	case "round":
		return &r.round
	case "route":
		return &r.route
	case "run":
		return &r.run
	case "shell":
		return &r.shell
	case "sources":
		return &r.sources
	case "tenant":
		return &r.tenant
	case "terms":
		return &r.terms
	case "time":
		return &r.time
	case "tool":
		return &r.tool
	case "tree":
		return &r.tree
	case "type":
		return &r.kind
	case "untouched":
		return &r.untouched
	case "verdict":
		return &r.verdict
	case "workspace":
		return &r.workspace
	}
	return nil
}
