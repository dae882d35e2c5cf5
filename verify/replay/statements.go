package replay

import (
	"slices"

	"github.com/writ/writ/verify/format"
)

// signers are the ids of the roots that signed a statement.
type signers []format.Hash

func (s signers) has(id format.Hash) bool { return slices.Contains(s, id) }

func (s signers) among(roots []format.ListedRoot) (n int) {
	for _, root := range roots {
		if s.has(root.ID) {
			n++
		}
	}
	return n
}

func (r *Replay) statement(*Record) error {
	by, ok := r.decoded.statement.Signers()
	if !ok {
		return format.BadStatementSignature
	}
	return r.enact(&r.decoded.statement.Body, by)
}

func (r *Replay) enact(body *format.Body, by signers) error {
	r.meet(body.Tenant)
	switch t := &r.team; {
	case body.Registry != nil:
		r.HadRegistry = true
		return t.register(body, by)
	case t.registry == nil:
		return format.UnauthorizedStatement
	case body.Policy != nil:
		return t.setPolicy(body.Policy, by)
	case body.Mandate != nil:
		return t.issue(body, by)
	case body.Revocation != nil:
		return t.revoke(body.Revocation.Mandate, by)
	default:
		return t.resolve(body.Resolution, by)
	}
}

func (t *team) register(body *format.Body, by signers) error {
	switch next, last := body.Registry, t.registry; {
	case last != nil && next.Serial <= last.Serial:
		return format.StaleStatement
	case by.among(next.Roots) < len(next.Roots), last != nil && 2*by.among(last.Roots) <= len(last.Roots):
		return format.UnauthorizedStatement
	}
	t.registry, t.conflicts = newRegistry(body), nil
	return nil
}

func (t *team) setPolicy(p *format.TeamPolicy, by signers) error {
	switch {
	case t.rules != "" && p.Serial <= t.rulesSerial:
		return format.StaleStatement
	case !by.has(t.registry.Roots[0].ID):
		return format.UnauthorizedStatement
	}
	t.rules, t.rulesSerial = format.PolicyDigestLabel.Digest(format.Encode(p.Sources)), p.Serial
	return nil
}
