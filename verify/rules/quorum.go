package rules

import "github.com/cedar-policy/cedar-go"

// A Quorum is who must approve an action. Its zero value is none.
type Quorum struct {
	Approvers   uint8
	Independent bool // whoever runs the agent is not among them
}

// with returns the least quorum that meets both.
func (q Quorum) with(other Quorum) Quorum {
	return Quorum{max(q.Approvers, other.Approvers), q.Independent || other.Independent}
}

func quorumOf(policy *cedar.Policy) (Quorum, error) {
	notes := policy.Annotations()
	digit, counts := notes["approvers"]
	_, independent := notes["independent"]
	_, reviews := notes["review"]
	switch {
	case !counts && !independent:
		return Quorum{}, nil
	case !reviews || policy.Effect() != cedar.Forbid:
		return Quorum{}, errBroken
	case !counts:
		return Quorum{1, true}, nil
	case len(digit) != 1 || digit < "1" || digit > "9":
		return Quorum{}, errBroken
	}
	return Quorum{digit[0] - '0', independent}, nil
}
