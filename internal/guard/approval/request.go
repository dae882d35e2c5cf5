// Package approval is the life of a request: asked, answered, and used once.
// Every step is one record and its change of state, in the caller's transaction.
package approval

import (
	"errors"
	"slices"
	"time"

	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/verify/format"
)

// A State is where a request stands.
type State string

// The states. A request that was used, withdrawn or has expired has none: it is gone.
const (
	Open       State = "open"
	Granted    State = "granted"         // for one use, by any run
	RunGranted State = "granted-for-run" // for any number of uses, by the run that asked
	Rejected   State = "rejected"
)

// A Request is a question to the operator about one action hash.
type Request struct {
	ID         string `json:"id"`
	ActionHash string `json:"action_hash"`
	// Binding and Policy are the two halves of the action hash, so that it can
	// be made again when only the policy has changed.
	Binding string `json:"binding"`
	Policy  string `json:"policy"`

	Run     string `json:"run"`
	Dir     string `json:"dir"`
	Summary string `json:"summary"`
	policy.Question
	policy.Decision

	State   State     `json:"state"`
	Created time.Time `json:"created"`
	Since   time.Time `json:"since,omitzero"` // when Expires was set
	Expires time.Time `json:"expires"`
	Note    string    `json:"note,omitempty"`
	Told    bool      `json:"told,omitzero"` // the agent has heard the answer

	Asked    uint64      `json:"asked"`            // the index of its first record, which follows its decision's
	Mandate  format.Hash `json:"mandate,omitzero"` // behind the yes of the machine's own operator
	Yeses    []Yes       `json:"yeses,omitempty"`  // from the hub
	LastVote format.Time `json:"last_vote,omitzero"`
	Vetoed   bool        `json:"vetoed,omitzero"` // the no came from the hub
}

// A Choice is one of the operator's answers.
type Choice string

// The choices.
const (
	Once   Choice = "once"
	ForRun Choice = "run"
	Always Choice = "always"
	Reject Choice = "reject"
	// Declined is how the agent's own prompt ended when the call never ran.
	Declined Choice = "declined"
)

// Who answered. Only an operator proved it with a credential.
const (
	ByOperator = "operator"
	ByPrompt   = "agent-prompt"
)

// Errors that are a plain no, and not a fault.
var (
	ErrNotFound = errors.New("no such request is waiting")
	ErrStale    = errors.New("the request has changed since it was shown")
	ErrAnswered = errors.New("the request is already approved")
	ErrHighRisk = errors.New("a high risk can only be approved once")
	ErrTooMany  = errors.New("too many requests are waiting for the operator")
	ErrDraws    = errors.New("an action that draws on a shared resource can only be approved once")
	ErrQuorum   = errors.New("a rule leaves this to the team's approvers, at its hub")
	ErrVetoed   = errors.New("one of the team's approvers has rejected it")
	ErrOwnAgent = errors.New("a rule demands someone other than the person who runs the agent")
	ErrVoted    = errors.New("you have approved it already, and it waits for someone else")
	ErrForged   = errors.New("the vote is not the hub's word to this machine")
)

// IsRefusal reports whether an error is one of those, or a mandate's no.
func IsRefusal(err error) bool {
	_, refused := errors.AsType[*mandate.Refusal](err)
	return refused || slices.ContainsFunc([]error{ErrNotFound, ErrStale, ErrAnswered, ErrHighRisk, ErrDraws, ErrQuorum, ErrVetoed, ErrOwnAgent, ErrVoted},
		func(refusal error) bool { return errors.Is(err, refusal) })
}
