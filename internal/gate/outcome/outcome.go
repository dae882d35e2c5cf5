package outcome

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/gate/behavior"
	"github.com/writ/writ/internal/gate/finding"
	"github.com/writ/writ/internal/gate/packet"
)

// A State is where an outcome stands.
type State string

// The states.
const (
	Proposed  State = "proposed"
	Approved  State = "approved"
	Completed State = "completed"
	Abandoned State = "abandoned"
)

// Who proposed a plan, or asked for a gate.
const (
	ByOperator = "operator"
	ByAgent    = "agent"
)

// An Outcome is one unit of work in one workspace.
type Outcome struct {
	ID        string `json:"id"`
	Workspace string `json:"workspace"`
	State     State  `json:"state"`

	Proposal
	// Draft is what an agent would have instead. It changes nothing until the operator approves it.
	Draft *Proposal `json:"draft,omitzero"`

	// Basis is the last that was approved. While a newer version is proposed, it still bounds the agent, and clears nothing.
	Basis      *Basis             `json:"basis,omitzero"`
	Round      *Round             `json:"round,omitzero"`
	Rounds     int                `json:"rounds,omitzero"`
	Waivers    []Waiver           `json:"waivers,omitempty"`
	Objections []packet.Objection `json:"objections,omitempty"`
	Failures   []Failure          `json:"failures,omitempty"`
	Completion *Completion        `json:"completion,omitzero"`

	// Device is the browser or phone from which the operator is acting on it, for the records of that.
	Device string `json:"-"`
}

// A Proposal is one version of a plan.
type Proposal struct {
	Version    int    `json:"version"`
	Plan       Plan   `json:"plan"`
	PlanDigest string `json:"plan_digest"`
	ProposedBy string `json:"proposed_by"`
	File       string `json:"file,omitempty"` // the plan's, if it is in the workspace
}

// Key names an outcome across workspaces.
func Key(workspace, id string) string {
	return id + "@" + canon.Digest("writ/workspace", []byte(workspace))[:16]
}

// Key names the outcome in the ledger.
func (o *Outcome) Key() string { return Key(o.Workspace, o.ID) }

// Open reports whether the outcome is neither completed nor abandoned.
func (o *Outcome) Open() bool { return o.State == Proposed || o.State == Approved }

// A Round is what has been found out about one tree.
type Round struct {
	Number int    `json:"number"`
	Tree   string `json:"tree"`

	// These follow from the tree alone.
	Changed    int               `json:"changed"` // files
	Governance []finding.Finding `json:"governance,omitempty"`
	Weakening  []finding.Finding `json:"weakening,omitempty"`
	Invariants []finding.Finding `json:"invariants,omitempty"`
	Objections []finding.Finding `json:"objections,omitempty"` // those that stand

	Checks []CheckResult `json:"checks,omitempty"`
	Review *Review       `json:"review,omitzero"` // nil until the packets are made
	Report *Report       `json:"report,omitzero"` // the last that was recorded
}

// A CheckResult is one command's run on a round's tree.
type CheckResult struct {
	Name    string           `json:"name"`
	Setting string           `json:"setting"` // a digest of what it had besides the tree
	Passed  bool             `json:"passed"`
	Boxed   bool             `json:"boxed"`
	Message string           `json:"message,omitempty"` // how it failed
	Output  string           `json:"output,omitempty"`
	Places  []behavior.Place `json:"places,omitempty"`
}

// A Review is a round's packets, and their answers so far.
type Review struct {
	Packets    []Issued          `json:"packets,omitempty"`
	Untouched  []string          `json:"untouched,omitempty"`
	Unviewable []finding.Finding `json:"unviewable,omitempty"`
}

// An Issued packet takes one answer. If it asks for several seats, that is made of their opinions.
type Issued struct {
	Digest    string            `json:"digest"`
	Questions []string          `json:"questions"`
	Reviewer  *Reviewer         `json:"reviewer,omitzero"` // nil until it is answered
	Judgments []packet.Judgment `json:"judgments,omitempty"`
	Unusable  int               `json:"unusable,omitzero"` // answers from seats that did not count
	Seats     int               `json:"seats,omitzero"`
	Opinions  []Opinion         `json:"opinions,omitempty"` // in order of name
}

