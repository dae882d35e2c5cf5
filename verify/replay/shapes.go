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
	maxList    = 1000
)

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

func isObject(v canonical.Value) bool { return v == nil || v.IsObject() }

func areLists(values ...canonical.Value) bool {
	for _, v := range values {
		n := 0
		for element := range v.Elements() {
			if n++; n > maxList || !element.IsString() {
				return false
			}
		}
		if !isArray(v) {
			return false
		}
	}
	return true
}

func areTerms(v canonical.Value) bool {
	return isObject(v) && areStrings(v.Member("outcome"), v.Member("workspace"), v.Member("plan")) && areLists(v.Member("checks"), v.Member("rules"), v.Member("criteria"))
}

// decodes fills in a member that must be there, with exactly its shape.
func decodes(v canonical.Value, into any) bool { return v != nil && format.Decode(v, into) == nil }

func isExpiry(v canonical.Value) bool {
	return areStrings(v) && (v.Is("") || format.IsTime(v.Spelling()))
}

func isAnswerer(v canonical.Value) bool { return v.Is(byOperator) || v.Is(byPrompt) }

func areSources(sources canonical.Value) bool {
	n := 0
	for source := range sources.Elements() {
		layer := source.Member("layer").Text()
		if n++; n > maxSources || !areStrings(source.Member("text")) ||
			!slices.Contains(rules.Layers, layer) {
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
		areStrings(r.call, r.parent, r.agent, r.tool, r.workspace, r.policy, r.actionHash, r.request, r.risk, r.route, r.mandate, r.reserved)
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
