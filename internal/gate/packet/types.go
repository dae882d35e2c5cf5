// Package packet is the bounded question that is put to a reviewing model, and
// the rules by which an answer to it counts.
package packet

import "github.com/writ/writ/internal/gate/change"

// A Question is a standing rule, or a criterion of the outcome, that needs judgment.
type Question struct {
	ID        string   `json:"id"`
	Text      string   `json:"text"`
	Paths     []string `json:"paths,omitempty"`    // globs for the files that it is about; none for all
	Criterion bool     `json:"criterion,omitzero"` // the work must achieve it, where a rule must only not be broken
}

// Material is all that packets are made from.
type Material struct {
	// Subject names the outcome, basis, tree and round, so that no packet fits another.
	Subject   string
	Goal      string
	Questions []Question
	Facts     []string // what Writ observed
	Claims    []string // what the author says
	Change    change.Change
}

// A Verdict is a reviewer's answer to one question.
type Verdict string

// The verdicts.
const (
	Pass   Verdict = "pass"
	Fail   Verdict = "fail"
	Unsure Verdict = "unsure"
)
