package council

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/evidence/ledger"
)

// OpeningRecord is a matter being put to the council.
type OpeningRecord struct {
	Sitting  string               `json:"sitting"`
	Question string               `json:"question"`
	Context  []sitting.Attachment `json:"context"`
	Claims   []Given              `json:"claims,omitempty"`
	Seats    []sitting.Seat       `json:"seats"`
	Budget   int                  `json:"budget"`
}

// ReplyRecord is how one call to a seat ended.
type ReplyRecord struct {
	Sitting string `json:"sitting"`
	step
	Prompt string `json:"prompt"` // a keyed digest, of all but the question and the files
	sitting.Usage
	DurationMS int64 `json:"duration_ms"`

	Said  jsontext.Value `json:"said,omitempty"` // as Writ read it
	Cause sitting.Cause  `json:"cause,omitempty"`
	Why   string         `json:"why,omitempty"`
}

// A step is one call's place in a sitting.
type step struct {
	Stage sitting.Stage `json:"stage"`
	Seat  string        `json:"seat"`
	About string        `json:"about,omitempty"`
}

// ConclusionRecord is a meeting's end. The sitting goes on later unless its status is final.
type ConclusionRecord struct {
	Sitting    string              `json:"sitting"`
	Status     sitting.Status      `json:"status"`
	Budget     int                 `json:"budget"`
	Seats      []sitting.Seat      `json:"seats"`
	Claims     []sitting.Claim     `json:"claims,omitempty"`
	Synthesis  *sitting.Synthesis  `json:"synthesis,omitempty"`
	Comparison *sitting.Comparison `json:"comparison,omitempty"`
	Flags      []sitting.Flag      `json:"flags,omitempty"`
}

// Describe implements [ledger.Fact].
func (OpeningRecord) Describe() ledger.Topic { return ledger.Topic{Type: "council"} }

// Describe implements [ledger.Fact].
func (ReplyRecord) Describe() ledger.Topic { return ledger.Topic{Type: "reply"} }

// Describe implements [ledger.Fact].
func (ConclusionRecord) Describe() ledger.Topic { return ledger.Topic{Type: "conclusion"} }
