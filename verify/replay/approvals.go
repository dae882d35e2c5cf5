package replay

import "cmp"

const (
	byOperator = "operator"
	byPrompt   = "agent-prompt"
)

type state uint8

const (
	open state = iota
	once
	forRun
	rejected
)

var stateAfter = map[string]state{"once": once, "always": once, "run": forRun, "reject": rejected}

type request struct {
	actionHash, run fingerprint
	expires         string
	state           state
	asked           uint64 // the index of the record that it has been held since
	ballot          *ballot
}

func (q request) grants() bool { return q.state == once || q.state == forRun }

func (q request) expiredBy(c *Record) bool { return string(c.time.Spelling()) >= q.expires }

// A subject is what the record with this index would have to be about.
type subject struct {
	index uint64
	about fingerprint
}

// A dueUse is a grant that the very next record must spend, as Writ writes both in one transaction.
type dueUse struct {
	subject
	by        string
	footprint fingerprint
	highRisk  bool
	overruled bool // a prompt's yes after the operator's no, for which Writ starts nothing
}

func aboutUse(c *Record) fingerprint { return printOf(c.run, c.call, c.request, c.actionHash) }

func (r *Replay) expectUse(c *Record, by string) {
	r.due = &dueUse{subject: subject{r.index + 1, aboutUse(c)}, by: by}
}

func (d *dueUse) isMetBy(index uint64, c *Record) bool {
	return c.kind.Is("use") && c.by.Is(d.by) && d.subject == subject{index, aboutUse(c)}
}

func (r *Replay) missDue() {
	r.list(&r.Zeros.ApprovalsWithoutEvidence, Finding{"grant-without-use", r.due.index - 1})
	r.due = nil
}

// fitting returns the held request that has a record's id and action hash.
func (r *Replay) fitting(c *Record) (request, bool) {
	q, held := r.requests[printOf(c.request)]
	return q, held && q.actionHash == printOf(c.actionHash)
}

func (r *Replay) request(c *Record) error {
	earlier, held := r.requests[printOf(c.request)]
	if !held && r.asked != (subject{r.index, printOf(c.run, c.request, c.actionHash)}) {
		r.withoutEvidence("request-without-decision")
	}
	q := request{actionHash: printOf(c.actionHash), run: printOf(c.run), expires: c.expires.Text(), asked: r.index}
	if held {
		q.asked, q.ballot = earlier.asked, earlier.ballot
	} else {
		q.ballot = new(ballot)
	}
	if q.actionHash != earlier.actionHash {
		q.ballot.void()
	}
	if earlier.state == rejected {
		q.state = rejected
	}
	r.requests[printOf(c.request)] = q
	return nil
}

func (r *Replay) close(c *Record) error {
	delete(r.requests, printOf(c.request))
	return nil
}

func (r *Replay) answer(c *Record) error {
	follows := r.operatorAnswers
	if c.by.Is(byPrompt) {
		follows = r.promptAnswers
	}
	if !follows(c) {
		r.withoutEvidence("answer-without-request")
	}
	return nil
}

func (r *Replay) operatorAnswers(c *Record) bool {
	q, fits := r.fitting(c)
	next, known := stateAfter[c.answer.Text()]
	if !fits || !known || q.expiredBy(c) || next != rejected && q.grants() {
		return false
	}
	q.state, q.expires = next, c.expires.Text()
	if r.current(q.ballot).mandate = printOf(c.mandate); next == rejected {
		q.ballot.votes = nil
	}
	r.requests[printOf(c.request)] = q
	return true
}

func (r *Replay) promptAnswers(c *Record) bool {
	id := printOf(c.request)
	q := r.requests[id]
	switch {
	case c.answer.Is("declined"):
		if q.state == open && q.run == printOf(c.run) {
			delete(r.requests, id)
		}
		return true
	case !c.answer.Is("once"):
		return false
	case q.state == open || q.state == once:
		delete(r.requests, id)
	}
	if !r.counted {
		return true
	}
	r.expectUse(c, byPrompt)
	r.due.overruled = q.state == rejected
	a, _ := r.actions.get(actionOf(c), r.index)
	r.actions.amend(actionOf(c), r.index, func(a action) action {
		a.prompted = false
		return a
	})
	return a.prompted
}

func (r *Replay) use(c *Record) error {
	due := r.due // which this record meets, or it would be gone
	r.due = nil
	q, fits := r.fitting(c)
	switch {
	case due == nil:
		r.withoutEvidence("use-without-decision")
	case due.by == byPrompt:
	case !fits || !q.grants():
		r.withoutEvidence("use-without-grant")
	case q.expiredBy(c):
		r.falseAuthorization("grant-expired")
	case q.state == forRun && q.run != printOf(c.run):
		r.falseAuthorization("grant-of-another-run")
	case q.state == forRun && due.highRisk:
		r.falseAuthorization("risk-too-high")
	}
	if c.by.Is(byOperator) && fits && q.state == once {
		delete(r.requests, printOf(c.request))
	}
	if due != nil && !due.overruled {
		r.actions.note(actionOf(c), r.index, action.permit)
	}
	if due != nil {
		r.calls.note(callOf(c), r.index, func(known call) call {
			known.footprint = cmp.Or(due.footprint, known.footprint)
			return known.permit()
		})
	}
	return nil
}
