package console

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/writ/writ/internal/console/index"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/narrate"
)

const (
	kindsWeighed  = 16
	kindsShown    = 6
	maxSuggested  = 256
	replayedAll   = 1000 // of the newest actions in a workspace
	replayedAlike = 200  // and of the newest reviews like the one that a rule is made from
	examplesShown = 10
)

// An interruption is the reviews that one rule would end, or some alike that none would.
type interruption struct {
	guard.Suggestion
	Example index.Action
	Times   int
	Share   int    // of the commonest, in percent
	Fault   string // why today's policy cannot be read
}

func (i interruption) Brief() string {
	return narrate.Action(i.Example.Tool, i.Example.Summary, i.Example.Question)
}

// Ended reports whether today's policy no longer asks.
func (i interruption) Ended() bool { return i.Fault == "" && i.Verdict != policy.Review }

// NoRule says why there is none.
func (i interruption) NoRule() string {
	switch {
	case i.Fault != "":
		return "The policy cannot be read: " + i.Fault
	case i.Unattended():
		return "Ended: today's policy lets this run."
	case i.Ended():
		return "Today's policy denies this."
	case i.Risk == policy.High:
		return "No rule is offered for a high risk."
	}
	return "No one narrow rule would end this."
}

// suggestions are remembered by policy and kind, as each one compiles a policy.
type suggestions struct {
	mu    sync.Mutex
	known map[string]guard.Suggestion
}

func (s *suggestions) of(rules guard.Rules, kind index.Kind, q policy.Question) guard.Suggestion {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := fmt.Sprint(rules.Digest, kind)
	if _, known := s.known[key]; !known {
		if s.known == nil || len(s.known) >= maxSuggested {
			s.known = map[string]guard.Suggestion{}
		}
		s.known[key] = rules.Suggest(q)
	}
	return s.known[key]
}

func (a *activity) interruptions(g *guard.Guard, x index.View, since time.Time) (all []interruption, err error) {
	asks, err := x.Asks(since, kindsWeighed)
	if err != nil {
		return nil, err
	}
	for _, ask := range asks {
		i := interruption{Times: ask.Times}
		if i.Example, err = index.ActionAt(g.Ledger.Reader, ask.Last); err != nil {
			return nil, err
		}
		if rules, err := g.Rules(i.Example.Workspace); err != nil {
			i.Fault = sentence(err)
		} else {
			i.Suggestion = a.suggestions.of(rules, ask.Kind, i.Example.Question)
		}
		if same := slices.IndexFunc(all, func(other interruption) bool { return i.Rule != nil && other.Digest == i.Digest }); same >= 0 {
			all[same].Times += i.Times
		} else {
			all = append(all, i)
		}
	}
	// What no longer asks gives way to what still does.
	weight := func(i interruption) int { return map[bool]int{false: i.Times}[i.Ended()] }
	slices.SortStableFunc(all, func(a, b interruption) int { return weight(b) - weight(a) })
	all = all[:min(len(all), kindsShown)]
	for i := range all {
		all[i].Share = max(1, 100*all[i].Times/slices.MaxFunc(all, func(a, b interruption) int { return a.Times - b.Times }).Times)
	}
	return all, nil
}

// A rulePage is a rule, and what it would have changed.
type rulePage struct {
	interruption
	File              string
	All, Alike, Tried int
	Changes           map[string]int // by what becomes what
	Changed           int
	Examples          []redecided
}

type redecided struct {
	index.Action
	Without, With policy.Verdict
}

func (r redecided) Brief() string { return narrate.Action(r.Tool, r.Summary, r.Question) }

// example is the recorded review from which a rule is made. The browser never supplies a rule.
func (v *visit) example() (index.Action, error) {
	from, err := v.recordIndex("from")
	if err != nil {
		return index.Action{}, err
	}
	example, err := index.ActionAt(v.console.Guard.Ledger.Reader, from)
	if errors.Is(err, index.ErrNoAction) || err == nil && example.Verdict != policy.Review {
		err = refusal(fmt.Sprintf("Record %d is no review. The Activity page lists what interrupts most.", from))
	}
	return example, err
}

func (v *visit) previewRule(x index.View) (string, any, error) {
	example, err := v.example()
	if err != nil {
		return "", nil, err
	}
	rules, err := v.console.Guard.Rules(example.Workspace)
	if err != nil {
		return "", nil, err
	}
	page := &rulePage{File: v.console.Guard.AlwaysFile(), All: replayedAll, Alike: replayedAlike, Changes: map[string]int{}}
	if page.Example, page.Suggestion = example, rules.Suggest(example.Question); page.Rule != nil {
		err = page.replay(x, rules)
	}
	return "activity-rule", page, err
}

// replay decides recorded questions under today's policy, with the rule and without.
func (p *rulePage) replay(x index.View, rules guard.Rules) error {
	wider, err := rules.With(policy.Source{Layer: policy.User, Path: "new rule", Text: p.Rule.Text})
	recent, _, recentErr := x.Search(index.Query{Workspace: p.Example.Workspace}, p.All)
	alike, _, alikeErr := x.Search(index.Query{Kind: index.KindOf(&p.Example.DecisionRecord)}, p.Alike)
	if err := errors.Join(err, recentErr, alikeErr); err != nil {
		return err
	}
	past := slices.SortedFunc(slices.Values(slices.Concat(recent, alike)), func(a, b index.Action) int { return cmp.Compare(b.Index, a.Index) })
	for _, action := range slices.CompactFunc(past, func(a, b index.Action) bool { return a.Index == b.Index }) {
		if action.Workspace != p.Example.Workspace {
			continue
		}
		p.Tried++
		if r := (redecided{action, rules.Decide(action.Question).Verdict, wider.Decide(action.Question).Verdict}); r.Without != r.With {
			p.Changed++
			p.Changes[fmt.Sprint(r.Without, " to ", r.With)]++
			// Examples that differ show more of a rule's reach.
			if len(p.Examples) < examplesShown && !slices.ContainsFunc(p.Examples, func(shown redecided) bool { return shown.Summary == r.Summary }) {
				p.Examples = append(p.Examples, r)
			}
		}
	}
	return nil
}

func (v *visit) adoptRule() (string, error) {
	example, err := v.example()
	if err != nil {
		return "", err
	}
	rule, err := v.console.Guard.TakeSuggestion(example.Question, v.PostFormValue("digest"))
	return narrate.Always(rule, example.Workspace), err
}
