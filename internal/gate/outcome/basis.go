package outcome

import (
	"slices"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/gate/packet"
	"github.com/writ/writ/internal/gate/rule"
	"github.com/writ/writ/verify/format"
)

// Terms are what an operator's approval fixes. They name their outcome and workspace, so they serve no other.
type Terms struct {
	Outcome   string `json:"outcome"`
	Workspace string `json:"workspace"`
	Version   int    `json:"version"`
	Plan      string `json:"plan"` // its digest

	Base      string `json:"base"` // a commit
	BaseTree  string `json:"base_tree"`
	Branch    string `json:"branch"`
	Canonical string `json:"canonical,omitempty"` // the branch's last completion

	RuleBook     string   `json:"rule_book"` // the digest of the standing rules
	Dependencies string   `json:"dependencies"`
	Accepted     []Accept `json:"accepted"`

	// What a clear gate must show, by name.
	Checks   []string `json:"checks"`
	Rules    []string `json:"rules"` // those that are judged
	Criteria []string `json:"criteria"`
}

// An Accept is an uncommitted file that the approval itself takes in, such as the plan or a new rule.
type Accept struct {
	Path    string `json:"path"`
	Content string `json:"content"` // a keyed digest
}

// Digest names the terms.
func (t Terms) Digest() (string, error) {
	data, err := canon.Marshal(t)
	return string(format.BasisDigest.Digest(data)), err
}

// A Basis is the terms, and all that the gate needs to hold work to them.
type Basis struct {
	ID    string `json:"id"`
	Terms Terms  `json:"terms"`
	Index uint64 `json:"index"` // of its record, from which the work is watched for breaches

	Plan        Plan          `json:"plan"`
	Sources     []rule.Source `json:"sources"`
	Environment []byte        `json:"environment,omitempty"` // the operator's variables for the checks, sealed
	StartTree   string        `json:"start_tree"`
}

// RuleBook returns the digest of some standing rules.
func RuleBook(sources []rule.Source) (string, error) {
	data, err := canon.Marshal(sources)
	return canon.Digest("writ/rule-book", data), err
}

// A Brief is all that work is held to.
type Brief struct {
	Rules      []rule.Rule
	Checks     []Check // the plan's, for the behavior gate
	Predicates []Check // the rules', for the invariants gate
	Questions  []packet.Question
}

// PredicatePrefix starts the name of a rule's command. No plan's check can have it.
const PredicatePrefix = "rule/"

// BriefOf joins a plan and the standing rules.
func BriefOf(plan Plan, sources []rule.Source) (b Brief, err error) {
	b.Rules, err = rule.Parse(sources)
	b.Checks = plan.Checks
	for _, r := range b.Rules {
		if r.Command != "" {
			b.Predicates = append(b.Predicates, Check{Name: PredicatePrefix + r.ID, Run: r.Command, Timeout: r.Timeout.String()})
		}
		if r.Judge {
			b.Questions = append(b.Questions, packet.Question{ID: r.ID, Text: r.Prose, Paths: r.Paths, Except: r.Except, Seats: r.Seats})
		}
	}
	b.Questions = append(b.Questions, plan.Questions()...)
	return b, err
}

// Require writes into the terms what a clear gate must show.
func (t *Terms) Require(b Brief) {
	for _, check := range slices.Concat(b.Checks, b.Predicates) {
		t.Checks = append(t.Checks, check.Name)
	}
	for _, question := range b.Questions {
		if question.Criterion {
			t.Criteria = append(t.Criteria, question.ID)
		} else {
			t.Rules = append(t.Rules, question.ID)
		}
	}
}
