package pin

import "github.com/writ/writ/internal/evidence/ledger"

// Who pins a tool.
const (
	ByFirstUse = "first-use"
	ByOperator = "operator"
)

// Record is tools being pinned or held, or a server being forgotten.
type Record struct {
	Server    string  `json:"server"`
	By        string  `json:"by"`
	Pinned    []Entry `json:"pinned,omitempty"`
	Held      []Entry `json:"held,omitempty"`
	Reverted  []Entry `json:"reverted,omitempty"` // as pinned again, so no longer held
	Forgotten bool    `json:"forgotten,omitzero"`
}

// An Entry is a tool in a record.
type Entry struct {
	Tool   string `json:"tool"`
	Digest string `json:"digest"`
}

func entryOf(t Tool) Entry { return Entry{t.Name, t.Digest()} }

// ServerRecord is a server being first reached in some way, or the operator trusting that or ceasing to.
type ServerRecord struct {
	Server
	By string `json:"by,omitempty"`
}

// Describe implements [ledger.Fact].
func (Record) Describe() ledger.Topic { return ledger.Topic{Type: "pin"} }

// Describe implements [ledger.Fact].
func (ServerRecord) Describe() ledger.Topic { return ledger.Topic{Type: "server"} }
