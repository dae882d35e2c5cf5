package mandate

import (
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/format"
)

// StatementRecord puts a statement in force.
type StatementRecord struct {
	Statement format.Statement `json:"statement"`
}

// JoinRecord is a machine's enrolment at a hub, whose key vouches for votes and reservations from here on.
type JoinRecord struct {
	Enrolment format.Enrolment   `json:"enrolment"`
	Key       format.InstanceKey `json:"key"`
	Signature []byte             `json:"signature"`
	URL       string             `json:"url"`
}

// LeaveRecord is the operator ending a team's rules on their machine.
type LeaveRecord struct {
	Team format.Name `json:"team"`
}

// ReservationRecord sets a draw aside. On a machine that has joined a hub, the hub has signed it.
type ReservationRecord struct {
	Reservation format.Reservation `json:"reservation"`
	Signature   []byte             `json:"signature,omitempty"`
}

// ConflictRecord is a reservation that would break constraints, and what precedence made of that.
type ConflictRecord struct {
	Reservation format.Reservation `json:"reservation"`
	Constraints []format.Name      `json:"constraints"`
	Drawn       format.Amount      `json:"drawn"` // from the resource so far, with what is in flight
	State       string             `json:"state"`
}

// SettleRecord ends a reservation: its action was let through, or its amount is free again.
type SettleRecord struct {
	ID    format.Name `json:"id"`
	Spent bool        `json:"spent"`
}

// Describe implements [ledger.Fact].
func (StatementRecord) Describe() ledger.Topic { return ledger.Topic{Type: "statement"} }

// Describe implements [ledger.Fact].
func (JoinRecord) Describe() ledger.Topic { return ledger.Topic{Type: "join"} }

// Describe implements [ledger.Fact].
func (LeaveRecord) Describe() ledger.Topic { return ledger.Topic{Type: "leave"} }

// Describe implements [ledger.Fact].
func (ReservationRecord) Describe() ledger.Topic { return ledger.Topic{Type: "reservation"} }

// Describe implements [ledger.Fact].
func (ConflictRecord) Describe() ledger.Topic { return ledger.Topic{Type: "conflict"} }

// Describe implements [ledger.Fact].
func (SettleRecord) Describe() ledger.Topic { return ledger.Topic{Type: "settle"} }
