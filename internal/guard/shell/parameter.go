package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/guard/shell/value"
)

func (x *expander) parameter(pieces []piece, p *syntax.ParamExp, quoted bool) []piece {
	if p.Param == nil || p.Flags != nil || p.NestedParam != nil || p.Modifiers != nil {
		x.unknown(x.frame, p, "this expansion is not followed")
		return append(pieces, expansion(value.Value{}, quoted))
	}
	if !p.Short {
		if !x.Enter() {
			return pieces
		}
		defer x.Leave()
	}
	values, isList := x.subject(p)
	if p.Excl {
		x.unknown(x.frame, p, "an indirect expansion can read any variable, and run what is in its name")
		values = []value.Value{{Taint: value.Secret, Splits: true}}
	}
	if p.Exp != nil && (p.Exp.Op == syntax.AssignUnset || p.Exp.Op == syntax.AssignUnsetOrNull) && !syntax.ValidName(p.Param.Value) {
		x.unknown(x.frame, p, "this cannot be assigned to")
	}
	modified := p.Length || p.Slice != nil || p.Repl != nil || p.Exp != nil
	switch {
	case isList && modified:
		joined := expansion(x.modify(p, value.Value{Taint: value.TaintOf(values)}), quoted)
		joined.Splits = !p.Length
		return append(pieces, joined)
	case modified:
		return append(pieces, expansion(x.modify(p, values[0]), quoted))
	}
	for i, v := range values {
		element := expansion(v, quoted)
		element.parted, element.Splits = i > 0, element.Splits || isList && v.Splits
		pieces = append(pieces, element)
	}
	return pieces
}

// subject returns what a parameter names: one value, or a list of any length.
func (x *expander) subject(p *syntax.ParamExp) (values []value.Value, isList bool) {
	name, subscript := p.Param.Value, ""
	if word, ok := p.Index.(*syntax.Word); ok {
		subscript = word.Lit()
	}
	switch position, err := strconv.Atoi(name); {
	case name == "@":
		return x.elementsOf(positional), true
	case name == "*":
		return []value.Value{value.Join(x.elementsOf(positional), " ").Blur()}, false
	case err == nil && position > 0:
		return []value.Value{nth(x.world.list(positional), position-1)}, false
	case p.Index == nil:
		return []value.Value{x.variable(p, name)}, false
	}
	v := x.variable(p, name)
	if subscript == "@" {
		return x.elementsOf(name), true
	}
	if subscript != "*" {
		x.arithmetic(p, p.Index)
	}
	// Bash counts elements from 0, and zsh from 1.
	if v.Form != value.Number {
		v = value.Value{Taint: v.Taint}
	}
	return []value.Value{v}, false
}

func (x *expander) elementsOf(name string) []value.Value {
	values := x.world.list(name)
	for _, v := range values {
		x.Spend(len(v.Text) + bytesPerWord)
	}
	if x.Hurried() && len(values) > 1 {
		return values[:1]
	}
	return values
}

// bytesPerWord is about what a word costs to handle, besides its text.
const bytesPerWord = 256

func nth(values []value.Value, n int) value.Value {
	first := slices.IndexFunc(values, func(v value.Value) bool { return v.Splits })
	switch {
	case first == n && n == len(values)-1 && values[n].Form == value.Listed:
		return values[n]
	case first >= 0 && first <= n:
		return value.Value{Taint: value.TaintOf(values)}
	case n >= len(values):
		// Under set -u this stops the command instead.
		return value.Guess("")
	}
	return values[n]
}

// modify applies the operator of an expansion such as ${name%.md}.
func (x *expander) modify(p *syntax.ParamExp, v value.Value) value.Value {
	unknown := value.Value{Taint: v.Taint}
	switch {
	case p.Slice != nil:
		x.arithmetic(p, p.Slice.Offset)
		x.arithmetic(p, p.Slice.Length)
	case p.Repl != nil:
		unknown.Taint |= x.operand(p.Repl.Orig).Taint | x.operand(p.Repl.With).Taint
	case p.Exp != nil:
		unknown = x.operate(p, v, x.operand(p.Exp.Word))
	}
	if p.Length {
		return someNumber
	}
	return unknown
}

// operand expands the word after an operator.
func (x *expander) operand(word *syntax.Word) value.Value {
	if word == nil {
		return value.Of("")
	}
	// Between double quotes, single quotes protect nothing here, though the parser thinks they do.
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.SglQuoted:
			if part.Dollar || strings.ContainsAny(part.Value, "$`\"}") {
				x.unknown(x.frame, part, "shells differ on what single quotes mean here")
			}
		case *syntax.Lit:
			if strings.ContainsAny(part.Value, "('") {
				x.unknown(x.frame, part, "shells differ on what this means inside an expansion")
			}
		}
	}
	// The word may not be expanded at all, so nothing that it sets is certain.
	before := x.world
	v := x.text(word)
	x.world = before.either(x.world)
	return v
}

func (x *expander) operate(p *syntax.ParamExp, v, operand value.Value) value.Value {
	set := v.Known() && v.Text != ""
	unknown := value.Value{Taint: v.Taint | operand.Taint}
	switch op := p.Exp.Op; op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if set {
			return v
		}
		result := value.Either(v, operand)
		// An inherited variable that is given a default may well be unset.
		_, assigned := x.world.lookup(p.Param.Value)
		if (v.Likely() || !assigned && syntax.ValidName(p.Param.Value)) && operand.Likely() && result.Form != value.Number {
			result.Form, result.Text = value.Guessed, cmp.Or(v.Text, operand.Text)
		}
		if op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull {
			x.assign(p, p.Param.Value, result)
		}
		return result
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		if v.Text != "" {
			return v
		}
		x.world = x.world.assure(p.Param.Value)
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		if set {
			return operand.Blur()
		}
		return value.Value{Taint: operand.Taint}
	case syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		// Quoting changes what a pattern means, so only a bare one is applied.
		if p.Exp.Word != nil && p.Exp.Word.Lit() == operand.Text && operand.Known() && v.Likely() {
			return x.trim(v, op, operand.Text)
		}
	case syntax.OtherParamOps:
		if !slices.Contains([]string{"Q", "U", "u", "L"}, operand.Text) {
			x.unknown(x.frame, p, "this operator can run what is in the variable")
		}
	}
	return unknown
}

const maxTrimmed = 512

func (x *expander) trim(v value.Value, op syntax.ParExpOperator, pattern string) value.Value {
	text := v.Text
	if len(text) > maxTrimmed || x.Hurried() || strings.ContainsAny(pattern, "|^~<") {
		return value.Value{Taint: v.Taint}
	}
	x.Spend(len(text) * (len(text) + len(pattern)) / 8)
	prefix := op == syntax.RemSmallPrefix || op == syntax.RemLargePrefix
	for i := range len(text) + 1 {
		at := i
		if op == syntax.RemLargePrefix || op == syntax.RemSmallSuffix {
			at = len(text) - i
		}
		removed, kept := text[at:], text[:at]
		if prefix {
			removed, kept = kept, removed
		}
		switch value.Match(pattern, removed) {
		case value.Yes:
			return v.Derive(kept)
		case value.Maybe:
			return value.Value{Taint: v.Taint}
		}
	}
	return v
}
