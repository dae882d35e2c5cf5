// Package packet is the bounded question that is put to a reviewing model, and
// the rules by which an answer to it counts.
package packet

import (
	"slices"

	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/finding"
	"github.com/writ/writ/internal/gate/rule"
	"github.com/writ/writ/internal/host/git"
)

// A Question is a standing rule, or a criterion of the outcome, that needs judgment.
type Question struct {
	ID        string   `json:"id"`
	Text      string   `json:"text"`
	Paths     []string `json:"paths,omitempty"`    // globs for the files that it is about; none for all
	Except    []string `json:"except,omitempty"`   // globs for those among them that it is not about
	Criterion bool     `json:"criterion,omitzero"` // the work must achieve it, where a rule must only not be broken
	Seats     int      `json:"seats,omitzero"`     // how many must agree, if more than one
}

// concerns takes a renamed file under both its names, so that no file leaves a rule unseen.
func (q Question) concerns(d git.Difference) bool {
	return slices.ContainsFunc([]string{d.From, d.To}, func(path string) bool {
		return path != "" && rule.Rule{Paths: q.Paths, Except: q.Except}.Covers(path)
	})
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
	// Key, if set, keys the waiver ids of files that are not shown, which may hold secrets.
	Key []byte
}

// Built is all that [Build] makes of some material.
type Built struct {
	Packets   []Packet          `json:"packets,omitempty"`
	Untouched []string          `json:"untouched,omitempty"` // the rules that no changed file concerns
	Findings  []finding.Finding `json:"findings,omitempty"`  // what no reviewer could be shown
}

// A Packet is one text for a reviewer, and what it takes to check an answer without the trees.
type Packet struct {
	Digest    string   `json:"digest"`
	Questions []string `json:"questions"` // ids, in the order asked
	Text      string   `json:"text"`
	Seats     int      `json:"seats,omitzero"` // as each of its questions has it

	Asked  []Question `json:"asked"`           // the same questions, each with a digest in place of its text
	Files  []Excerpt  `json:"files,omitempty"` // their lines are numbered from 1, straight through
	Change string     `json:"change"`          // a digest of the non-blank lines that the whole change gains and loses
}

// An Excerpt is the lines of one file that a packet shows.
type Excerpt struct {
	File  string     `json:"file"`
	Lines []Landmark `json:"lines"`
}

// A Kind is what a change did to a line.
type Kind string

// The kinds.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Context Kind = "context"
)

// A Landmark is enough to know a line again in a later tree, and does not hold its text.
type Landmark struct {
	Line   int    `json:"line"` // in the new file, or in the old one if it was removed
	Kind   Kind   `json:"kind"`
	Digest string `json:"digest,omitempty"` // of what was shown, less white space; empty for a blank line
	Masked bool   `json:"masked,omitzero"`  // a secret was taken out of it

	// The rest tells it from other lines that read the same. See census.
	Size   int `json:"size,omitzero"`
	Before int `json:"before,omitzero"` // the sizes of its non-blank neighbours
	After  int `json:"after,omitzero"`
	Copies int `json:"copies,omitzero"` // how many such lines the change gains, or loses if it was removed
	Twins  int `json:"twins,omitzero"`  // how many of those have such neighbours
}

// A Citation is a line that a reviewer pointed to.
type Citation struct {
	File string `json:"file"`
	Landmark
}

// A Judgment is a checked answer to one question.
type Judgment struct {
	Question  string     `json:"question"`
	Verdict   Verdict    `json:"verdict"`
	Reason    string     `json:"reason,omitempty"`
	Citations []Citation `json:"citations,omitempty"`
}

// A Verdict is a reviewer's answer to one question.
type Verdict string

// The verdicts.
const (
	Pass   Verdict = "pass"
	Fail   Verdict = "fail"
	Unsure Verdict = "unsure"
)
