package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/guard/shell/program"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

const fileTests = "bcdefghkprsuwxGLNOS"

func testsFile(operator string) bool {
	return len(operator) == 2 && operator[0] == '-' && strings.Contains(fileTests, operator[1:])
}

func comparesFiles(operator string) bool {
	return operator == "-nt" || operator == "-ot" || operator == "-ef"
}

// test follows test and [, in which an unknown word could be an operator.
func (c *call) test() outcome {
	args := c.args[1:]
	for i, arg := range args {
		if arg.Splits && mayBeOption(arg) && arg.Form != value.Number {
			return c.refuse(arg.String() + " could be -v and a name, and test can run what is in that")
		}
		if i+1 == len(args) {
			break
		}
		switch next := args[i+1]; {
		case arg.Known() && testsFile(arg.Text) && !next.Is("]") && !next.Is("="):
			c.List(c.site(), next, trace.Manner{})
		case arg.Known() && comparesFiles(arg.Text) && i > 0:
			c.List(c.site(), args[i-1], trace.Manner{})
			c.List(c.site(), next, trace.Manner{})
		case arg.Is("-v") || arg.Is("-R") || !arg.Known() && arg.Form != value.Number && mayBeOption(arg):
			if !next.Known() || strings.Contains(next.Text, "[") {
				return c.refuse("test -v can run what is in the name of a variable")
			}
		case arg.Is("-t") && c.frame.dialect != program.Bash && mayAssign(next):
			return c.refuse("zsh takes the operand of test -t for arithmetic")
		}
	}
	if words := c.node.Args; len(words) == 3 && words[0].Lit() == "test" || len(words) == 4 && words[0].Lit() == "[" {
		return tested(worlds{c.world}, words[1].Lit(), words[2])
	}
	return c.done()
}

// condition follows the inside of [[ ]].
func (x *expander) condition(clause syntax.Node, expr syntax.TestExpr) {
	switch expr := expr.(type) {
	case *syntax.Word:
		x.text(expr)
	case *syntax.ParenTest:
		if x.Enter() {
			x.condition(clause, expr.X)
			x.Leave()
		}
	case *syntax.UnaryTest:
		x.operands(clause, expr.Op.String(), expr.X)
	case *syntax.BinaryTest:
		x.operands(clause, expr.Op.String(), expr.X, expr.Y)
	}
}

func (x *expander) operands(clause syntax.Node, operator string, operands ...syntax.TestExpr) {
	for _, operand := range operands {
		word, isWord := operand.(*syntax.Word)
		if !isWord {
			x.condition(clause, operand)
			continue
		}
		switch v := x.text(word); operator {
		case "-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-t":
			x.number(clause, v)
		case "-v", "-R":
			if !v.Known() || !syntax.ValidName(v.Text) {
				x.unknown(x.frame, clause, "-v can run what is in the name of a variable")
			}
		default:
			if testsFile(operator) || comparesFiles(operator) {
				x.List(trace.Site{Dir: x.world.dir, Source: x.frame.source(clause)}, v, trace.Manner{})
			}
		}
	}
}
