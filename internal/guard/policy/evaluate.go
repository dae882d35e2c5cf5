package policy

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cedar-policy/cedar-go"

	"github.com/writ/writ/internal/guard/action"
)

// A Question is all that a verdict depends on besides the policy.
type Question struct {
	Agent     string          `json:"agent"`
	Tool      string          `json:"tool"`
	Workspace string          `json:"workspace"`
	Effects   []action.Effect `json:"effects"`
}

var unpermitted = &Rule{ID: "no-permit", Verdict: Deny, Reason: "No rule permits it."}

// Decide judges each effect, and gives the action the strictest of their verdicts.
func (p *Policy) Decide(q Question) Decision {
	if len(q.Effects) == 0 {
		return Decision{Verdict: Allow, Reasons: []Reason{{Rule: "no-effect", Message: "It touches nothing outside the conversation."}}}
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
	slices.SortStableFunc(deciding, func(a, b *Rule) int { return compareStrictness(b, a) })
	decision := Decision{Verdict: deciding[0].Verdict, Risk: deciding[0].Risk}
	for _, rule := range deciding {
		if rule.Verdict == decision.Verdict {
			first := q.Effects[causes[rule][0]]
			decision.Reasons = append(decision.Reasons, Reason{
				Rule: rule.ID, Risk: rule.Risk, Message: rule.Reason, Part: cmp.Or(first.Source, first.Target), Effects: causes[rule],
			})
		}
	}
	return decision
}

// judge returns the rules that settle one effect: every forbid that matches, and
// the most generous permit unless a forbid is at least as strict.
func (p *Policy) judge(q Question, effect action.Effect) ([]*Rule, error) {
	entities, request := describe(q, effect)
	forbids, err := p.matching(p.forbids, entities, request)
	if err != nil {
		return nil, err
	}
	permits, err := p.matching(p.permits, entities, request)
	if err != nil {
		return nil, err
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

func (p *Policy) matching(rules cedar.PolicyMap, entities cedar.EntityMap, request cedar.Request) ([]*Rule, error) {
	_, diagnostic := cedar.Authorize(rules, entities, request)
	// Cedar skips a rule that fails, even a forbid.
	if len(diagnostic.Errors) > 0 {
		failure := diagnostic.Errors[0]
		return nil, fmt.Errorf("%s: %s", p.Rules[p.byID[failure.PolicyID]].Position, failure.Message)
	}
	slices.SortFunc(diagnostic.Reasons, func(a, b cedar.DiagnosticReason) int { return p.byID[a.PolicyID] - p.byID[b.PolicyID] })
	matched := make([]*Rule, len(diagnostic.Reasons))
	for i, reason := range diagnostic.Reasons {
		matched[i] = &p.Rules[p.byID[reason.PolicyID]]
	}
	return matched, nil
}

// facts maps each trait to its name in a rule's context.
var facts = func() map[action.Trait]cedar.String {
	names := map[action.Trait]cedar.String{}
	for _, trait := range []action.Trait{
		action.Recursive, action.NamesOnly, action.Vital, action.Everything, action.Guard, action.RunsLater, action.Credentials,
		action.Reader, action.Modelled, action.Privileged, action.Interactive, action.Downloaded, action.Operator,
		action.Destructive, action.CarriesSecret, action.Publishes,
	} {
		names[trait] = cedar.String(strings.ReplaceAll(string(trait), "-", "_"))
	}
	return names
}()

// describe puts an effect in the terms of the schema.
func describe(q Question, e action.Effect) (cedar.EntityMap, cedar.Request) {
	resource := cedar.Entity{UID: resourceOf(e)}
	attributes := cedar.RecordMap{"name": cedar.String(e.Target)}
	if resource.UID.Type == "File" {
		resource.Parents = cedar.NewEntityUIDSet(cedar.NewEntityUID("Zone", cedar.String(cmp.Or(e.Zone, action.Anywhere))))
		attributes["relative"] = cedar.String("")
		if e.Zone == action.Workspace {
			relative := strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(e.Target, q.Workspace)), "/")
			attributes["relative"] = cedar.String(cmp.Or(relative, "."))
		}
	}
	resource.Attributes = cedar.NewRecord(attributes)

	context := make(cedar.RecordMap, 3+len(facts))
	context["workspace"], context["tool"], context["command"] = cedar.String(q.Workspace), cedar.String(q.Tool), cedar.String(e.Command)
	for trait, name := range facts {
		context[name] = cedar.Boolean(e.Has(trait))
	}
	return cedar.EntityMap{resource.UID: resource}, cedar.Request{
		Principal: cedar.NewEntityUID("Agent", cedar.String(q.Agent)),
		Action:    cedar.NewEntityUID("Action", cedar.String(e.Kind)),
		Resource:  resource.UID,
		Context:   cedar.NewRecord(context),
	}
}

func resourceOf(e action.Effect) cedar.EntityUID {
	var kind cedar.EntityType
	switch {
	case e.Kind == action.Execute && e.Has(action.MCP):
		kind = "Tool"
	case e.Kind == action.Execute:
		kind = "Program"
	case e.Kind == action.Network:
		kind = "Host"
	case e.Kind == action.Secret && e.Zone == "":
		kind = "Variable"
	case e.Kind == action.Unknown:
		kind = "Unknown"
	default:
		kind = "File"
	}
	return cedar.NewEntityUID(kind, cedar.String(e.Target))
}
