package authority

import (
	"fmt"
	"maps"

	"github.com/writ/writ/verify/format"
)

// A Hold is why an instance may not write its ledger, and so decides nothing, until the operator acts.
type Hold struct {
	Kind HoldKind `json:"kind"`
	Why  string   `json:"why"`
	Fix  string   `json:"fix"`
}

// A HoldKind is a class of cause.
type HoldKind string

// The kinds of hold.
const (
	LostRecords HoldKind = "lost-records"
	NoKey       HoldKind = "no-key"
	ChangedCode HoldKind = "changed-code"
	NotValid    HoldKind = "not-valid"
	Damaged     HoldKind = "damaged"
)

func (h *Hold) Error() string { return h.Why + "; " + h.Fix }

func holdForLoss(size uint64, last format.Checkpoint) *Hold {
	why := fmt.Sprintf("the ledger has %d records, and its last checkpoint, of %.19s UTC, signed %d", size, last.Time, last.Size)
	if size >= last.Size {
		why = fmt.Sprintf("the ledger is not the one that its last checkpoint, of %.19s UTC, signed", last.Time)
	}
	return &Hold{LostRecords, why, afterLoss}
}

const afterLoss = "the operator can run `writ stop` and put the newer ledger.db back, or admit the loss with `writ authority recover`"

// AfterDamage is the way on from a ledger that is damaged.
const AfterDamage = "the operator can run `writ salvage`, which keeps what is left of it and says how to go on"

func holdForKey(why string) *Hold {
	return &Hold{NoKey, why, "the operator can go on here under a new key with `writ authority rotate`"}
}

var holdForCode = &Hold{
	ChangedCode, "Writ's programs are not the ones that were commissioned", "if the operator installed them, `writ authority upgrade` accepts them",
}

// HoldFor returns the hold for programs other than this instance's, or nil if they are commissioned or nothing is yet.
func (i *Instance) HoldFor(code format.Code) *Hold {
	if c := i.Commission(); c != nil && !maps.Equal(c.Code, code) {
		return holdForCode
	}
	return nil
}

func holdForTime(c *format.Commission) *Hold {
	return &Hold{
		NotValid, fmt.Sprintf("the commission is valid only from %.10s to %.10s", c.NotBefore, c.NotAfter),
		"if the clock is right, the operator can run `writ authority renew`",
	}
}
