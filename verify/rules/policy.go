// Package rules gives recorded effects their verdict again, by the recorded
// Cedar rules, as docs/replay.md describes.
package rules

import (
	"errors"
	"slices"
	"strings"

	"github.com/cedar-policy/cedar-go"
	"github.com/cedar-policy/cedar-go/x/exp/ast"

	"github.com/writ/writ/verify/format"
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
	Team       = format.TeamLayer
	TeamNeeds  = format.TeamNeedsLayer
	User       = "user"
	Repository = "repository"
	Untrusted  = "untrusted"
	Needs      = "needs"
)

// Layers lists them all.
var Layers = []string{Profile, Team, TeamNeeds, User, Repository, Untrusted, Needs}

// A Source is one file of rules.
type Source struct{ Layer, Text string }

// A Policy is compiled rules. It is not safe for concurrent use.
type Policy struct {
	Tokens int // in its sources, which is a measure of its size

	broken         bool
	contains       bool // the profile runs every shell command in the box
	underTeam      bool // the machine's own rules can only tighten
	profile, added [len(Kinds)]ruleSet
	shapes         map[shape]match
}

type rule struct {
	cedar  *cedar.Policy
	rank   Rank
	quorum Quorum
	sieve  sieve
}

// Compile never fails: a policy that is broken denies everything.
func Compile(sources []Source) *Policy {
	pieces, tokens, ok := piecesOf(sources)
	if !ok {
		return &Policy{broken: true}
	}
	p := &Policy{Tokens: tokens, shapes: map[shape]match{}}
	p.underTeam = slices.ContainsFunc(sources, func(s Source) bool { return s.Layer == Team })
	for _, piece := range pieces {
		if p.add(piece.Layer, piece.Text) != nil {
			return &Policy{broken: true}
		}
	}
	return p
}

// piecesOf cuts sources into single rules, if they keep to the dialect. The parser needs many times a text's
// size while it works, so the longest come first, before much else is held. Their order means nothing.
func piecesOf(sources []Source) (pieces []Source, tokens int, ok bool) {
	var screen Screen
	for _, source := range sources {
		if source.Layer == Needs || source.Layer == TeamNeeds {
			continue
		}
		texts, fault := screen.split(strings.TrimPrefix(source.Text, "\uFEFF"))
		if fault != nil {
			return nil, 0, false
		}
		for _, text := range texts {
			pieces = append(pieces, Source{source.Layer, text})
		}
	}
	slices.SortFunc(pieces, func(a, b Source) int { return len(b.Text) - len(a.Text) })
	return pieces, screen.Tokens, true
}

var errBroken = errors.New("the policy is broken")

func (p *Policy) add(layer, text string) error {
	parsed, err := cedar.NewPolicyListFromBytes("", []byte(text))
	if err != nil {
		return err
	}
	sets := &p.added
	if layer == Profile {
		sets = &p.profile
	}
	onlyTightens := layer == Untrusted || p.underTeam && (layer == User || layer == Repository)
	for _, policy := range parsed {
		rank, err := rankOf(policy)
		if err != nil {
			return err
		}
		quorum, err := quorumOf(policy)
		if err != nil {
			return err
		}
		if onlyTightens && policy.Effect() == cedar.Permit {
			continue
		}
		p.contains = p.contains || layer == Profile && rank == Contain
		r := &rule{policy, rank, quorum, sieveOf(policy)}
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
		if !slices.Contains([]string{"id", "reason", "review", "contain", "approvers", "independent"}, string(name)) {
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