// An Opinion is one seat's answer, of the several that a packet asks for.
type Opinion struct {
	Reviewer  Reviewer          `json:"reviewer"`
	Judgments []packet.Judgment `json:"judgments"`
}

// Panel returns the seats that have given an opinion, and marks those that share a maker.
func (p Issued) Panel() (panel []Reviewer) {
	for _, opinion := range p.Opinions {
		r := opinion.Reviewer
		r.SameMaker = slices.ContainsFunc(p.Opinions, func(other Opinion) bool { return other.Reviewer.Name != r.Name && other.Reviewer.Maker == r.Maker })
		panel = append(panel, r)
	}
	return panel
}

// Find returns the packet with this digest, or nil. A nil review has none.
func (r *Review) Find(digest string) *Issued {
	for i := 0; r != nil && i < len(r.Packets); i++ {
		if r.Packets[i].Digest == digest {
			return &r.Packets[i]
		}
	}
	return nil
}

// ByPanel is the reviewer of a packet that several seats answered.
const ByPanel = "panel"

// A Reviewer is the operator, a seat or a panel.
type Reviewer struct {
	Name         string `json:"name"`
	Maker        string `json:"maker,omitempty"`
	Model        string `json:"model,omitempty"`
	SameProvider bool   `json:"same_provider,omitzero"` // as an author's
	SameMaker    bool   `json:"same_maker,omitzero"`    // as another seat of its panel
}

func (r Reviewer) String() string {
	name := r.Name
	if r.SameProvider {
		name += " (same provider)"
	}
	if r.SameMaker {
		name += " (same maker as another seat)"
	}
	return name
}

// Names lists reviewers for people.
func Names(reviewers []Reviewer) string {
	var names []string
	for _, r := range reviewers {
		names = append(names, r.String())
	}
	return strings.Join(names, " and ")
}

// A Report is the four gates' results on one tree.
type Report struct {
	Outcome   string     `json:"outcome"` // its id
	Basis     string     `json:"basis,omitempty"`
	Tree      string     `json:"tree,omitempty"`
	Clear     bool       `json:"clear"`
	Gates     Gates      `json:"gates"`
	Reviewers []Reviewer `json:"reviewers,omitempty"`
	LeftOut   []string   `json:"left_out,omitempty"` // untracked files with a secret's name
}

// Result is the worst of the four.
func (r Report) Result() finding.Result {
	worst := finding.Pass
	for _, gate := range r.Gates.All {
		if worst != finding.Fail && gate.Result != finding.Pass {
			worst = gate.Result
		}
	}
	return worst
}

// Gates are the four.
type Gates struct {
	Governance Gate `json:"governance"`
	Behavior   Gate `json:"behavior"`
	Invariants Gate `json:"invariants"`
	Semantic   Gate `json:"semantic"`
}

// A Gate is one result, and its reasons.
type Gate struct {
	Result   finding.Result    `json:"result"`
	Summary  string            `json:"summary"` // what was checked
	Findings []finding.Finding `json:"findings"`
	More     int               `json:"more,omitzero"` // findings that are not listed
}

// All yields each gate by its name, in order.
func (g *Gates) All(yield func(string, *Gate) bool) {
	_ = yield("governance", &g.Governance) && yield("behavior", &g.Behavior) && yield("invariants", &g.Invariants) && yield("semantic", &g.Semantic)
}

// A Waiver is an operator accepting one finding.
type Waiver struct {
	ID   string `json:"id"`
	Rule string `json:"rule"`
	File string `json:"file,omitempty"`
	Note string `json:"note,omitempty"`
}

func (w Waiver) String() string {
	return strings.TrimSuffix(strings.TrimSpace(w.Rule+" "+w.File)+": "+w.Note, ": ")
}

// A Failure is a finding that an earlier gate failed on.
type Failure struct {
	Gate string `json:"gate"`
	Rule string `json:"rule"`
	File string `json:"file,omitempty"`
}

// A Completion is admitted work.
type Completion struct {
	Basis    string    `json:"basis"`
	Tree     string    `json:"tree"`
	Commit   string    `json:"commit"`
	OnTop    bool      `json:"on_top,omitzero"` // Writ made the commit, as HEAD did not have the tree
	Branch   string    `json:"branch"`
	Failures []Failure `json:"earlier_failures"`
	Waivers  []Waiver  `json:"waivers"`
}
