package replay

import (
	"cmp"

	"github.com/writ/writ/verify/format"
)

// A team is all that a leaving forgets. Its zero value is a ledger on its own.
type team struct {
	tenant   format.Name
	hub      *Hub
	registry *registry

	rules       format.Hash // the digest of the team policy's sources, or "" with none
	rulesSerial uint64

	mandates     map[fingerprint]*mandate
	mandateBytes int

	tallies   tallies
	held      map[fingerprint]*reservation
	conflicts []*conflict // oldest first
}

func (t *team) usesMandates() bool { return t.registry != nil && t.registry.Mandates }

// A Hub is one that a ledger joined, with its word on that.
type Hub struct {
	Key format.InstanceKey
	format.Enrolment
}

// Signed reports whether there is a hub, and the signature is its over body under the label.
func (h *Hub) Signed(label format.Label, body any, signature []byte) bool {
	return h != nil && h.Key.Signed(label, body, signature)
}

// Registry returns the id of the registry in force, or "".
func (r *Replay) Registry() format.Hash {
	if r.team.registry == nil {
		return ""
	}
	return r.team.registry.id
}

func (r *Replay) meet(tenant format.Name) {
	// The commission is empty where a live ledger has none yet.
	if ours := r.commissions[0].tenant; r.team.tenant == "" && ours != format.LocalTenant {
		r.team.tenant = ours
	}
	if r.team.tenant = cmp.Or(r.team.tenant, tenant); r.team.tenant != tenant {
		r.find(&r.Zeros.CrossTenantEscapes, "other-tenant")
	}
}

func (r *Replay) join(*Record) error {
	hub := r.decoded.hub
	switch ledger := r.commissions[0].ledger; {
	case r.team.hub != nil || r.team.registry != nil:
		return format.UnauthorizedStatement
	case !hub.Signed(format.EnrolmentLabel, hub.Enrolment, r.decoded.signature), ledger != "" && hub.Ledger != ledger:
		return format.BadHubSignature
	}
	r.meet(hub.Tenant)
	r.team.hub, r.Joined = hub, hub
	return nil
}

func (r *Replay) leave(*Record) error {
	r.team = team{}
	r.Leavings++ // which voids every ballot
	return nil
}
