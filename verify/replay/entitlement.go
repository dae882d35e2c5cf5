package replay

import (
	"slices"

	"github.com/writ/writ/verify/format"
	"github.com/writ/writ/verify/rules"
)

// checkWithTeam asks of a decision that is no denial whether it had the mandates, the reservation and the people that it needs.
func (r *Replay) checkWithTeam(c *Record, recorded rules.Rank, route string, quorum rules.Quorum) {
	t, draw := &r.team, r.decoded.draw
	if t.registry == nil && draw == nil && quorum.Approvers == 0 {
		return
	}
	n := r.needOf(c)
	if t.usesMandates() && len(r.action.Effects) > 0 && !t.entitlesAgent(printOf(c.mandate), c, n) {
		r.falseAuthorization("action-without-mandate")
	}
	if draw == nil && slices.ContainsFunc(r.action.Effects, t.registry.isNamedBy) || draw != nil && !t.registry.offers(draw) {
		r.falseAuthorization("draw-misread")
	}
	var used *reservation
	if draw != nil && (recorded <= rules.Contain || route == "granted" || route == "continued") {
		if held := t.held[printOf(c.reserved)]; t.serves(held, c, n) {
			used, held.used = held, true
		} else {
			r.falseAuthorization("draw-without-reservation")
		}
	}
	if route == "prompted" && (draw != nil || quorum.Approvers > 0 || t.usesMandates()) {
		r.falseAuthorization("prompt-not-enough")
	}
	if q, fits := r.fitting(c); route == "granted" && fits {
		r.checkApprovers(q, quorum, n, used)
	}
}

func (r *Replay) needOf(c *Record) *need {
	n := &need{time: c.now(), workspace: c.workspace.Text(), draw: r.decoded.draw}
	for i := range r.action.Effects {
		e := &r.action.Effects[i]
		if kind := format.Name(rules.Kinds[e.Kind]); !slices.Contains(n.kinds, kind) && (n.draw == nil || !executes(e)) {
			n.kinds = append(n.kinds, kind)
		}
	}
	if n.draw != nil {
		n.kinds = append(n.kinds, n.draw.Kind)
	}
	return n
}

var anyAgent, operator = printOfText("agent:*"), printOfText(byOperator)

// entitles reports whether a mandate covers the need, and is held by one of the holders.
func (t *team) entitles(id fingerprint, n *need, holders ...fingerprint) bool {
	m := t.mandates[id]
	return t.covers(m, n) && slices.Contains(holders, m.holder)
}

func (t *team) entitlesAgent(id fingerprint, c *Record, n *need) bool {
	return t.entitles(id, n, anyAgent, printOfText("agent:"+c.agent.Text()))
}

// serves reports whether there is a reservation, and it is for this decision.
func (t *team) serves(held *reservation, c *Record, n *need) bool {
	switch {
	case held == nil || t.registry == nil || held.used || held.actionHash != printOf(c.actionHash) || !held.draw.Equal(*n.draw):
		return false
	case held.registry != printOfText(t.registry.id) || held.until <= n.time:
		return false
	case t.usesMandates():
		return len(held.mandates) > 0 && held.mandates[0] == printOf(c.mandate)
	}
	// Even here the first mandate chooses the drawer, so it may not be somebody else's.
	return len(held.mandates) == 0 || t.entitlesAgent(held.mandates[0], c, n)
}

func (r *Replay) checkApprovers(q request, quorum rules.Quorum, n *need, used *reservation) {
	t, b := &r.team, r.current(q.ballot)
	entitled := func(id fingerprint, holders ...fingerprint) bool {
		// A mandate that the reservation leaves out would draw nothing from its total.
		return !t.usesMandates() || t.entitles(id, n, holders...) && (used == nil || slices.Contains(used.mandates, id))
	}
	var owner fingerprint
	if t.hub != nil {
		owner = printOfPerson(t.hub.Owner)
	}
	var counted uint8
	for _, v := range b.votes {
		if (!quorum.Independent || v.person != owner) && entitled(v.mandate, v.person) {
			counted++
		}
	}
	switch {
	case quorum.Approvers > 0 && (counted < quorum.Approvers || q.state == forRun):
		r.falseAuthorization("too-few-approvers")
	case counted == 0 && !entitled(b.mandate, operator, owner):
		r.falseAuthorization("approval-without-mandate")
	}
}
