package replay

import (
	"slices"

	"github.com/writ/writ/verify/format"
)

// A ballot is who has answered a request, and under which mandates.
type ballot struct {
	votes    []vote
	mandate  fingerprint // of the operator's answer
	lastVote format.Time
	leavings uint64 // when it was last looked at, so that a leaving need not visit every request
}

type vote struct{ person, mandate fingerprint }

// printOfPerson is that of the holder of the person's mandates.
func printOfPerson(p format.Person) fingerprint { return printOfText("person:" + p) }

func (b *ballot) void() { b.votes, b.mandate = nil, 0 }

// current returns a ballot without what a leaving has taken from it.
func (r *Replay) current(b *ballot) *ballot {
	if b.leavings != r.Leavings {
		b.void()
		b.leavings = r.Leavings
	}
	return b
}

func (r *Replay) vote(c *Record) error {
	cast, hub := r.decoded.vote, r.team.hub
	if !hub.Signed(format.VoteLabel, cast, r.decoded.signature) || cast.Machine != hub.Machine {
		return format.BadHubSignature
	}
	q, held := r.requests[printOfText(cast.Request)]
	if !held || q.actionHash != printOfText(cast.ActionHash) || q.asked != cast.Asked || q.state != open || q.ballot.lastVote >= cast.Time {
		r.withoutEvidence("vote-without-request")
		return nil
	}
	b, person := r.current(q.ballot), printOfPerson(cast.Person)
	b.lastVote = cast.Time
	b.votes = slices.DeleteFunc(b.votes, func(v vote) bool { return !cast.Yes || v.person == person })
	if cast.Yes && len(b.votes) < format.MaxVotes {
		b.votes = append(b.votes, vote{person, printOf(c.mandate)})
	}
	return nil
}
