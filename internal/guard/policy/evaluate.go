package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cedar-policy/cedar-go"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/verify/format"
)

// A Question is all that a verdict depends on besides the policy.
type Question struct {
	Agent     string          `json:"agent"`
	Tool      string          `json:"tool"`
	Workspace string          `json:"workspace"`
	Effects   []action.Effect `json:"effects"`
	Shell     bool            `json:"shell,omitzero"` // the action is a shell command
	Boxed     bool            `json:"boxed,omitzero"` // and Writ's box can hold it
	Draw      *format.Draw    `json:"draw,omitzero"`  // on a shared resource, which mandates and constraints see, and rules do not
}

var unpermitted = &Rule{ID: "no-permit", Verdict: Deny, Reason: "No rule permits it."}

var sharedOpening = &Rule{
	ID: "shared-opening", Verdict: Review, Risk: Medium, Reason: "It would share what a rule opens for another part of the command.",
}

// Decide judges each effect, and gives the action the strictest of their verdicts.
func (p *Policy) Decide(q Question) Decision {
	if len(q.Effects) == 0 {
		decision := Decision{Verdict: Allow, Reasons: []Reason{{Rule: "no-effect", Message: "It touches nothing outside the conversation."}}}
		if q.Boxed && p.Contains {
			decision.Verdict = Contain
		}
		return decision
	}
	var deciding []*Rule
	causes := map[*Rule][]int{}
	for i, effect := range q.Effects {
		rules, err := p.judge(q, effect)
		if err != nil {
			return Refusal("policy-error", err)
		}
		for _, rule := range rules {
			if causes[rule] == nil {
				deciding = append(deciding, rule)
			}
			causes[rule] = append(causes[rule], i)
		}
	}
	if riders := findRiders(q, causes); riders != nil {
		deciding, causes[sharedOpening] = append(deciding, sharedOpening), riders
	}
	slices.SortStableFunc(deciding, func(a, b *Rule) int { return compareStrictness(b, a) })
	decision := Decision{Verdict: deciding[0].Verdict, Risk: deciding[0].Risk}
	for _, rule := range deciding {
		if rule.Verdict == decision.Verdict {
			decision.Quorum = Quorum{max(decision.Approvers, rule.Approvers), decision.Independent || rule.Independent}
			first := q.Effects[causes[rule][0]]
			decision.Reasons = append(decision.Reasons, Reason{
				Rule: rule.ID, Risk: rule.Risk, Message: rule.Reason, Part: cmp.Or(first.Source, first.Target), Effects: causes[rule],
			})
		}
	}
	return decision
}

// findRiders returns the unproven programs that a contain rule covers, if a plain
// permit opens the box for some other part. One box holds the whole command.
func findRiders(q Question, causes map[*Rule][]int) (riders []int) {
	var openedFor []string
	var contained []int
	for rule, positions := range causes {
		for _, i := range positions {
			switch e := q.Effects[i]; {
			case rule.Verdict == Allow && opens(e):
				openedFor = append(openedFor, e.Command)
			case rule.Verdict == Contain && (e.Kind == action.Unknown || e.Kind == action.Execute && !e.Has(action.Reader) && !e.Has(action.Modelled)):
				contained = append(contained, i)
			}
		}
	}
	for _, i := range contained {
		if command := q.Effects[i].Command; openedFor != nil && (command == "" || !slices.Contains(openedFor, command)) {
			riders = append(riders, i)
		}
	}
	slices.Sort(riders)
	return riders
}

func opens(e action.Effect) bool {
	isFile := e.Kind == action.Read || e.Kind == action.Write || e.Kind == action.Delete
	return e.Kind == action.Network || e.Kind == action.Secret || isFile && e.Zone != action.Workspace
}

// Uncontained returns the positions of the effects that the box is not meant to
// stop: those that a rule allows, or puts to a person.
func (p *Policy) Uncontained(q Question) (positions []int) {
	for i, effect := range q.Effects {
		if rules, err := p.judge(q, effect); err == nil && slices.MaxFunc(rules, compareStrictness).Verdict != Contain {
			positions = append(positions, i)
		}
	}
	return positions
}

// ForbidsMore reports whether some added forbid matches an effect, and not the other.
func (p *Policy) ForbidsMore(q Question, effect, other action.Effect) bool {
	matched, err := p.matching(p.added, q, effect)
	already, _ := p.matching(p.added, q, other) // an error denies the other anyway
	return err != nil || slices.ContainsFunc(matched, func(rule *Rule) bool { return rule.Forbids && !slices.Contains(already, rule) })
}

// judge returns the rules that settle one effect: every forbid that matches, and
// the most generous permit unless a forbid is at least as strict.
func (p *Policy) judge(q Question, effect action.Effect) ([]*Rule, error) {
	matched, err := p.matchingBuiltin(q, effect)
	if err != nil {
		return nil, err
	}
	added, err := p.matching(p.added, q, effect)
	if err != nil {
		return nil, err
	}
	var forbids, permits []*Rule
	for _, rule := range slices.Concat(matched, added) {
		if rule.Forbids {
			forbids = append(forbids, rule)
		} else if rule.Verdict != Contain || q.Boxed {
			permits = append(permits, rule)
		}
	}
	permit := unpermitted
	if len(permits) > 0 {
		permit = slices.MinFunc(permits, compareStrictness)
	}
	if slices.ContainsFunc(forbids, func(forbid *Rule) bool { return compareStrictness(forbid, permit) >= 0 }) {
		return forbids, nil
	}
	return append(forbids, permit), nil
}

// A shape is an effect without its names.
type shape struct {
	kind         action.Kind
	zone         action.Zone
	traits       string
	shell, boxed bool
}

func (p *Policy) matchingBuiltin(q Question, effect action.Effect) ([]*Rule, error) {
	key := shape{kind: effect.Kind, zone: effect.Zone, shell: q.Shell, boxed: q.Boxed}
	for _, trait := range effect.Traits {
		key.traits += string(trait) + " "
	}
	if known, ok := p.shapes.Load(key); ok {
		return known.([]*Rule), nil
	}
	matched, err := p.matching(p.builtin, Question{Shell: q.Shell, Boxed: q.Boxed}, action.Effect{Kind: effect.Kind, Zone: effect.Zone, Traits: effect.Traits})
	if err == nil {
		p.shapes.Store(key, matched)
	}
	return matched, err
}

// matching returns the rules of a set that match, in the order of their files.
func (p *Policy) matching(set ruleSet, q Question, effect action.Effect) ([]*Rule, error) {
	if len(set.forbids)+len(set.permits) == 0 {
		return nil, nil
	}
	entities, request := describe(q, effect)
	var positions []int
	for _, rules := range []cedar.PolicyMap{set.forbids, set.permits} {
		_, diagnostic := cedar.Authorize(rules, entities, request)
		// Cedar skips a rule that fails, even a forbid.
		if len(diagnostic.Errors) > 0 {
			failure := slices.MinFunc(diagnostic.Errors, func(a, b cedar.DiagnosticError) int { return p.byID[a.PolicyID] - p.byID[b.PolicyID] })
			return nil, fmt.Errorf("%s: %s", p.Rules[p.byID[failure.PolicyID]].Position, failure.Message)
		}
		for _, reason := range diagnostic.Reasons {
			positions = append(positions, p.byID[reason.PolicyID])
		}
	}
	slices.Sort(positions)
	matched := make([]*Rule, len(positions))
	for i, position := range positions {
		matched[i] = &p.Rules[position]
	}
	return matched, nil
}
