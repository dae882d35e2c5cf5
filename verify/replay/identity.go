package replay

import (
	"github.com/writ/writ/verify/format"
)

// A Commission is as much of one as replay needs.
type Commission struct {
	id, code, root      format.Hash
	lost                bool
	tenant, ledger      format.Name
	notBefore, notAfter format.Time
}

// codeLabel is for comparing code identities within this process.
const codeLabel format.Label = "writ/code"

// Summarize keeps what replay needs of a commission.
func Summarize(c *format.Signed) Commission {
	return Commission{c.ID, codeLabel.Digest(format.Encode(c.Code)), c.Root.ID(), c.Lost != nil, c.Tenant, c.Ledger, c.NotBefore, c.NotAfter}
}

type identity struct {
	commissions []Commission
	inForce     int         // how many have been recorded
	code        format.Hash // of the last start
	losses      uint32
}

func (r *Replay) commission(c *Record) error {
	if r.inForce == len(r.commissions) {
		return format.Superseded
	}
	if !c.commission.Is(string(r.commissions[r.inForce].id)) {
		return format.UnrecordedCommission
	}
	if r.inForce++; r.commissions[r.inForce-1].lost {
		r.losses++
	}
	return nil
}

func (r *Replay) start(c *Record) error {
	var expected format.Hash
	if r.inForce > 0 {
		expected = r.commissions[r.inForce-1].id
	}
	if !c.commission.Is(string(expected)) {
		return format.SecondInstance
	}
	r.code = codeLabel.Digest(c.code)
	r.abandonRunning()
	return nil
}

// admit checks that whoever wrote a record was commissioned to.
func (r *Replay) admit(c *Record) error {
	current, last := &r.commissions[max(r.inForce-1, 0)], &r.commissions[len(r.commissions)-1]
	switch time := c.time.Spelling(); {
	case r.inForce == 0:
		if r.Uncommissioned++; c.tenant.Is("") {
			return nil
		}
	case r.code != current.code:
		return format.WrongCode
	case string(time) < string(current.notBefore) || string(time) >= string(current.notAfter):
		return format.OutsideValidity
	case current.code != last.code || current.root != last.root:
		r.Older++
	}
	if !c.tenant.Is(string(current.tenant)) {
		r.find(&r.Zeros.CrossTenantEscapes, "other-tenant")
	}
	return nil
}

// A run is one word, as there may be half a million: its workspace's fingerprint, with the bits of watchMask replaced.
// They are one more than the losses at its beginning, or zero if Writ joined it later.
type run uint64

// watchMask has room for a loss in every commission.
const watchMask = 1<<14 - 1

func (r run) isIn(workspace fingerprint) bool { return r&^watchMask == run(workspace)&^watchMask }

func (r *Replay) run(c *Record) error {
	begun := run(printOf(c.workspace)) &^ watchMask
	if !c.joined.IsTrue() {
		begun |= run(r.losses + 1)
	}
	if _, stated := r.runs.get(printOf(c.run)); stated {
		r.falseAuthorization("run-restated")
	} else {
		r.runs.put(printOf(c.run), begun)
	}
	return nil
}

func (r *Replay) watches(c *Record) bool {
	begun, _ := r.runs.get(printOf(c.run))
	return begun&watchMask == run(r.losses+1)
}

func (r *Replay) trust(c *Record) error {
	r.trusted.put(printOf(c.workspace), printOf(c.digest))
	return nil
}

func (r *Replay) trusts(workspace fingerprint, p *policy) bool {
	digest, _ := r.trusted.get(workspace)
	return digest == p.toTrust
}
