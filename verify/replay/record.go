package replay

import (
	"slices"

	"github.com/writ/writ/verify/canonical"
	"github.com/writ/writ/verify/format"
	"github.com/writ/writ/verify/rules"
)

const (
	maxEffects = 20_000
	maxSources = 10_000
)

// A Record is the members of a line that replay may read. They point into the line.
type Record struct {
	Index canonical.Value

	time, kind, run, tenant               canonical.Value
	commission, code                      canonical.Value
	workspace, digest, sources            canonical.Value
	call, parent, agent, tool, policy     canonical.Value
	actionHash, request, verdict, risk    canonical.Value
	route, shell, boxed, effects, reasons canonical.Value
	answer, by, expires                   canonical.Value
	length                                int
}

// Read takes a canonical object apart.
func (r *Record) Read(line canonical.Value) {
	*r = Record{length: len(line)}
	for name, value := range line.Members() {
		if member := r.member(name); member != nil {
			*member = value
		}
	}
}

// member is a switch, which is several times as quick as a map.
func (r *Record) member(name []byte) *canonical.Value {
	switch string(name) {
	case "action_hash":
		return &r.actionHash
	case "agent":
		return &r.agent
	case "answer":
		return &r.answer
	case "boxed":
		return &r.boxed
	case "by":
		return &r.by
	case "call":
		return &r.call
	case "code":
		return &r.code
	case "commission":
		return &r.commission
	case "digest":
		return &r.digest
	case "effects":
		return &r.effects
	case "expires":
		return &r.expires
	case "index":
		return &r.Index
	case "parent":
		return &r.parent
	case "policy":
		return &r.policy
	case "reasons":
		return &r.reasons
	case "request":
		return &r.request
	case "risk":
		return &r.risk
	case "route":
		return &r.route
	case "run":
		return &r.run
	case "shell":
		return &r.shell
	case "sources":
		return &r.sources
	case "tenant":
		return &r.tenant
	case "time":
		return &r.time
	case "tool":
		return &r.tool
	case "type":
		return &r.kind
	case "verdict":
		return &r.verdict
	case "workspace":
		return &r.workspace
	}
	return nil
}

// areStrings reports whether each value is a string, or absent.
func areStrings(values ...canonical.Value) bool {
	for _, v := range values {
		if v != nil && !v.IsString() {
			return false
		}
	}
	return true
}

func isBoolean(v canonical.Value) bool { return v == nil || v.IsBoolean() }

func isArray(v canonical.Value) bool { return v == nil || v.IsArray() }

func isExpiry(v canonical.Value) bool {
	return areStrings(v) && (v.Is("") || format.IsTime(v.Spelling()))
}

func isAnswerer(v canonical.Value) bool { return v.Is(byOperator) || v.Is(byPrompt) }

func areSources(sources canonical.Value) bool {
	n := 0
	for source := range sources.Elements() {
		layer := source.Member("layer").Text()
		if n++; n > maxSources || !areStrings(source.Member("text")) ||
			!slices.Contains([]string{rules.Profile, rules.User, rules.Repository, rules.Untrusted, rules.Needs}, layer) {
			return false
		}
	}
	return isArray(sources)
}

// rank returns the recorded verdict and risk.
func (r *Record) rank() (rank rules.Rank, ok bool) {
	switch string(r.verdict.Spelling()) {
	case "allow":
		return rules.Allow, true
	case "contain":
		return rules.Contain, true
	case "review":
		rank, ok = rules.Risks[string(r.risk.Spelling())]
		return rank, ok
	}
	return rules.Deny, r.verdict.Is("deny")
}

// readDecision fills in the action, and reports whether the decision has its shape.
func (r *Record) readDecision(a *rules.Action) bool {
	*a = rules.Action{Agent: r.agent, Tool: r.tool, Workspace: r.workspace, Shell: r.shell.IsTrue(), Boxed: r.boxed.IsTrue(), Effects: a.Effects[:0]}
	for element := range r.effects.Elements() {
		effect, ok := readEffect(element)
		if !ok || len(a.Effects) == maxEffects {
			return false
		}
		a.Effects = append(a.Effects, effect)
	}
	_, ranked := r.rank()
	reason := r.reasons.First()
	return ranked && isBoolean(r.shell) && isBoolean(r.boxed) && isArray(r.effects) && isArray(r.reasons) &&
		(reason == nil || reason.IsObject() && areStrings(reason.Member("rule"))) &&
		areStrings(r.call, r.parent, r.agent, r.tool, r.workspace, r.policy, r.actionHash, r.request, r.risk, r.route)
}

func readEffect(object canonical.Value) (e rules.Effect, ok bool) {
	var kind, traits canonical.Value
	for name, value := range object.Members() {
		switch string(name) {
		case "command":
			e.Command = value
		case "kind":
			kind = value
		case "target":
			e.Target = value
		case "traits":
			traits = value
		case "zone":
			e.Zone = value
		}
	}
	for trait := range traits.Elements() {
		if !trait.IsString() {
			return e, false
		}
		e.Traits |= rules.TraitNamed[string(trait.Spelling())]
	}
	position := slices.IndexFunc(rules.Kinds[:], kind.Is)
	e.Kind = rules.Kind(position)
	return e, position >= 0 && isArray(traits) && areStrings(e.Command, e.Target, e.Zone)
}
