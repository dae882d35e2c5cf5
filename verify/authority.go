package verify

import (
	"slices"
	"strings"
	"time"

	"github.com/writ/writ/verify/canonical"
	"github.com/writ/writ/verify/format"
	"github.com/writ/writ/verify/replay"
)

const (
	checkpointLine = 2
	clockSkew      = 5 * time.Minute
)

// commissions keeps little of each but the last, as there may be thousands.
type commissions struct {
	last       *format.Signed
	all        []commission
	replayed   []replay.Commission
	losses     uint64
	earlierKey format.InstanceKey // that of the earlier checkpoint's commission
}

type commission struct {
	line    uint64
	root    format.Hash
	custody format.Custody
	head    format.Head
}

func (v *verifier) readCommissions() error {
	for {
		line, err := v.lines.next()
		if err != nil {
			return err
		}
		if !line.First().Is(format.CommissionTag) {
			return v.readScope(line)
		}
		if err := v.addCommission(line); err != nil {
			return err
		}
	}
}

func (v *verifier) addCommission(line canonical.Value) error {
	c := &v.commissions
	if len(c.all) == format.MaxCommissions {
		return format.TooLarge
	}
	signed, err := format.ParseCommission(line)
	if err != nil {
		return format.MalformedLine
	}
	root, listed := v.Anchor.Root(signed.Root.ID())
	if !listed {
		return format.UnknownRoot
	}
	switch err := root.Check(format.CommissionLabel, signed.Commission, signed.Envelope); {
	case err != nil:
		return err
	case !signed.Follows(c.last):
		return format.BrokenChain
	case signed.Product.Name != format.ProductName:
		return format.WrongProduct
	}
	c.last, c.replayed = &signed, append(c.replayed, replay.Summarize(&signed))
	c.all = append(c.all, commission{v.lines.number, root.ID(), signed.Custody, signed.Head})
	if signed.Lost != nil {
		c.losses++
	}
	if v.Earlier != nil && v.Earlier.Commission == signed.ID {
		c.earlierKey = signed.Key
	}
	return nil
}

func (v *verifier) readScope(line canonical.Value) error {
	if format.DecodeLine(line, format.ScopeTag, &v.scope) != nil || v.commissions.last == nil || v.scope != format.WholeLedger && !v.partial() {
		return format.MalformedLine
	}
	v.selection = format.Selection.Start()
	v.selects(line)
	return nil
}

func (v *verifier) partial() bool {
	return v.scopeIs(format.RunPrefix) || v.scopeIs(format.OutcomePrefix)
}

func (v *verifier) scopeIs(prefix string) bool { return strings.HasPrefix(v.scope, prefix) }

func (v *verifier) selects(line []byte) {
	_, _ = v.selection.Write(line)
	_, _ = v.selection.Write([]byte("\n"))
}

func (v *verifier) checkCheckpoint() error {
	var refusal error
	switch c, last := v.checkpoint, v.commissions.last; {
	case c.Commission != last.ID || c.Ledger != last.Ledger:
		refusal = format.WrongCommission
	case !c.SignedBy(last.Key):
		refusal = format.BadCheckpointSignature
	case v.Anchor.Refuses(c.ID(), last.Key.ID(), last.Root.ID()):
		refusal = format.Revoked
	case !last.Covers(c.Time):
		refusal = format.OutsideValidity
	case c.Time > format.TimeOf(v.At.Add(clockSkew)):
		refusal = format.FromTheFuture
	case v.MaxAge > 0 && c.Time < format.TimeOf(v.At.Add(-v.MaxAge)):
		refusal = format.Stale
	}
	return atLine(checkpointLine, refusal)
}

func (v *verifier) checkRequirements() error {
	all := v.commissions.all
	last, signed := all[len(all)-1], v.commissions.last
	// A root that once lay in a plain file is no safer for being moved.
	lapse := slices.IndexFunc(all, func(c commission) bool { return c.root == last.root && !slices.Contains(v.Custody, c.custody) })
	switch {
	case v.Tenant != "" && v.Tenant != signed.Tenant:
		return atLine(last.line, format.WrongTenant)
	case v.Custody != nil && lapse >= 0:
		return atLine(all[lapse].line, format.WrongCustody)
	case v.Code != "" && v.Code != signed.Code[format.ProductName]:
		return atLine(last.line, format.WrongCode)
	case v.Scope != "" && v.Scope != v.scope:
		return format.WrongScope
	}
	return nil
}
