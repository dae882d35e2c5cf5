// Package wire is what a machine and its hub say to each other. Each call is a POST of JSON, and is safe to repeat.
package wire

import (
	"errors"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/format"
)

// The calls. All but the first need a machine's [Credential].
const (
	JoinPath    = "/v1/join"
	SyncPath    = "/v1/sync"
	QueuePath   = "/v1/queue"
	ReservePath = "/v1/reserve"
	AdoptPath   = "/v1/adopt"
	SurveyPath  = "/v1/survey"
	LeavePath   = "/v1/leave"
)

// The limits of one call.
const (
	MaxBody        = 16 << 20
	MaxRecords     = 5000
	MaxCommissions = 4
	MaxCards       = 100
	MaxPreview     = 128 << 10
)

// Join asks for an enrolment.
type Join struct {
	Token  string      `json:"token"`
	Secret string      `json:"secret"` // the machine makes it, so that a lost answer loses nothing
	Ledger format.Name `json:"ledger"`
	Name   string      `json:"name"` // for people
}

// Sync is one line, after which come the records from From up to its checkpoint, one a line.
type Sync struct {
	Commissions []jsontext.Value         `json:"commissions,omitempty"` // that the hub lacks
	From        uint64                   `json:"from"`
	Checkpoint  *verify.SignedCheckpoint `json:"checkpoint,omitzero"`
	Apart       bool                     `json:"apart,omitzero"`     // the machine lacks something that the hub has witnessed
	Statement   format.Hash              `json:"statement,omitzero"` // the last that the machine has
}

// Synced is where the hub stands, once that is on its disk.
type Synced struct {
	Head        format.Head           `json:"head"`
	Serial      uint64                `json:"serial"`              // of the last commission that it has
	Commission  format.Hash           `json:"commission,omitzero"` // and its id
	Witness     *verify.SignedWitness `json:"witness,omitzero"`    // if it took the checkpoint
	Statements  []jsontext.Value      `json:"statements,omitempty"`
	Ballots     []approval.Ballot     `json:"ballots,omitempty"` // only once no statement is left to send
	Outstanding []format.Name         `json:"outstanding,omitempty"`
	Queue       string                `json:"queue,omitempty"` // the digest of the one that it has
}

// A Queue is a machine's open requests, and replaces the last.
type Queue struct {
	Digest string `json:"digest"`
	Cards  []Card `json:"cards"`
	// Replaces is the digest that the hub last gave, so that a call which comes late takes away no newer request and its votes.
	Replaces *string `json:"replaces,omitzero"`
}

// A Card is what the ledger does not say of a request. The hub takes the action and its effects from the ledger.
type Card struct {
	ID         format.Name     `json:"id"`
	Asked      uint64          `json:"asked"`
	ActionHash format.Hash     `json:"action_hash"`
	Decision   policy.Decision `json:"decision"`
	Expires    time.Time       `json:"expires"`
	Preview    string          `json:"preview"` // less secrets
	Cut        bool            `json:"cut,omitzero"`
	Gets       []string        `json:"gets,omitempty"`
}

// A Refusal is the hub's no, with the HTTP status that it is sent under.
type Refusal struct {
	Status int    `json:"-"`
	Why    string `json:"why"`
	Rule   string `json:"rule,omitempty"` // set if the detector denies an action
	Stale  bool   `json:"stale,omitzero"`
}

func (r *Refusal) Error() string { return r.Why }

// ParseURL refuses an address over which secrets would travel in the clear.
func ParseURL(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
		return nil, errors.New("the address must look like https://HOST or https://HOST:PORT")
	} else if address.Scheme == "http" && !IsLoopback(address.Hostname()) {
		return nil, errors.New("the address must start with https://, unless it is this machine's own")
	}
	return address, nil
}

// IsLoopback reports whether a host is this machine, as only it can be reached.
func IsLoopback(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || strings.EqualFold(host, "localhost")
}
