package guard

import (
	"errors"
	"fmt"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/guard/shell"
)

// A Suggestion is what these rules say of a past question, and how they could stop asking it.
type Suggestion struct {
	policy.Decision
	Rule   *policy.Narrow // nil unless it is a review, of less than high risk, that one narrow rule would end
	Digest string         // of the rule's text
}

// Suggest finds the rule that an answer of "always" would add.
func (r Rules) Suggest(q policy.Question) Suggestion {
	s := Suggestion{Decision: r.Decide(q)}
	if s.Verdict == policy.Review && s.Risk != policy.High {
		if rule, err := r.Narrow(q, shell.Prefix); err == nil {
			s.Rule, s.Digest = &rule, canon.Digest("writ/rule", []byte(rule.Text))
		}
	}
	return s
}

// TakeSuggestion adds the rule that is suggested for a question, if it is still the one with this digest.
func (g *Guard) TakeSuggestion(q policy.Question, digest string) (policy.Narrow, error) {
	g.answering.Lock()
	defer g.answering.Unlock()
	rules, err := g.Rules(q.Workspace)
	if err != nil {
		return policy.Narrow{}, err
	}
	s := rules.Suggest(q)
	if s.Rule == nil || s.Digest != digest {
		return policy.Narrow{}, fmt.Errorf("%w in the words that were shown, so none was added: look at it again", policy.ErrNoNarrowRule)
	}
	return *s.Rule, errors.Join(g.AddRule(*s.Rule), g.Refresh())
}
