package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/guard/shell/value"
)

var someNumber = value.Value{Form: value.Number}

// calculate follows arithmetic that is a statement of its own, where a plain assignment surely happens.
func (x *expander) calculate(clause syntax.Node, expr syntax.ArithmExpr) {
	x.arithmetic(clause, expr)
	if assignment, ok := expr.(*syntax.BinaryArithm); ok && assignment.Op == syntax.Assgn {
		name, _ := assignment.X.(*syntax.Word)
		// Anything but a plain number might fail, as 1/0 does.
		if initial, ok := assignment.Y.(*syntax.Word); ok && name != nil && isDecimal(initial.Lit()) && syntax.ValidName(name.Lit()) {
			x.assign(clause, name.Lit(), someNumber)
		}
	}
}

func isDecimal(text string) bool {
	return text == "0" || text != "" && text[0] != '0' && strings.Trim(text, "0123456789") == ""
}

// arithmetic checks that an expression works on numbers alone. The shell takes
// any other value for more arithmetic, in which a subscript can run a command.
func (x *expander) arithmetic(clause syntax.Node, expr syntax.ArithmExpr) {
	if word, ok := expr.(*syntax.Word); expr != nil && (!ok || !isDecimal(word.Lit())) {
		x.mayAbort()
	}
	// A long sum nests to the left, so that side is followed by looping.
	for expr != nil && x.Step() {
		switch e := expr.(type) {
		case *syntax.Word:
			x.number(clause, x.text(e))
			return
		case *syntax.ParenArithm:
			if x.Enter() {
				x.arithmetic(clause, e.X)
				x.Leave()
			}
			return
		case *syntax.UnaryArithm:
			if expr = e.X; e.Op == syntax.Inc || e.Op == syntax.Dec {
				defer x.mayBecomeNumber(clause, e.X)
			}
		case *syntax.BinaryArithm:
			x.arithmetic(clause, e.Y)
			if expr = e.X; assigns(e.Op) {
				defer x.mayBecomeNumber(clause, e.X)
			}
			if e.Op == syntax.Assgn {
				return
			}
		default:
			x.unknown(x.frame, clause, "this arithmetic is not followed")
			return
		}
	}
}

func assigns(op syntax.BinAritOperator) bool {
	comparison := op == syntax.Eql || op == syntax.Neq || op == syntax.Leq || op == syntax.Geq
	return !comparison && strings.HasSuffix(op.String(), "=")
}

// mayBecomeNumber follows an assignment that the shell may pass over, as in 0 && (n = 1).
func (x *expander) mayBecomeNumber(clause syntax.Node, target syntax.ArithmExpr) {
	word, _ := target.(*syntax.Word)
	if word == nil || !syntax.ValidName(word.Lit()) {
		x.unknown(x.frame, clause, "only assignments to plain names are followed")
		x.arithmetic(clause, target)
		return
	}
	x.assign(clause, word.Lit(), value.Either(x.variable(clause, word.Lit()), someNumber))
}

// number checks one operand, which may be the name of a variable.
func (x *expander) number(clause syntax.Node, operand value.Value) {
	if operand.Known() && syntax.ValidName(operand.Text) {
		operand = x.variable(clause, operand.Text)
	}
	literal := operand.Known() && strings.HasPrefix(operand.Text, "0x") && strings.Trim(operand.Text[2:], "0123456789abcdefABCDEF") == ""
	if !operand.Numeric() && !literal {
		x.unknown(x.frame, clause, "arithmetic on a value that may not be a number can run a command")
	}
}
