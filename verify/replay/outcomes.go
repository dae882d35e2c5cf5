package replay

import (
	"slices"

	"github.com/writ/writ/verify/canonical"
	"github.com/writ/writ/verify/format"
)

// A Completion is work that was admitted.
type Completion struct {
	Commit string `json:"commit"`
	Tree   string `json:"tree"`
}

// An outcome is one that is open.
type outcome struct {
	workspace, plan fingerprint
	basis           fingerprint
	needs           *needs // nil until there is a basis
	waived          set
	round           round
}

// needs are the lists of a basis.
type needs struct{ checks, rules, criteria []fingerprint }

// noNeeds is shared, since such a basis weighs nothing.
var noNeeds = new(needs)

func needsOf(terms canonical.Value) *needs {
	n := needs{printsOf(terms.Member("checks")), printsOf(terms.Member("rules")), printsOf(terms.Member("criteria"))}
	if n.weight() == 0 {
		return noNeeds
	}
	return &n
}

func (n *needs) weight() int {
	if n == nil {
		return 0
	}
	return len(n.checks) + len(n.rules) + len(n.criteria)
}

// A round is the evidence about one tree.
type round struct {
	id, tree       fingerprint
	passed         set
	packets        map[fingerprint]*packet
	asked          int32 // how many questions they have in all
	entered, clear bool
}

type packet struct {
	questions, unpassed []fingerprint
	judged              bool
}

func (o *outcome) weight() int {
	if o == nil {
		return 0
	}
	return 1 + o.needs.weight() + len(o.waived) + len(o.round.passed) + len(o.round.packets) + int(o.round.asked)
}

// onOutcome applies a step that takes a record's outcome, and returns it. Either is nil if it is not open.
func onOutcome(step func(*Replay, *Record, *outcome) *outcome) func(*Replay, *Record) error {
	return func(r *Replay, c *Record) error {
		key := printOf(c.outcome)
		r.weight -= r.outcomes[key].weight()
		if o := step(r, c, r.outcomes[key]); o == nil {
			delete(r.outcomes, key)
		} else {
			r.outcomes[key], r.weight = o, r.weight+o.weight()
		}
		return nil
	}
}

func printsOf(list canonical.Value) (prints []fingerprint) {
	for element := range list.Elements() {
		prints = append(prints, printOf(element))
	}
	return prints
}

func (o *outcome) holds(c *Record) bool {
	return o != nil && o.needs != nil && o.basis == printOf(c.basis)
}

// enters reports whether the record holds, and if so makes its round the present one.
func (o *outcome) enters(c *Record) bool {
	if !o.holds(c) {
		return false
	}
	if id := printOf(c.tree, c.round); !o.round.entered || o.round.id != id {
		o.round = round{id: id, tree: printOf(c.tree), entered: true}
	}
	return true
}

func (*Replay) propose(c *Record, _ *outcome) *outcome {
	plan := c.plan
	if plan == nil {
		plan = canonical.Value("{}")
	}
	return &outcome{workspace: printOf(c.workspace), plan: printOfText(format.PlanDigest.Digest(plan))}
}

func (r *Replay) approve(c *Record, o *outcome) *outcome {
	term := func(name string) fingerprint { return printOf(c.terms.Member(name)) }
	if o == nil || o.plan != term("plan") || o.workspace != printOf(c.workspace) || o.workspace != term("workspace") || term("outcome") != printOf(c.outcome) {
		r.withoutEvidence("basis-without-plan")
		return o
	}
	return &outcome{workspace: o.workspace, plan: o.plan, basis: printOfText(format.BasisDigest.Digest(c.terms)), needs: needsOf(c.terms)}
}

func (*Replay) check(c *Record, o *outcome) *outcome {
	if !o.enters(c) {
		return o
	}
	if c.passed.IsTrue() {
		o.round.passed.add(printOf(c.name))
	} else {
		o.round.passed.remove(printOf(c.name))
		o.round.clear = false
	}
	return o
}

func (*Replay) packet(c *Record, o *outcome) *outcome {
	if o.enters(c) && o.round.packets[printOf(c.packet)] == nil {
		if o.round.packets == nil {
			o.round.packets = map[fingerprint]*packet{}
		}
		p := &packet{questions: printsOf(c.questions), unpassed: printsOf(c.questions)}
		o.round.packets[printOf(c.packet)], o.round.asked = p, o.round.asked+int32(len(p.questions))
	}
	return o
}

func (r *Replay) judgment(c *Record, o *outcome) *outcome {
	var p *packet
	if o.holds(c) {
		p = o.round.packets[printOf(c.packet)]
	}
	if p == nil || p.judged {
		r.withoutEvidence("judgment-without-packet")
		return o
	}
	passed := printsOf(c.passed)
	p.judged, p.unpassed = true, slices.DeleteFunc(p.unpassed, func(q fingerprint) bool { return slices.Contains(passed, q) })
	return o
}

func (r *Replay) waiver(c *Record, o *outcome) *outcome {
	if !o.holds(c) {
		r.withoutEvidence("waiver-without-basis")
		return o
	}
	for _, question := range printsOf(c.questions) {
		o.waived.add(question)
	}
	return o
}

func (r *Replay) gate(c *Record, o *outcome) *outcome {
	holds := o.enters(c)
	if holds {
		o.round.clear = c.clear.IsTrue()
	}
	if c.clear.IsTrue() && (!holds || !o.isSupported(printsOf(c.untouched))) {
		r.falseAuthorization("clear-without-evidence")
	}
	return o
}

func (o *outcome) isSupported(untouched []fingerprint) bool {
	passed := map[fingerprint]bool{} // by each question that was asked
	for _, p := range o.round.packets {
		for _, question := range p.questions {
			passed[question] = true
		}
	}
	for _, p := range o.round.packets {
		for _, question := range p.unpassed {
			passed[question] = false
		}
	}
	unsettled := func(question fingerprint) bool {
		pass, asked := passed[question]
		return !o.waived.has(question) && !pass && (asked || !slices.Contains(untouched, question) || slices.Contains(o.needs.criteria, question))
	}
	return !slices.ContainsFunc(slices.Concat(o.needs.rules, o.needs.criteria), unsettled) &&
		!slices.ContainsFunc(o.needs.checks, func(name fingerprint) bool { return !o.round.passed.has(name) })
}

func (r *Replay) completion(c *Record, o *outcome) *outcome {
	if !o.holds(c) || o.workspace != printOf(c.workspace) || !o.round.clear || o.round.tree != printOf(c.tree) {
		r.falseAuthorization("completion-without-gate")
	}
	r.Completed = &Completion{Commit: c.commit.Text(), Tree: c.tree.Text()}
	return nil
}
