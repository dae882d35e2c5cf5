package format

import (
	"errors"
	"regexp"
)

// LocalTenant is whose a ledger is, unless its first commission names another. Such a ledger can join any team.
const LocalTenant Name = "local"

// MaxVotes is how many people's votes a request keeps.
const MaxVotes = 64

const maxReservedUnder = 10

// A Draw is what an action takes from a resource.
type Draw struct {
	Amount   Amount `json:"amount"`
	Kind     Name   `json:"kind"`
	Resource Name   `json:"resource"`
}

// Equal compares amounts by value.
func (d Draw) Equal(other Draw) bool {
	return d.Kind == other.Kind && d.Resource == other.Resource && d.Amount.Compare(other.Amount) == 0
}

// A Reservation sets a draw aside for one action, until a time.
type Reservation struct {
	ActionHash Hash       `json:"action_hash"`
	After      uint64     `json:"after"` // the size of the asking ledger, so that a hub's word serves once
	Draw       Draw       `json:"draw"`
	ID         Name       `json:"id"`
	Machine    string     `json:"machine"`  // "" without a hub
	Mandates   List[Hash] `json:"mandates"` // the agent's, and then its approvers'
	Registry   Hash       `json:"registry"`
	Until      Time       `json:"until"`
}

func (r *Reservation) check() error {
	if len(r.Mandates) > maxReservedUnder {
		return errors.New("it names too many mandates")
	}
	return nil
}

// ConflictAt returns the id of the conflict over r that the record with this index holds.
func (r *Reservation) ConflictAt(index uint64) Hash {
	return ConflictID.Digest(Encode(map[string]any{"index": index, "reservation": r}))
}

// The states in which precedence leaves a conflict.
const (
	Open       = "open"
	Upheld     = "upheld"
	Overridden = "overridden"
)

// A Person is someone whom a hub has signed in, by their e-mail address.
type Person string

var personForm = regexp.MustCompile(`^[!-~]{1,254}$`)

// UnmarshalText refuses what is not a person.
func (p *Person) UnmarshalText(text []byte) error {
	return assign(p, text, personForm.Match(text), "an e-mail address in ASCII")
}

// An Enrolment is a hub's word that a ledger is one of a tenant's machines.
type Enrolment struct {
	Ledger  Name   `json:"ledger"`
	Machine Name   `json:"machine"`
	Owner   Person `json:"owner"` // who runs its agents
	Tenant  Name   `json:"tenant"`
}

// A Vote is a hub's word on how one person answered a request.
type Vote struct {
	ActionHash Hash   `json:"action_hash"`
	Asked      uint64 `json:"asked"` // the index of the request's first record
	Machine    Name   `json:"machine"`
	Note       string `json:"note"`
	Person     Person `json:"person"`
	Request    string `json:"request"`
	Time       Time   `json:"time"`
	Yes        bool   `json:"yes"`
}

// A Witness is a hub's word that a checkpoint extends every one that it saw before.
type Witness struct {
	Checkpoint Hash `json:"checkpoint"`
	Time       Time `json:"time"`
}
