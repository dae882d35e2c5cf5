package policy

import (
	"cmp"
	"slices"
)

// A Verdict is what policy says of an action.
type Verdict string

// The verdicts.
const (
	Allow   Verdict = "allow"
	Contain Verdict = "contain"
	Review  Verdict = "review"
	Deny    Verdict = "deny"
)

// A Risk grades a review. A high one can only be approved once, by an operator.
type Risk string

// The risks.
const (
	Low    Risk = "low"
	Medium Risk = "medium"
	High   Risk = "high"
)

// Verdicts run from the most generous to the strictest, and so do risks.
var (
	Verdicts = []Verdict{Allow, Contain, Review, Deny}
	risks    = []Risk{Low, Medium, High}
)

// A Decision is a verdict and the rules that gave it.
type Decision struct {
	Verdict Verdict  `json:"verdict"`
	Risk    Risk     `json:"risk,omitempty"`
	Reasons []Reason `json:"reasons"`
	Quorum
}

// A Quorum is who must approve at a team's hub. With no approvers, the machine's own operator will do.
type Quorum struct {
	Approvers   int  `json:"approvers,omitzero"`
	Independent bool `json:"independent,omitzero"` // whoever runs the agent does not count
}

// Unattended reports whether the action runs without a person.
func (d Decision) Unattended() bool { return d.Verdict == Allow || d.Verdict == Contain }

// A Reason is one rule's part in a decision.
type Reason struct {
	Rule    string `json:"rule"`
	Risk    Risk   `json:"risk,omitempty"`
	Message string `json:"message,omitempty"`
	Part    string `json:"part,omitempty"` // what, in the action, first set it off
	Effects []int  `json:"effects"`        // all that did, by position
}

// Refusal is the decision for an action that could not be judged.
func Refusal(rule string, cause error) Decision {
	return Decision{Verdict: Deny, Reasons: []Reason{{Rule: rule, Message: cause.Error()}}}
}

func compareStrictness(a, b *Rule) int {
	return cmp.Or(
		slices.Index(Verdicts, a.Verdict)-slices.Index(Verdicts, b.Verdict),
		slices.Index(risks, a.Risk)-slices.Index(risks, b.Risk),
	)
}
