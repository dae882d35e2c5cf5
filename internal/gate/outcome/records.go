package outcome

import (
	"strconv"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/gate/matrix"
	"github.com/writ/writ/internal/gate/packet"
)

// About names the outcome that a record is about.
type About struct {
	Outcome   string `json:"outcome"`
	Workspace string `json:"workspace"`
	Device    string `json:"device,omitempty"`
}

// About returns what the outcome's records are about.
func (o *Outcome) About() About { return About{o.Key(), o.Workspace, o.Device} }

func (a About) topic(kind string) ledger.Topic { return ledger.Topic{Type: kind, Outcome: a.Outcome} }

// InRound names the basis and tree for which a record is evidence, and for which alone.
type InRound struct {
	About
	Basis string `json:"basis"`
	Tree  string `json:"tree"`
	Round string `json:"round"`
}

// InRound returns what the records of the outcome's present round are about.
func (o *Outcome) InRound() InRound {
	return InRound{o.About(), o.Basis.ID, o.Round.Tree, strconv.Itoa(o.Round.Number)}
}

// ProposalRecord is a new version of a plan. Until it is approved, nothing clears.
type ProposalRecord struct {
	About
	Version int    `json:"version"`
	Plan    Plan   `json:"plan"`
	By      string `json:"by"`
}

// Proposed returns the record of the outcome's present version.
func (o *Outcome) Proposed() ProposalRecord {
	return ProposalRecord{o.About(), o.Version, o.Plan, o.ProposedBy}
}

// Drafted returns the record of its draft. That has a key of its own, so that to a verifier too it unseats nothing.
func (o *Outcome) Drafted() ProposalRecord {
	return ProposalRecord{About{o.Key() + "/draft", o.Workspace, o.Device}, o.Draft.Version, o.Draft.Plan, o.Draft.ProposedBy}
}

// BasisRecord is an operator's approval.
type BasisRecord struct {
	About
	Basis string `json:"basis"`
	Terms Terms  `json:"terms"`
}

// AbandonRecord is an operator giving an outcome up.
type AbandonRecord struct {
	About
	Note string `json:"note,omitempty"`
}

// CheckRecord is a command that Writ ran on the tree.
type CheckRecord struct {
	InRound
	Name       string `json:"name"`
	Passed     bool   `json:"passed"`
	Boxed      bool   `json:"boxed"` // if not, the operator approved that
	ExitCode   int    `json:"exit_code"`
	TimedOut   bool   `json:"timed_out,omitzero"`
	DurationMS int64  `json:"duration_ms"`
}

// PacketRecord is a packet being issued.
type PacketRecord struct {
	InRound
	Packet    string   `json:"packet"`
	Questions []string `json:"questions"`
}

// JudgmentRecord is a packet's one answer.
type JudgmentRecord struct {
	InRound
	Packet       string            `json:"packet"`
	Reviewer     Reviewer          `json:"reviewer"`
	Panel        []Reviewer        `json:"panel,omitempty"` // the seats whose opinions it combines, which have the tokens
	Passed       []string          `json:"passed"`
	Judgments    []packet.Judgment `json:"judgments"`
	InputTokens  int               `json:"input_tokens,omitzero"`
	OutputTokens int               `json:"output_tokens,omitzero"`
}

// OpinionRecord is one seat's answer to a packet that asks for several. It passes nothing.
type OpinionRecord JudgmentRecord

// WaiverRecord is an operator accepting one finding.
type WaiverRecord struct {
	About
	Basis     string   `json:"basis"`
	Waiver    Waiver   `json:"waiver"`
	Questions []string `json:"questions,omitempty"` // those that it may settle
}

// GateRecord is the four results. It is evidence, and no one's decision.
type GateRecord struct {
	InRound
	By        string   `json:"by"`
	Clear     bool     `json:"clear"`
	Gates     Gates    `json:"gates"`
	Untouched []string `json:"untouched,omitempty"`
}

// CompletionRecord is an operator admitting the work.
type CompletionRecord struct {
	About
	Completion
}

// RefusalRecord is a completion or an answer that did not count. The digests are of canonical state.
type RefusalRecord struct {
	About
	Of     string `json:"of"` // "completion" or "answer"
	Why    string `json:"why"`
	Before string `json:"state_before,omitempty"`
	After  string `json:"state_after,omitempty"`
}

// SendbackRecord is an agent's stop being refused, as the gate failed.
type SendbackRecord struct {
	About
	Run  string `json:"run"`
	Tree string `json:"tree"`
}

// MatrixRecord is the strategy matrix as an operator has set it. A completion changes it by its plan.
type MatrixRecord struct {
	Workspace string        `json:"workspace"`
	Matrix    matrix.Matrix `json:"matrix"`
}

// Describe implements [ledger.Fact].
func (r ProposalRecord) Describe() ledger.Topic { return r.topic("outcome") }

// Describe implements [ledger.Fact].
func (r BasisRecord) Describe() ledger.Topic { return r.topic("basis") }

// Describe implements [ledger.Fact].
func (r AbandonRecord) Describe() ledger.Topic { return r.topic("abandon") }

// Describe implements [ledger.Fact].
func (r CheckRecord) Describe() ledger.Topic { return r.topic("check") }

// Describe implements [ledger.Fact].
func (r PacketRecord) Describe() ledger.Topic { return r.topic("packet") }

// Describe implements [ledger.Fact].
func (r JudgmentRecord) Describe() ledger.Topic { return r.topic("judgment") }

// Describe implements [ledger.Fact].
func (r OpinionRecord) Describe() ledger.Topic { return r.topic("opinion") }

// Describe implements [ledger.Fact].
func (r WaiverRecord) Describe() ledger.Topic { return r.topic("waiver") }

// Describe implements [ledger.Fact].
func (r GateRecord) Describe() ledger.Topic { return r.topic("gate") }

// Describe implements [ledger.Fact].
func (r CompletionRecord) Describe() ledger.Topic { return r.topic("completion") }

// Describe implements [ledger.Fact].
func (r RefusalRecord) Describe() ledger.Topic { return r.topic("refusal") }

// Describe implements [ledger.Fact].
func (r SendbackRecord) Describe() ledger.Topic {
	return ledger.Topic{Type: "sendback", Outcome: r.Outcome, Run: r.Run}
}

// Describe implements [ledger.Fact].
func (MatrixRecord) Describe() ledger.Topic { return ledger.Topic{Type: "matrix"} }
