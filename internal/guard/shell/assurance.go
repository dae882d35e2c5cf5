package shell

import "mvdan.cc/sh/v3/syntax"

// An unknown variable is guessed to be empty, which makes "$dir"/* the root.
// Where the command has ruled that out, a binding under this suffix says so.
const (
	assuredSuffix = " is set"
	anyVariable   = "*"
)

func (w world) assure(name string) world {
	if name == "" || len(w.bindings) >= maxBindings {
		return w
	}
	return w.setList(name+assuredSuffix, nil)
}

func (w world) assured(name string) bool {
	_, one := w.lookup(name + assuredSuffix)
	_, all := w.lookup(anyVariable + assuredSuffix)
	return one || all
}

// tested returns the outcome of a test with one operator and one operand.
func tested(in worlds, operator string, operand *syntax.Word) outcome {
	assured := in.each(func(at world) world {
		if _, assigned := at.lookup(soleVariable(operand)); assigned {
			return at
		}
		return at.assure(soleVariable(operand))
	})
	switch {
	case operator == "-z":
		return outcome{ok: in, failed: assured}
	case operator == "-n" || testsFile(operator):
		return outcome{ok: assured, failed: in}
	}
	return eitherWay(in)
}

// soleVariable returns the variable that a word consists of, if it does.
func soleVariable(word *syntax.Word) string {
	parts := word.Parts
	if quoted, ok := parts[0].(*syntax.DblQuoted); ok && len(parts) == 1 {
		parts = quoted.Parts
	}
	if len(parts) == 1 {
		if p, ok := parts[0].(*syntax.ParamExp); ok && p.Param != nil && (p.Exp == nil || p.Exp.Word == nil) {
			return p.Param.Value
		}
	}
	return ""
}

// clauseOutcome is the outcome of a command that only evaluates, such as [[ -n $dir ]].
func clauseOutcome(cmd syntax.Command, after worlds) outcome {
	if clause, ok := cmd.(*syntax.TestClause); ok {
		if test, ok := clause.X.(*syntax.UnaryTest); ok {
			if operand, ok := test.X.(*syntax.Word); ok && len(operand.Parts) > 0 {
				return tested(after, test.Op.String(), operand)
			}
		}
	}
	return eitherWay(after)
}
