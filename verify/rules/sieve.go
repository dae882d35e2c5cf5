package rules

import (
	"github.com/cedar-policy/cedar-go"
	"github.com/cedar-policy/cedar-go/x/exp/ast"
)

// A sieve is a rule's first conditions, for as long as they only compare the
// workspace and the command with constants, as each answer of "always" does.
// They cannot fail, so if one is false Cedar need not be asked. It never says that a rule matches.
type sieve []test

type test func(*names) bool

type names struct{ workspace, command cedar.String }

func sieveOf(policy *cedar.Policy) (s sieve) {
	for _, condition := range policy.AST().Conditions {
		t := testOf(condition.Body)
		if t == nil || condition.Condition != ast.ConditionWhen {
			break
		}
		s = append(s, t)
	}
	return s
}

func (s sieve) passes(n *names) bool {
	for _, t := range s {
		if !t(n) {
			return false
		}
	}
	return true
}

// testOf returns nil for any other expression.
func testOf(node ast.IsNode) test {
	switch node := node.(type) {
	case ast.NodeTypeOr:
		if left, right := testOf(node.Left), testOf(node.Right); left != nil && right != nil {
			return func(n *names) bool { return left(n) || right(n) }
		}
	case ast.NodeTypeEquals:
		constant, _ := node.Right.(ast.NodeValue)
		if text, ok := constant.Value.(cedar.String); ok {
			return testName(node.Left, func(name cedar.String) bool { return name == text })
		}
	case ast.NodeTypeLike:
		return testName(node.Arg, node.Value.Match)
	}
	return nil
}

func testName(node ast.IsNode, holds func(cedar.String) bool) test {
	switch name, _ := contextMember(node); name {
	case "workspace":
		return func(n *names) bool { return holds(n.workspace) }
	case "command":
		return func(n *names) bool { return holds(n.command) }
	}
	return nil
}

// contextMember returns the name in an expression like context.name.
func contextMember(node ast.IsNode) (cedar.String, bool) {
	if access, ok := node.(ast.NodeTypeAccess); ok && isContext(access.Arg) {
		return access.Value, true
	}
	return "", false
}

func isContext(node ast.IsNode) bool {
	variable, ok := node.(ast.NodeTypeVariable)
	return ok && variable.Name == "context"
}
