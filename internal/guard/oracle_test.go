package guard_test

import (
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/evidence/ledger"
)

// A line is as much of a record as the oracle needs to put events in order.
type line struct {
	Type, Call, Route, State, ActionHash string

	Time        time.Time
	Reservation struct{ ActionHash string }
	Statement   struct {
		Body struct {
			Registry   struct{ Serial int }
			Revocation struct{ Mandate string }
			Resolution struct{ Conflict string }
		}
	}
}

// An oracle adds up what the agents were let do, from their own intents and with none of the detector's code.
type oracle struct {
	*market
	floor                      int // zero with no registry
	drawn, unexcused, byHolder map[string]int
	ended                      map[string]bool   // by holder
	excuse                     map[string]string // by action hash
}

// audit returns what was drawn on each resource since the last leaving.
func (m *market) audit() map[string]int {
	o := oracle{market: m}
	holders := map[string]string{string(mandateOf("operator").id()): "operator", string(mandateOf("agent:codex").id()): "codex"}
	for record, err := range m.Ledger.Records(ledger.Filter{}) {
		var l line
		m.must(err)
		m.must(json.Unmarshal(record.Body, &l, json.MatchCaseInsensitiveNames(true)))
		switch body := l.Statement.Body; {
		case l.Type == "leave":
			o.floor = 0
			m.seen["leave"]++
		case body.Registry.Serial == 1:
			o = oracle{m, 25, map[string]int{}, map[string]int{}, map[string]int{}, map[string]bool{}, map[string]string{}}
		case body.Registry.Serial == 2:
			o.floor, o.excuse, o.ended["claude"] = 40, map[string]string{}, true
		case body.Revocation.Mandate != "":
			o.ended[holders[body.Revocation.Mandate]] = true
		case body.Resolution.Conflict != "":
			o.excuse[m.resolved[body.Resolution.Conflict]] = "resolution"
		case l.State == "overridden" && m.held[l.Reservation.ActionHash].agent == "claude":
			o.excuse[l.Reservation.ActionHash] = "precedence"
		case l.Type == "decision" && m.through[l.Call] && o.floor > 0:
			o.checkMandates(l, m.intents[l.Call])
			o.checkConstraints(l, m.intents[l.Call])
		}
	}
	return o.drawn
}

func (o *oracle) checkMandates(l line, i intent) {
	holders := map[string][]string{"claude": {"claude"}, "codex": {"codex"}, "gemini": {"gemini", "codex"}}[i.agent]
	if l.Route == "granted" {
		holders = append(holders, "operator")
		o.seen["granted"]++
	}
	if i.resource != "account" {
		i.amount = 0
	}
	for _, holder := range holders {
		terms := map[string]struct{ each, total, hours int }{"claude": {60, 130, 99}, "codex": {40, 70, 99}, "gemini": {20, 30, 3}, "operator": {60, 90, 5}}[holder]
		if o.byHolder[holder] += i.amount; o.ended[holder] || l.Time.Sub(epoch).Hours() >= float64(terms.hours) || o.byHolder[holder] > terms.total || i.amount > terms.each {
			o.t.Errorf("%+v went beyond the mandate of %s, which has drawn %d", i, holder, o.byHolder[holder])
		}
	}
}

func (o *oracle) checkConstraints(l line, i intent) {
	o.drawn[i.resource] += i.amount
	if why := o.excuse[l.ActionHash]; why != "" {
		delete(o.excuse, l.ActionHash)
		o.seen[why]++
		return
	}
	// A grant keeps its place ahead of what was set aside while it was in flight.
	sum, hours := o.drawn[i.resource], l.Time.Sub(epoch).Hours()
	if o.unexcused[i.resource] += i.amount; l.Route == "granted" {
		sum = o.unexcused[i.resource]
	}
	if map[string]bool{"account": 100-sum < o.floor, "cloud": sum > 50, "production": hours >= 2 && hours < 4}[i.resource] {
		o.t.Errorf("%+v broke a constraint, with %d drawn at hour %.1f", i, sum, hours)
	}
}
