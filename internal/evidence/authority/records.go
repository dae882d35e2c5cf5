package authority

import (
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/format"
)

// StartRecord is a daemon saying which code will write the records that follow.
type StartRecord struct {
	Identity
	Commission format.Hash `json:"commission,omitzero"` // the one in force
}

// CommissionRecord puts a commission in force. All but the id is for people: a verifier reads the commission itself.
type CommissionRecord struct {
	Commission format.Hash `json:"commission"`
	Serial     uint64      `json:"serial"`
	Changes    []string    `json:"changes"`
	NewAnchor  bool        `json:"new_anchor,omitzero"` // for the operator, once the record is written
}

// CheckpointRecord is a checkpoint being handed out. It is the last record that the checkpoint covers.
type CheckpointRecord struct {
	Scope string `json:"scope,omitempty"` // of the package that it goes with
}

// Describe implements [ledger.Fact].
func (StartRecord) Describe() ledger.Topic { return ledger.Topic{Type: "start"} }

// Describe implements [ledger.Fact].
func (CommissionRecord) Describe() ledger.Topic { return ledger.Topic{Type: "commission"} }

// Describe implements [ledger.Fact].
func (CheckpointRecord) Describe() ledger.Topic { return ledger.Topic{Type: "checkpoint"} }
