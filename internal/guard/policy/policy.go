// Package policy turns effects into a verdict, by Cedar rules.
//
// Cedar has two answers and Writ has more, so a rule may carry @review("RISK").
// On a permit it means "once a person approves", and a plain permit outranks it.
// On a forbid it means "unless a person approves", and no permit outranks it.
// A permit with @contain means "in Writ's box", and counts only where there is one.
// So the most generous permit meets the strictest forbid, and as in Cedar the
// forbid wins.
package policy

import (
	"embed"
	"fmt"
	"path"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/cedar-policy/cedar-go"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/verify/format"
	"github.com/writ/writ/verify/rules"
)

// A Layer is where rules come from.
type Layer string

// The layers.
const (
	Profile Layer = "profile"
	// Team is signed by a root of the registry. Beside it, the next two can only forbid.
	Team       Layer = format.TeamLayer
	User       Layer = "user"
	Repository Layer = "repository"
	// Untrusted is a repository's layer until an operator trusts its exact
	// content. Its permits are left out.
	Untrusted Layer = "untrusted"
	// Needs is what a trusted repository asks of the box. It holds no rules,
	// but a change to it is a change of policy.
	Needs Layer = "needs"
	// TeamNeeds takes the place of that under a team's policy.
	TeamNeeds Layer = format.TeamNeedsLayer
)

// A Source is one file of rules.
type Source struct {
	Layer Layer  `json:"layer"`
	Path  string `json:"path"`
	Text  string `json:"text"`
}

//go:embed profiles/*.cedar
var profiles embed.FS

// Builtin returns the sources of a profile.
func Builtin(profile string) ([]Source, error) {
	var sources []Source
	for _, name := range []string{"base.cedar", profile + ".cedar"} {
		text, err := profiles.ReadFile(path.Join("profiles", name))
		if err != nil {
			return nil, fmt.Errorf("there is no profile %q", profile)
		}
		sources = append(sources, Source{Layer: Profile, Path: name, Text: string(text)})
	}
	return sources, nil
}

// A Policy is the rules in force for one workspace. It never changes.
type Policy struct {
	Sources []Source
	Digest  string
	Rules   []Rule
	// Contains says that the profile runs every shell command in the box.
	Contains bool

	builtin, added ruleSet
	byID           map[cedar.PolicyID]int
	// Built-in rules see only an effect's shape, so they are asked once for each.
	shapes sync.Map
}

// A ruleSet keeps permits apart, as Cedar would hide them behind any forbid that matches.
type ruleSet struct{ permits, forbids cedar.PolicyMap }

func newRuleSet() ruleSet { return ruleSet{cedar.PolicyMap{}, cedar.PolicyMap{}} }

// Compile parses the sources and checks them against the schema.
// Its errors name the file and the line.
func Compile(sources []Source) (*Policy, error) {
	p := &Policy{Sources: sources, builtin: newRuleSet(), added: newRuleSet(), byID: map[cedar.PolicyID]int{}}
	underTeam := slices.ContainsFunc(sources, func(s Source) bool { return s.Layer == Team })
	screen := &rules.Screen{Tokens: builtinTokens}
	for _, source := range sources {
		if !utf8.ValidString(source.Text) {
			return nil, fmt.Errorf("%s:1: the file is not UTF-8: save it in that encoding", source.Path)
		}
		if source.Layer == Needs || source.Layer == TeamNeeds {
			continue
		}
		parsed, err := parse(source, screen)
		if err != nil {
			return nil, err
		}
		set := p.added
		if source.Layer == Profile {
			set = p.builtin
		}
		for _, rule := range parsed {
			id := cedar.PolicyID(rule.ID)
			if first, taken := p.byID[id]; taken {
				return nil, fmt.Errorf("%s: the id %q is also used at %s", rule.Position, rule.ID, p.Rules[first].Position)
			}
			rule.InForce = rule.Forbids || rule.Layer == Profile || rule.Layer == Team || !underTeam && rule.Layer != Untrusted
			p.Contains = p.Contains || rule.Verdict == Contain && rule.Layer == Profile
			p.byID[id] = len(p.Rules)
			p.Rules = append(p.Rules, rule)
			if rule.Forbids {
				set.forbids[id] = rule.cedar
			} else if rule.InForce {
				set.permits[id] = rule.cedar
			}
		}
	}
	var err error
	p.Digest, err = Digest(sources)
	return p, err
}

// Digest names the exact content of some sources.
func Digest(sources []Source) (string, error) {
	data, err := canon.Marshal(sources)
	return string(format.PolicyDigestLabel.Digest(data)), err
}

// With returns the policy that one more source would give.
func (p *Policy) With(source Source) (*Policy, error) {
	return Compile(append(slices.Clone(p.Sources), source))
}
