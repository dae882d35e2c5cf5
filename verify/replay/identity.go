package replay

import (
	"github.com/writ/writ/verify/canonical"
	"github.com/writ/writ/verify/format"
)

// A Commission is as much of one as replay needs.
type Commission struct {
	id, code            format.Hash
	tenant              format.Name
	notBefore, notAfter format.Time
}

// codeLabel is for comparing code identities within this process.
const codeLabel format.Label = "writ/code"

// Summarize keeps what replay needs of a commission.
func Summarize(c *format.Signed) Commission {
	return Commission{c.ID, codeLabel.Digest(format.Encode(c.Code)), c.Tenant, c.NotBefore, c.NotAfter}
}

type identity struct {
	commissions []Commission
	inForce     int         // how many have been recorded
	code        format.Hash // of the last start
}

func (r *Replay) commission(c *Record) error {
	if r.inForce == len(r.commissions) {
		return format.Superseded
	}
	if !c.commission.Is(string(r.commissions[r.inForce].id)) {
		return format.UnrecordedCommission
	}
	r.inForce++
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
	current := &r.commissions[max(r.inForce-1, 0)]
	switch time := c.time.Spelling(); {
	case r.inForce == 0:
		if r.Uncommissioned++; c.tenant.Is("") {
			return nil
		}
	case r.code != current.code:
		return format.WrongCode
	case string(time) < string(current.notBefore) || string(time) >= string(current.notAfter):
		return format.OutsideValidity
	}
	if !c.tenant.Is(string(current.tenant)) {
		r.find(&r.Zeros.CrossTenantEscapes, "other-tenant")
	}
	return nil
}

func (r *Replay) run(c *Record) error {
	if _, stated := r.workspaces[printOf(c.run)]; stated {
		r.falseAuthorization("run-restated")
	} else {
		r.workspaces[printOf(c.run)] = printOf(c.workspace)
	}
	return nil
}

func (r *Replay) trust(c *Record) error {
	r.trusted[printOf(c.workspace)] = printOf(c.digest)
	return nil
}

func printOfHash(h format.Hash) fingerprint { return printOf(canonical.Value(format.Encode(h))) }
