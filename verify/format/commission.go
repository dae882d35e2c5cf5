package format

import (
	"errors"
	"slices"

	"github.com/cloudflare/circl/sign/mldsa/mldsa87"
)

// ProductName is the only product that these verifiers speak for, and the one program that every code identity names.
const ProductName = "writ"

const maxPrograms = 8

// A Custody is how a root is kept.
type Custody string

// The custodies.
const (
	File       Custody = "file"
	Passphrase Custody = "passphrase"
	Offline    Custody = "offline"
)

// Custodies lists them all.
var Custodies = []Custody{File, Passphrase, Offline}

// A Product says what an instance is.
type Product struct {
	Name    Name `json:"name"`
	Version Name `json:"version"`
}

// Code says which bytes an instance runs: the hash of each program, by name.
type Code map[string]Hash

// A Loss is a checkpoint that the ledger no longer reaches.
type Loss struct {
	Ledger Name `json:"ledger"`
	Head
}

// A Commission is a root's statement of which key and code may keep a ledger.
type Commission struct {
	Code      Code             `json:"code"`
	Custody   Custody          `json:"custody,omitzero"`
	Head      Head             `json:"head"`
	Key       InstanceKey      `json:"key"`
	Ledger    Name             `json:"ledger"`
	Lost      *Loss            `json:"lost,omitzero"`
	NotAfter  Time             `json:"not_after"`
	NotBefore Time             `json:"not_before"`
	Previous  string           `json:"previous"`
	Product   Product          `json:"product"`
	Revokes   List[Revocation] `json:"revokes"`
	Root      Root             `json:"root"`
	Serial    uint64           `json:"serial"`
	Tenant    Name             `json:"tenant"`
}

func (c *Commission) check() error { return errors.Join(c.CheckBody(), c.Root.check()) }

// CheckBody holds all but the root to what the types alone do not.
func (c *Commission) CheckBody() error {
	switch {
	case c.Code[ProductName] == "" || len(c.Code) > maxPrograms:
		return errors.New("the code identity does not name the programs")
	case c.Custody != "" && !slices.Contains(Custodies, c.Custody):
		return errors.New("the custody is unknown")
	case len(c.Key) != mldsa87.PublicKeySize:
		return errors.New("the instance key has the wrong length")
	case c.Previous != "" && !hashForm.MatchString(c.Previous):
		return errors.New("the previous commission's id is not a hash")
	}
	return nil
}

// Covers reports whether a time is within the validity.
func (c *Commission) Covers(t Time) bool { return c.NotBefore <= t && t < c.NotAfter }

// A Signed commission is one line of a package.
type Signed struct {
	Commission
	Envelope Envelope
	ID       Hash
}

// ParseCommission reads a commission's line, which must be canonical. It checks no signature.
func ParseCommission(line []byte) (Signed, error) {
	s := Signed{ID: CommissionID.Digest(line)}
	err := DecodeLine(line, CommissionTag, &s.Commission, &s.Envelope)
	return s, err
}

// Follows reports whether c comes next after previous, which is nil before the first.
func (c *Commission) Follows(previous *Signed) bool {
	if previous == nil {
		return c.Serial == 1 && c.Previous == ""
	}
	return c.Serial == previous.Serial+1 && c.Previous == string(previous.ID) &&
		c.Ledger == previous.Ledger && c.Tenant == previous.Tenant && c.Head.Size > previous.Head.Size
}
