// Package replay follows a ledger's records from decision to grant to
// execution, and derives the five zeros. docs/replay.md is its specification.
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
)

// A Replay is the state that the records so far add up to.
type Replay struct {
	Outcome

	scopeRun canonical.Value // nil for the whole ledger
	sawRun   bool
	counted  bool   // the present record is in scope, and not context
	index    uint64 // the present record's
	lastTime []byte

	identity
	workspaces map[fingerprint]fingerprint // by run
	trusted    map[fingerprint]fingerprint // digests, by workspace
	policies   policies
	action     rules.Action // the present decision's

	calls   window[call]
	actions window[action]
	running map[fingerprint]uint64 // commands, by call

	requests map[fingerprint]request
	due      *dueUse
	asked    subject // the last review, which a request may follow
}

// New begins the replay of a scope, under commissions that have been verified.
func New(scope string, commissions []Commission) *Replay {
	r := &Replay{
		identity:   identity{commissions: commissions},
		workspaces: map[fingerprint]fingerprint{}, trusted: map[fingerprint]fingerprint{},
		running: map[fingerprint]uint64{}, requests: map[fingerprint]request{},
	}
	if run, partial := strings.CutPrefix(scope, format.RunPrefix); partial {
		r.scopeRun = format.Encode(run)
	}
	return r
}

// A kind is what replay does with one type of record.
type kind struct {
	fits     func(*Replay, *Record) bool
	apply    func(*Replay, *Record) error
	context  bool // a partial package may hold one that is not of its run
	identity bool // it may come from code that is not commissioned
}

var kinds = map[string]*kind{
	"start": {
		fits: func(_ *Replay, c *Record) bool {
			return areStrings(c.commission) && (c.code == nil || c.code.IsObject())
		},
		apply: (*Replay).start, context: true, identity: true,
	},
	"commission": {
		fits:  func(_ *Replay, c *Record) bool { return areStrings(c.commission) },
		apply: (*Replay).commission, context: true, identity: true,
	},
	"run": {
		fits:  func(_ *Replay, c *Record) bool { return areStrings(c.workspace) },
		apply: (*Replay).run,
	},
	"trust": {
		fits:  func(_ *Replay, c *Record) bool { return areStrings(c.workspace, c.digest) },
		apply: (*Replay).trust, context: true,
	},
	"policy": {
		fits:  func(_ *Replay, c *Record) bool { return areStrings(c.workspace, c.digest) && areSources(c.sources) },
		apply: func(r *Replay, c *Record) error { return r.policies.add(c) }, context: true,
	},
	"decision": {
		fits:  func(r *Replay, c *Record) bool { return c.readDecision(&r.action) },
		apply: (*Replay).decision,
	},
	"request": {
		fits:  func(_ *Replay, c *Record) bool { return areStrings(c.request, c.actionHash) && isExpiry(c.expires) },
		apply: (*Replay).request, context: true,
	},
	"answer": {
		fits: func(_ *Replay, c *Record) bool {
			return areStrings(c.request, c.actionHash, c.call, c.answer) && isAnswerer(c.by) && isExpiry(c.expires)
		},
		apply: (*Replay).answer, context: true,
	},
	"use": {
		fits: func(_ *Replay, c *Record) bool {
			return areStrings(c.request, c.actionHash, c.call) && isAnswerer(c.by)
		},
		apply: (*Replay).use, context: true,
	},
	"close": {
		fits:  func(_ *Replay, c *Record) bool { return areStrings(c.request) },
		apply: (*Replay).close, context: true,
	},
	"execution": {
		fits:  func(_ *Replay, c *Record) bool { return areStrings(c.call, c.actionHash) && isBoolean(c.boxed) },
		apply: (*Replay).execution,
	},
	"exit":   {fits: namesCall, apply: (*Replay).exit},
	"result": {fits: namesCall, apply: (*Replay).result},

	"stop": inert, "hosts": inert, "snapshot": inert, "change": inert, "undo": inert, "prune": inert, "checkpoint": inert,
}

func namesCall(_ *Replay, c *Record) bool { return areStrings(c.call) }

var inert = &kind{fits: func(*Replay, *Record) bool { return true }, apply: func(*Replay, *Record) error { return nil }}

// Step replays the record with this index. An error is a [format.Result], after which the replay is of no more use.
func (r *Replay) Step(index uint64, c *Record) error {
	if !format.IsTime(c.time.Spelling()) || !c.kind.IsString() || !areStrings(c.run, c.tenant) {
		return format.MalformedRecord
	}
	k := kinds[string(c.kind.Spelling())]
	if k == nil {
		return format.UnknownRecord
	} else if !k.fits(r, c) {
		return format.MalformedRecord
	}
	r.index = index
	if r.counted = r.scopeRun == nil || c.run.Is(string(r.scopeRun.Spelling())); !r.counted && !k.context {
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
	if len(r.requests) > maxRequests || len(r.workspaces)+len(r.trusted)+len(r.running) > maxTracked {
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
	case r.scopeRun != nil && !r.sawRun:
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
