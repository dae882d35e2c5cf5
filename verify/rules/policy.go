// Package rules gives recorded effects their verdict again, by the recorded
// Cedar rules, as docs/replay.md describes.
package rules

import (
	"errors"
	"slices"
	"strings"

	"github.com/cedar-policy/cedar-go"
	"github.com/cedar-policy/cedar-go/x/exp/ast"
)

// A Rank orders verdicts from the most generous.
type Rank int8

// The ranks.
const (
	Allow Rank = iota
	Contain
	ReviewLow
	ReviewMedium
	ReviewHigh
	Deny
)

// Risks gives the rank of a review.
var Risks = map[string]Rank{"low": ReviewLow, "medium": ReviewMedium, "high": ReviewHigh}

// The layers from which rules come.
const (
	Profile    = "profile"
	User       = "user"
	Repository = "repository"
	Untrusted  = "untrusted"
	Needs      = "needs"
)

// A Source is one file of rules.
type Source struct{ Layer, Text string }

// A Policy is compiled rules. It is not safe for concurrent use.
type Policy struct {
	broken         bool
	contains       bool // the profile runs every shell command in the box
	profile, added [len(Kinds)]ruleSet
	shapes         map[shape]match
}

type rule struct {
	cedar *cedar.Policy
	rank  Rank
	sieve sieve
}

// Compile never fails: a policy that is broken denies everything.
func Compile(sources []Source) *Policy {
	p := &Policy{shapes: map[shape]match{}}
	var screen Screen
	for _, source := range sources {
		if source.Layer != Needs && p.add(source, &screen) != nil {
			return &Policy{broken: true}
		}
	}
	return p
}

var errBroken = errors.New("the policy is broken")

func (p *Policy) add(source Source, screen *Screen) error {
	text := strings.TrimPrefix(source.Text, "\uFEFF")
	if screen.Check(text) != nil {
		return errBroken
	}
	parsed, err := cedar.NewPolicyListFromBytes("", []byte(text))
	if err != nil {
		return err
	}
	sets := &p.added
	if source.Layer == Profile {
		sets = &p.profile
	}
	for _, policy := range parsed {
		rank, err := rankOf(policy)
		if err != nil {
			return err
		}
		if source.Layer == Untrusted && policy.Effect() == cedar.Permit {
			continue
		}
		p.contains = p.contains || source.Layer == Profile && rank == Contain
		r := rule{policy, rank, sieveOf(policy)}
		for kind := range sets {
			sets[kind].add(Kind(kind), r)
		}
	}
	return nil
}

// namesActions reports whether a rule's scope gives the action only entities that are actions, as Cedar demands.
func namesActions(policy *cedar.Policy) bool {
	var entities []cedar.EntityUID
	switch scope := policy.AST().Action.(type) {
	case ast.ScopeTypeEq:
		entities = append(entities, scope.Entity)
	case ast.ScopeTypeIn:
		entities = append(entities, scope.Entity)
	case ast.ScopeTypeInSet:
		entities = scope.Entities
	}
	return !slices.ContainsFunc(entities, func(e cedar.EntityUID) bool { return !strings.HasSuffix("::"+string(e.Type), "::Action") })
}

func rankOf(policy *cedar.Policy) (Rank, error) {
	notes := policy.Annotations()
	for name := range notes {
		if !slices.Contains([]string{"id", "reason", "review", "contain"}, string(name)) {
			return Deny, errBroken
		}
	}
	risk, reviews := notes["review"]
	_, contains := notes["contain"]
	forbids := policy.Effect() == cedar.Forbid
	switch rank, known := Risks[string(risk)]; {
	case !namesActions(policy), reviews && !known, contains && (reviews || forbids):
		return Deny, errBroken
	case reviews:
		return rank, nil
	case contains:
		return Contain, nil
	case forbids:
		return Deny, nil
	}
	return Allow, nil
}
