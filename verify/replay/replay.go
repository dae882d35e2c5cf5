// Package replay follows a ledger's records from decision to grant to
// execution, and derives the five zeros. docs/replay.md and docs/replay-team.md are its specification.
package replay

import (
	"strings"

	"github.com/writ/writ/verify/canonical"
	"github.com/writ/writ/verify/format"
	"github.com/writ/writ/verify/rules"
)

const (
	maxRequests = 10_000
	maxTracked  = 500_000
	maxTallies  = 500_000
	maxWeight   = 100_000
)

// A Replay is the state that the records so far add up to.
type Replay struct {
	Tally

	scope    scope
	counted  bool   // the present record is in scope, and not context
	index    uint64 // the present record's
	lastTime []byte

	identity
	runs     table[run]
	trusted  table[fingerprint] // digests, by workspace
	policies policies
	action   rules.Action // the present decision's

	calls   window[call]
	actions window[action]
	running map[fingerprint]uint64 // commands, by call

	requests map[fingerprint]request
	due      *dueUse
	asked    subject // the last review, which a request may follow

	outcomes map[fingerprint]*outcome
	weight   int // of them all

	team          team
	decoded       decoded // of the present record
	afterReserved uint64  // one more than the last reservation's index, which a leaving does not reset
}

// New begins the replay of a scope, under commissions that have been verified.
func New(scope string, commissions []Commission) *Replay {
	r := &Replay{
		identity: identity{commissions: commissions},
		running:  map[fingerprint]uint64{}, requests: map[fingerprint]request{}, outcomes: map[fingerprint]*outcome{},
	}
	if kind, id, partial := strings.Cut(scope, ":"); partial {
		r.scope.kind, r.scope.id = kind, string(canonical.Value(format.Encode(id)).Spelling())
	}
	return r
}

// A scope is one run or one outcome, or with no kind the whole ledger.
type scope struct {
	kind, id string
	begun    bool // the record of that kind has been seen
}

func (s *scope) counts(c *Record) bool {
	counted := s.kind == "" || s.kind == "run" && c.run.Is(s.id) || s.kind == "outcome" && c.outcome.Is(s.id)
	s.begun = s.begun || counted && c.kind.Is(s.kind)
	return counted
}

// Step replays the record with this index. An error is a [format.Result], after which the replay is of no more use.
func (r *Replay) Step(index uint64, c *Record) error {
	if !format.IsTime(c.time.Spelling()) || !c.kind.IsString() || !areStrings(c.run, c.outcome, c.tenant) {
		return format.MalformedRecord
	}
	k := kinds[string(c.kind.Spelling())]
	if k == nil {
		return format.UnknownRecord
	} else if !k.fits(r, c) {
		return format.MalformedRecord
	}
	r.index = index
	if r.counted = r.scope.counts(c); !r.counted && !k.context {
		return format.WrongScope
	}
	if r.due != nil && !r.due.isMetBy(index, c) {
		r.missDue()
	}
	r.tick(c.time.Spelling())
	if r.counted && !k.identity {
		if err := r.admit(c); err != nil {
			return err
		}
	}
	if err := k.apply(r, c); err != nil {
		return err
	}
	if len(r.requests) > maxRequests || r.runs.size+r.trusted.size+len(r.running) > maxTracked || r.weight > maxWeight ||
		len(r.team.held) > format.MaxReservations || len(r.team.tallies) > maxTallies {
		return format.TooLarge
	}
	return nil
}

// End finishes the replay at a checkpoint's time.
func (r *Replay) End(signed format.Time) error {
	if r.due != nil {
		r.missDue()
	}
	r.tick([]byte(signed))
	r.abandonRunning()
	switch {
	case r.inForce < len(r.commissions):
		return format.UnrecordedCommission
	case r.scope.kind != "" && !r.scope.begun:
		return format.WrongScope
	}
	return nil
}

func (r *Replay) tick(time []byte) {
	if string(time) < string(r.lastTime) {
		r.ClockSteps++
	}
	r.lastTime = append(r.lastTime[:0], time...)
}
