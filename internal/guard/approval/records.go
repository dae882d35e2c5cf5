package approval

import (
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/verify/format"
)

// A Subject is what every record of this package is about.
type Subject struct {
	Request    string `json:"request"`
	ActionHash string `json:"action_hash"`
	Run        string `json:"run"`
}

// Subject returns what the request's records are about.
func (r *Request) Subject() Subject { return Subject{r.ID, r.ActionHash, r.Run} }

// RequestRecord is a question put to the operator. It recurs under the same id
// when the policy changes, or another run asks.
type RequestRecord struct {
	Subject
	Policy  string      `json:"policy"`
	Risk    policy.Risk `json:"risk"`
	Expires string      `json:"expires"`
}

// AnswerRecord is a person's answer.
type AnswerRecord struct {
	Subject
	Answer  Choice `json:"answer"`
	By      string `json:"by"`
	Device  string `json:"device,omitempty"`
	Call    string `json:"call,omitempty"` // the one that a prompt was about
	Note    string `json:"note,omitempty"`
	Rule    string `json:"rule,omitempty"`
	Expires string `json:"expires,omitempty"`

	Mandate format.Hash     `json:"mandate,omitzero"`
	People  []format.Person `json:"people,omitempty"` // whose votes it sums up
}

// VoteRecord is one person's answer at the hub.
type VoteRecord struct {
	Subject
	Ballot
	Mandate format.Hash `json:"mandate,omitzero"`
}

// UseRecord is a grant letting one call run.
type UseRecord struct {
	Subject
	Call string `json:"call"`
	By   string `json:"by"`
}

// CloseRecord is a request or grant ending unused.
type CloseRecord struct {
	Subject
	Why string `json:"why"`
}

// Describe implements [ledger.Fact].
func (r RequestRecord) Describe() ledger.Topic { return ledger.Topic{Type: "request", Run: r.Run} }

// Describe implements [ledger.Fact].
func (r AnswerRecord) Describe() ledger.Topic { return ledger.Topic{Type: "answer", Run: r.Run} }

// Describe implements [ledger.Fact].
func (r VoteRecord) Describe() ledger.Topic { return ledger.Topic{Type: "vote", Run: r.Run} }

// Describe implements [ledger.Fact].
func (r UseRecord) Describe() ledger.Topic { return ledger.Topic{Type: "use", Run: r.Run} }

// Describe implements [ledger.Fact].
func (r CloseRecord) Describe() ledger.Topic { return ledger.Topic{Type: "close", Run: r.Run} }
