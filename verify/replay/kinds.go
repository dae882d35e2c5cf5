package replay

import "regexp"

var objectID = regexp.MustCompile(`^[0-9a-f]{40}([0-9a-f]{24})?$`)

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
			return areStrings(c.commission) && isObject(c.code)
		},
		apply: (*Replay).start, context: true, identity: true,
	},
	"commission": {
		fits:  func(_ *Replay, c *Record) bool { return areStrings(c.commission) },
		apply: (*Replay).commission, context: true, identity: true,
	},
	"run": {
		fits:  func(_ *Replay, c *Record) bool { return areStrings(c.workspace) && isBoolean(c.joined) },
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
		fits:  func(r *Replay, c *Record) bool { return c.readDecision(&r.action) && r.readDraw(c) },
		apply: (*Replay).decision,
	},
	"request": {
		fits:  func(_ *Replay, c *Record) bool { return areStrings(c.request, c.actionHash) && isExpiry(c.expires) },
		apply: (*Replay).request, context: true,
	},
	"answer": {
		fits: func(_ *Replay, c *Record) bool {
			return areStrings(c.request, c.actionHash, c.call, c.answer, c.mandate) && isAnswerer(c.by) && isExpiry(c.expires)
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

	"outcome": {
		fits:  func(_ *Replay, c *Record) bool { return areStrings(c.workspace) && isObject(c.plan) },
		apply: onOutcome((*Replay).propose),
	},
	"basis": {
		fits:  func(_ *Replay, c *Record) bool { return areStrings(c.workspace) && areTerms(c.terms) },
		apply: onOutcome((*Replay).approve),
	},
	"abandon": {fits: inert.fits, apply: onOutcome(func(*Replay, *Record, *outcome) *outcome { return nil })},
	"check": {
		fits: func(_ *Replay, c *Record) bool {
			return areStrings(c.basis, c.tree, c.round, c.name) && isBoolean(c.passed)
		},
		apply: onOutcome((*Replay).check),
	},
	"packet": {
		fits: func(_ *Replay, c *Record) bool {
			return areStrings(c.basis, c.tree, c.round, c.packet) && areLists(c.questions)
		},
		apply: onOutcome((*Replay).packet),
	},
	"judgment": {
		fits:  func(_ *Replay, c *Record) bool { return areStrings(c.basis, c.packet) && areLists(c.passed) },
		apply: onOutcome((*Replay).judgment),
	},
	"waiver": {
		fits:  func(_ *Replay, c *Record) bool { return areStrings(c.basis) && areLists(c.questions) },
		apply: onOutcome((*Replay).waiver),
	},
	"gate": {
		fits: func(_ *Replay, c *Record) bool {
			return areStrings(c.basis, c.tree, c.round) && isBoolean(c.clear) && areLists(c.untouched)
		},
		apply: onOutcome((*Replay).gate),
	},
	"completion": {
		fits: func(_ *Replay, c *Record) bool {
			return areStrings(c.workspace, c.basis) && objectID.Match(c.tree.Spelling()) && objectID.Match(c.commit.Spelling())
		},
		apply: onOutcome((*Replay).completion),
	},

	"statement":   {fits: (*Replay).readStatement, apply: (*Replay).statement, context: true},
	"join":        {fits: (*Replay).readJoin, apply: (*Replay).join, context: true},
	"leave":       {fits: inert.fits, apply: (*Replay).leave, context: true},
	"reservation": {fits: (*Replay).readReservation, apply: (*Replay).reserve, context: true},
	"conflict":    {fits: (*Replay).readConflict, apply: (*Replay).conflict, context: true},
	"vote":        {fits: (*Replay).readVote, apply: (*Replay).vote, context: true},
	"settle": {
		fits: func(_ *Replay, c *Record) bool {
			return areStrings(c.line.Member("id")) && isBoolean(c.line.Member("spent"))
		},
		apply: (*Replay).settle, context: true,
	},

	"team": inert, "refusal": inert, "sendback": inert, "matrix": inert, "opinion": inert,
	"council": inert, "reply": inert, "conclusion": inert, "pin": inert, "server": inert, "device": inert,
	"attempt": inert, "evidence": inert, "census": inert, "archive": inert,
	"stop": inert, "hosts": inert, "snapshot": inert, "change": inert, "undo": inert, "prune": inert, "checkpoint": inert,
}

func namesCall(_ *Replay, c *Record) bool { return areStrings(c.call) }

var inert = &kind{fits: func(*Replay, *Record) bool { return true }, apply: func(*Replay, *Record) error { return nil }}
