package undo

import "github.com/writ/writ/internal/evidence/ledger"

// About names the step that a record is about. A step's id is random, so
// records say nothing of any file's content.
type About struct {
	Step      string `json:"step"`
	Workspace string `json:"workspace"`
	Run       string `json:"run,omitempty"`
	Call      string `json:"call,omitempty"`
}

// SnapshotRecord is the state before an action being saved.
type SnapshotRecord struct {
	About
	Scope   Scope `json:"scope"`
	Unsaved int   `json:"unsaved,omitzero"`
}

// RevertRecord is an operator's undo, about to be carried out.
type RevertRecord struct {
	About
	Reverts     []string `json:"reverts"`
	Paths       int      `json:"paths"`
	Overwritten int      `json:"overwritten,omitzero"` // conflicts that were forced
}

// ChangeRecord is how many paths a step changed, and an undo failed to.
type ChangeRecord struct {
	About
	Paths  int `json:"paths"`
	Failed int `json:"failed,omitzero"`
}

// PruneRecord is a workspace's oldest steps being dropped, after which they cannot be undone.
type PruneRecord struct {
	Workspace string `json:"workspace"`
	Steps     int    `json:"steps"`
	Through   string `json:"through"` // the newest of them
}

// Describe implements [ledger.Fact].
func (r SnapshotRecord) Describe() ledger.Topic { return ledger.Topic{Type: "snapshot", Run: r.Run} }

// Describe implements [ledger.Fact].
func (RevertRecord) Describe() ledger.Topic { return ledger.Topic{Type: "undo"} }

// Describe implements [ledger.Fact].
func (r ChangeRecord) Describe() ledger.Topic { return ledger.Topic{Type: "change", Run: r.Run} }

// Describe implements [ledger.Fact].
func (PruneRecord) Describe() ledger.Topic { return ledger.Topic{Type: "prune"} }
