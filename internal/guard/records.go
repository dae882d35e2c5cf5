package guard

import (
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/box"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/verify/format"
)

// A Route is where a review went.
type Route string

// The routes. The call runs on the first two only.
const (
	Granted   Route = "granted"   // a grant was used
	Continued Route = "continued" // the second half of a call that was granted
	Rejected  Route = "rejected"  // the operator has said no
	Waiting   Route = "waiting"   // the hook waits for an operator; another decision follows
	Prompted  Route = "prompted"  // the agent's own prompt asks
	Queued    Route = "queued"    // refused for now, with a request open
)

// RunRecord fixes the workspace of a run.
type RunRecord struct {
	Run       string `json:"run"`
	Agent     string `json:"agent"`
	Workspace string `json:"workspace"`
	Joined    bool   `json:"joined,omitzero"` // Writ did not see it begin
}

// PolicyRecord is the policy in force in a workspace from here on.
type PolicyRecord struct {
	Workspace string          `json:"workspace"`
	Digest    string          `json:"digest"`
	Sources   []policy.Source `json:"sources"`
}

// TrustRecord is an operator accepting a repository's rules, or with no digest withdrawing that.
type TrustRecord struct {
	Workspace string `json:"workspace"`
	Digest    string `json:"digest"`
}

// DecisionRecord is the verdict on one tool call, with all that is needed to replay it.
type DecisionRecord struct {
	Run        string      `json:"run"`
	Call       string      `json:"call"`
	Parent     string      `json:"parent,omitempty"`
	Dir        string      `json:"dir"`
	Summary    string      `json:"summary"`
	Input      string      `json:"input,omitempty"` // a keyed digest of the arguments
	Files      []BoundFile `json:"files,omitempty"`
	ActionHash string      `json:"action_hash,omitempty"`
	Policy     string      `json:"policy,omitempty"`
	policy.Question
	policy.Decision
	Route   Route  `json:"route,omitempty"`
	Request string `json:"request,omitempty"`

	Mandate  format.Hash `json:"mandate,omitzero"`  // the agent's
	Reserved format.Name `json:"reserved,omitzero"` // for its draw
}

// ResultRecord is how a call ended, by the agent's own account.
type ResultRecord struct {
	Run        string `json:"run"`
	Call       string `json:"call"`
	Status     string `json:"status"`
	ExitCode   *int   `json:"exit_code,omitempty"`
	DurationMS int64  `json:"duration_ms,omitzero"`
}

// ExecutionRecord is a command that Writ is about to start.
type ExecutionRecord struct {
	Run        string `json:"run"`
	Call       string `json:"call"`
	ActionHash string `json:"action_hash"` // as computed again at this moment
	Program    string `json:"program"`
	Digest     string `json:"digest"` // the program's plain SHA3-384
	Boxed      bool   `json:"boxed"`
	Snapshot   string `json:"snapshot,omitempty"`
}

// ExitRecord is how a command that Writ started ended, as Writ saw it.
type ExitRecord struct {
	Run        string     `json:"run"`
	Call       string     `json:"call"`
	Box        *box.Rules `json:"box,omitempty"`
	Code       int        `json:"exit_code"`
	Signal     int        `json:"signal,omitzero"`
	DurationMS int64      `json:"duration_ms"`
	Fault      string     `json:"fault,omitempty"` // why it never started, or was lost
}

// HostsRecord is an operator opening hosts to a workspace's box until a time.
type HostsRecord struct {
	Workspace string   `json:"workspace"`
	Hosts     []string `json:"hosts"`
	Until     string   `json:"until"`
}

// StopRecord is an agent ending its turn.
type StopRecord struct {
	Run string `json:"run"`
}

// Describe implements [ledger.Fact].
func (r RunRecord) Describe() ledger.Topic { return ledger.Topic{Type: "run", Run: r.Run} }

// Describe implements [ledger.Fact].
func (PolicyRecord) Describe() ledger.Topic { return ledger.Topic{Type: "policy"} }

// Describe implements [ledger.Fact].
func (TrustRecord) Describe() ledger.Topic { return ledger.Topic{Type: "trust"} }

// Describe implements [ledger.Fact].
func (r DecisionRecord) Describe() ledger.Topic {
	return ledger.Topic{Type: "decision", Run: r.Run, Verdict: string(r.Verdict)}
}

// Describe implements [ledger.Fact].
func (r ResultRecord) Describe() ledger.Topic { return ledger.Topic{Type: "result", Run: r.Run} }

// Describe implements [ledger.Fact].
func (r ExecutionRecord) Describe() ledger.Topic { return ledger.Topic{Type: "execution", Run: r.Run} }

// Describe implements [ledger.Fact].
func (r ExitRecord) Describe() ledger.Topic { return ledger.Topic{Type: "exit", Run: r.Run} }

// Describe implements [ledger.Fact].
func (HostsRecord) Describe() ledger.Topic { return ledger.Topic{Type: "hosts"} }

// Describe implements [ledger.Fact].
func (r StopRecord) Describe() ledger.Topic { return ledger.Topic{Type: "stop", Run: r.Run} }
