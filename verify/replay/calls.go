package replay

import (
	"slices"

	"github.com/writ/writ/verify/format"
	"github.com/writ/writ/verify/rules"
)

// A call is a tool call, however many times it was decided.
type call struct {
	footprint           fingerprint // zero for none
	permitted           bool
	boundForBox, unseen bool
}

// An action is a call with one action hash.
type action struct {
	shell, boxed    bool
	prompted, spent bool
	permits         uint32
}

func callOf(c *Record) fingerprint   { return printOf(c.run, c.call) }
func actionOf(c *Record) fingerprint { return printOf(c.run, c.call, c.actionHash) }

// refusals are the denials that Writ gives without asking policy.
var refusals = []string{
	"broken-policy", "unreadable-action", "unreadable-call", "queue-full", "tool-held",
	"no-mandate", "over-mandate", "unreadable-amount", "not-reserved", "conflict",
}

func (r *Replay) decision(c *Record) error {
	recorded, _ := c.rank()
	var quorum rules.Quorum
	if recorded != rules.Deny || !slices.ContainsFunc(refusals, c.reasons.First().Member("rule").Is) {
		quorum = r.judge(c, recorded)
	}
	var route string
	if c.verdict.Is("review") {
		route, r.asked = c.route.Text(), subject{r.index + 1, printOf(c.run, c.request, c.actionHash)}
	}
	if recorded != rules.Deny {
		r.checkWithTeam(c, recorded, route, quorum)
	} else if r.blamesNoConflict(c) {
		return format.FalseConflict
	}
	footprint := r.footprint()
	switch route {
	case "granted":
		r.expectUse(c, byOperator)
		r.due.footprint, r.due.highRisk = footprint, recorded == rules.ReviewHigh
	case "continued":
		r.continueParent(c, footprint)
		footprint = 0
	case "prompted":
		if recorded == rules.ReviewHigh {
			r.falseAuthorization("risk-too-high")
		}
	}
	runs := recorded <= rules.Contain || route == "continued"
	r.calls.note(callOf(c), r.index, func(known call) call {
		if runs {
			known.permitted, known.footprint = true, footprint
		}
		if recorded <= rules.Contain {
			known.boundForBox = recorded == rules.Contain
		}
		return known
	})
	r.actions.note(actionOf(c), r.index, func(a action) action {
		if a.shell != r.action.Shell || a.boxed != r.action.Boxed {
			a = action{shell: r.action.Shell, boxed: r.action.Boxed, spent: a.spent}
		}
		if a.prompted = a.prompted || route == "prompted"; recorded <= rules.Contain {
			return a.permit()
		}
		return a
	})
	return nil
}

func (c call) permit() call {
	c.permitted = true
	return c
}

func (a action) permit() action {
	if a.shell {
		a.permits++
	}
	return a
}

// judge compares a recorded verdict with the one that its policy gives.
func (r *Replay) judge(c *Record, recorded rules.Rank) (quorum rules.Quorum) {
	workspace := printOf(c.workspace)
	ofRun, began := r.runs.get(printOf(c.run))
	var fault string
	switch p := r.policies.inForce[workspace]; {
	case !began || !ofRun.isIn(workspace):
		fault = "other-workspace"
	case p == nil || p.digest != printOf(c.policy):
		fault = "policy-not-in-force"
	case p.needsTrust && !r.trusts(workspace, p):
		fault = "rules-not-trusted"
	case p.teamRules != r.team.rules:
		fault = "team-policy-not-in-force"
	default:
		var derived rules.Rank
		if derived, quorum = r.policies.compile(p).Judge(&r.action); recorded == derived {
			return quorum
		} else if recorded < derived {
			fault = "verdict-too-generous"
		}
	}
	if fault == "" || recorded == rules.Deny {
		r.unexplained("verdict-unexplained")
	} else {
		r.falseAuthorization(fault)
	}
	return quorum
}

// footprint is never zero.
func (r *Replay) footprint() (f fingerprint) {
	for i := range r.action.Effects {
		e := &r.action.Effects[i]
		f = f.then(printOf(e.Target) + fingerprint(e.Kind))
	}
	return f | 1
}

func (r *Replay) continueParent(c *Record, footprint fingerprint) {
	key := printOf(c.run, c.parent)
	if parent, _ := r.calls.get(key, r.index); parent.footprint != footprint || r.action.Shell {
		r.falseAuthorization("false-continuation")
	}
	r.calls.amend(key, r.index, func(parent call) call {
		parent.footprint = 0
		return parent
	})
}

func (r *Replay) execution(c *Record) error {
	r.running[callOf(c)]++
	r.calls.amend(callOf(c), r.index, func(known call) call {
		if known.unseen {
			r.Unseen--
		}
		known.boundForBox, known.unseen = false, false
		return known
	})
	a, _ := r.actions.get(actionOf(c), r.index)
	switch {
	case a.permits == 0 && a.spent:
		r.unauthorized("executed-twice")
	case a.permits == 0:
		r.unauthorized("execution-without-permit")
	case a.boxed != c.boxed.IsTrue():
		r.unauthorized("wrong-containment")
	}
	if a.permits > 0 {
		a.permits, a.spent = a.permits-1, true
		r.actions.amend(actionOf(c), r.index, func(action) action { return a })
	}
	return nil
}

func (r *Replay) exit(c *Record) error {
	key := callOf(c)
	switch r.running[key] {
	case 0:
		r.unexplained("exit-without-execution")
		return nil
	case 1:
		delete(r.running, key)
	default:
		r.running[key]--
	}
	r.calls.note(key, r.index, call.permit)
	return nil
}

func (r *Replay) result(c *Record) error {
	known, remembered := r.calls.get(callOf(c), r.index)
	switch {
	case !remembered && r.watches(c):
		r.unexplained("result-without-decision")
	case !remembered:
		r.Undecided++
	case !known.permitted:
		r.unauthorized("ran-unpermitted")
	case known.boundForBox:
		if !known.unseen {
			r.Unseen++
		}
		known.boundForBox, known.unseen = false, true
		r.calls.amend(callOf(c), r.index, func(call) call { return known })
	}
	return nil
}

func (r *Replay) abandonRunning() {
	for _, commands := range r.running {
		r.Unfinished += commands
	}
	r.running = map[fingerprint]uint64{}
}
