package mandate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/writ/writ/verify/format"
)

// Idle says which of a mandate's terms give nothing under a registry. A signer has no registry to hand, so a slip shows only here.
func Idle(m *format.Mandate, r *format.Registry) (terms []string) {
	for _, kind := range m.Kinds {
		actions := slices.DeleteFunc(slices.Clone(r.Actions), func(a format.Mapping) bool { return a.Kind != kind })
		drawable := func(a format.Mapping) bool { return !HasAmount(a) || limitOf(m, a.Resource) != nil }
		if len(actions) == 0 && !slices.Contains(format.EffectKinds, kind) {
			terms = append(terms, fmt.Sprintf("%s is no kind of effect, and none of the registry's actions", kind))
		} else if len(actions) > 0 && !slices.ContainsFunc(actions, drawable) {
			terms = append(terms, fmt.Sprintf("%s takes a limit for %s", kind, actions[0].Resource))
		}
	}
	for _, l := range m.Limits {
		if !slices.ContainsFunc(r.Resources, func(s format.Resource) bool { return s.Name == l.Resource }) {
			terms = append(terms, fmt.Sprintf("%s is not among the registry's resources", l.Resource))
		}
	}
	return terms
}

// Gaps says what nobody can do, where the registry demands mandates and none stands for them.
func (s Survey) Gaps() (gaps []string) {
	if s.Registry == nil || !s.Registry.Mandates {
		return nil
	}
	stands := func(forAgent bool) bool {
		return slices.ContainsFunc(s.Mandates, func(m Surveyed) bool { return m.Lapse == "" && strings.HasPrefix(m.Holder, Agent) == forAgent })
	}
	if !stands(true) {
		gaps = append(gaps, "No mandate stands for an agent, so every action is denied.")
	}
	if !stands(false) {
		gaps = append(gaps, "No mandate stands for the operator or a person, so no request can be approved.")
	}
	return gaps
}
