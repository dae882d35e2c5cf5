package rules

import (
	"iter"
	"slices"
	"strconv"

	"github.com/cedar-policy/cedar-go"
	"github.com/cedar-policy/cedar-go/x/exp/ast"
)

// A ruleSet is the rules that could match one kind of effect.
type ruleSet struct {
	// Cedar would hide every permit behind a forbid, so they are asked apart.
	permits, forbids ruleList
	// Building a whole context costs more than evaluating dozens of rules.
	reads     []cedar.String
	readsMore bool
}

// A ruleList is a [cedar.PolicyIterator], whose ids are positions.
type ruleList []*rule

func (l ruleList) All() iter.Seq2[cedar.PolicyID, *cedar.Policy] {
	return func(yield func(cedar.PolicyID, *cedar.Policy) bool) {
		for i, r := range l {
			if !yield(cedar.PolicyID(strconv.Itoa(i)), r.cedar) {
				return
			}
		}
	}
}

func (l ruleList) sift(n *names) (left ruleList) {
	for _, r := range l {
		if r.sieve.passes(n) {
			left = append(left, r)
		}
	}
	return left
}

func (s *ruleSet) add(kind Kind, r *rule) {
	if !admits(r.cedar.AST().Action, actionOf(kind)) {
		return
	}
	if r.cedar.Effect() == cedar.Forbid {
		s.forbids = append(s.forbids, r)
	} else {
		s.permits = append(s.permits, r)
	}
	for _, condition := range r.cedar.AST().Conditions {
		ast.Inspect(ast.NewNode(condition.Body), s.noteContext)
	}
}

// admits is exact, since an action has no parents. A rule out of scope cannot even fail.
func admits(scope ast.IsActionScopeNode, action cedar.EntityUID) bool {
	switch scope := scope.(type) {
	case ast.ScopeTypeEq:
		return scope.Entity == action
	case ast.ScopeTypeInSet:
		return slices.Contains(scope.Entities, action)
	}
	return true
}

func (s *ruleSet) noteContext(node ast.IsNode) (descend bool) {
	if name, ok := contextMember(node); ok {
		if contextValues[name] != nil && !slices.Contains(s.reads, name) {
			s.reads = append(s.reads, name)
		}
		return false
	}
	s.readsMore = s.readsMore || isContext(node)
	return true
}

func (s *ruleSet) match(a *Action, e *Effect) match {
	found := match{permit: Deny}
	if len(s.permits)+len(s.forbids) == 0 {
		return found
	}
	n := &names{cedar.String(a.Workspace.Text()), cedar.String(e.Command.Text())}
	permits, forbids := s.permits.sift(n), s.forbids.sift(n)
	if len(permits)+len(forbids) == 0 {
		return found
	}
	members := s.reads
	if s.readsMore {
		members = contextNames
	}
	resource, request := describe(a, e, members)
	matching := func(rules ruleList, each func(*rule)) {
		_, diagnostic := cedar.Authorize(rules, resource, request)
		found.failed = found.failed || len(diagnostic.Errors) > 0
		for _, reason := range diagnostic.Reasons {
			position, _ := strconv.Atoi(string(reason.PolicyID))
			each(rules[position])
		}
	}
	matching(forbids, func(r *rule) { found.forbid, found.quorum = max(found.forbid, r.rank), found.quorum.with(r.quorum) })
	matching(permits, func(r *rule) {
		if r.rank != Contain || a.Boxed {
			found.permit = min(found.permit, r.rank)
		}
	})
	return found
}
