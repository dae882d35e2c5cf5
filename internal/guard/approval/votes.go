package approval

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/verify/format"
)

// A Yes is one person's, given at a hub.
type Yes struct {
	Person  format.Person `json:"person"`
	Mandate format.Hash   `json:"mandate,omitzero"`
}

// A Ballot is a vote with the hub's signature.
type Ballot struct {
	Vote      format.Vote `json:"vote"`
	Signature []byte      `json:"signature"`
}

// Backing returns the mandates of those who approve, and whether they are enough at this moment.
func (r *Request) Backing(c *mandate.Charter, now time.Time) (mandates []format.Hash, enough bool) {
	if !c.UsesMandates() && r.Approvers == 0 {
		return nil, true
	}
	counted := 0
	for _, yes := range r.Yeses {
		if !r.counts(c, yes, now) {
			continue
		}
		if c.UsesMandates() {
			mandates = append(mandates, yes.Mandate)
		}
		if counted++; counted >= r.Approvers {
			return mandates, true
		}
	}
	return []format.Hash{r.Mandate}, r.Approvers == 0 && c.Covers(r.Mandate, r.Question, now, c.OperatorHolders()...)
}

func (r *Request) counts(c *mandate.Charter, yes Yes, now time.Time) bool {
	return !r.excludes(c, yes.Person) && (!c.UsesMandates() || c.Covers(yes.Mandate, r.Question, now, mandate.Person+string(yes.Person)))
}

func (r *Request) excludes(c *mandate.Charter, person format.Person) bool {
	return r.Independent && c.Hub != nil && person == c.Hub.Enrolment.Owner
}

// CheckVote refuses a vote that could not count, and returns the mandate behind one that does.
// The hub asks before it signs, and the machine asks again.
func (r *Request) CheckVote(c *mandate.Charter, v format.Vote, now time.Time) (format.Hash, error) {
	switch {
	case !r.Live(now) || r.State != Open:
		return "", fmt.Errorf("%w: %s has been answered, or has expired", ErrNotFound, r.ID)
	case string(v.ActionHash) != r.ActionHash || v.Asked != r.Asked || v.Request != r.ID || v.Time <= r.LastVote:
		return "", ErrStale
	case !v.Yes:
		return "", nil
	case r.excludes(c, v.Person):
		return "", ErrOwnAgent
	case slices.ContainsFunc(r.Yeses, func(yes Yes) bool { return yes.Person == v.Person && r.counts(c, yes, now) }):
		return "", ErrVoted
	case len(r.Yeses) >= format.MaxVotes:
		return "", ErrAnswered
	}
	covering, err := c.Require(r.Question, now, mandate.Person+string(v.Person))
	if len(covering) == 0 {
		return "", err
	}
	return covering[0], nil
}

// Count adds a vote that has passed [Request.CheckVote], and returns the answer that the votes now make, if any.
func (r *Request) Count(c *mandate.Charter, v format.Vote, behind format.Hash, now time.Time) Choice {
	if r.LastVote = v.Time; !v.Yes {
		return Reject
	}
	r.Yeses = append(slices.DeleteFunc(r.Yeses, func(yes Yes) bool { return yes.Person == v.Person }), Yes{v.Person, behind})
	if _, enough := r.Backing(c, now); enough {
		return Once
	}
	return ""
}

// Hear records a hub's vote, and the answer if it settles the request. That stands for lifetime.
func (r *Request) Hear(tx *ledger.Tx, c *mandate.Charter, b Ballot, lifetime time.Duration) error {
	if c.Hub == nil || b.Vote.Machine != c.Hub.Enrolment.Machine || !c.Hub.Key.Signed(format.VoteLabel, b.Vote, b.Signature) {
		return ErrForged
	}
	behind, err := r.CheckVote(c, b.Vote, tx.Now)
	if err != nil {
		return err
	}
	choice := r.Count(c, b.Vote, behind, tx.Now)
	if _, err = tx.Append(VoteRecord{Subject: r.Subject(), Ballot: b, Mandate: behind}); choice == "" {
		return errors.Join(err, r.update(tx))
	}
	answer := AnswerRecord{Answer: choice, Note: b.Vote.Note, People: []format.Person{b.Vote.Person}}
	if r.Vetoed = choice == Reject; !r.Vetoed {
		answer.People = r.People()
	}
	return errors.Join(err, r.settle(tx, answer, lifetime))
}

// People are those who have said yes at the hub.
func (r *Request) People() (people []format.Person) {
	for _, yes := range r.Yeses {
		people = append(people, yes.Person)
	}
	return people
}
