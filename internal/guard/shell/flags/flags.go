// Package flags reads a program's arguments against a list of its options.
package flags

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/shell/value"
)

// A Role is what an option does with a value.
type Role uint8

// The roles, each with the mark that gives it in a list.
const (
	Switch   Role = iota // no mark: it takes no value
	Optional             // =? a value, but only in the same word
	Setting              // =  a value that does not look like another option
	Text                 // =* any value at all
	Pair                 // == two values
	Input                // =< a file that is read
	Output               // => a file that is written
)

var marks = map[string]Role{"?": Optional, "": Setting, "*": Text, "=": Pair, "<": Input, ">": Output}

// A Spec is the options listed for a program.
type Spec map[string]Option

// List builds a Spec from text such as "-abc -n= --lines= --color=? -#". Letters
// after one dash are separate options, and -# stands for any count, like -20.
func List(text string) Spec {
	spec := Spec{}
	for entry := range strings.FieldsSeq(text) {
		names, mark, valued := strings.Cut(entry, "=")
		role, known := marks[mark]
		if !known {
			panic("flags: unknown mark in " + entry)
		}
		if !valued {
			role = Switch
		}
		if strings.HasPrefix(names, "--") {
			spec[names] = Option{Name: names, Role: role}
			continue
		}
		for _, letter := range names[1:] {
			name := "-" + string(letter)
			spec[name] = Option{Name: name, Role: role}
		}
	}
	return spec
}

// An Option is one use of an option.
type Option struct {
	Name  string
	Role  Role
	Value *value.Value // the last of its values; nil if it has none
	// Late marks a value in a word of its own after the first operand, which a
	// BSD program takes for one more operand.
	Late bool
}

// A Line is a program's arguments, sorted out.
type Line struct {
	Options  []Option
	Operands []value.Value
	// Dashes counts the operands before "--". It is -1 without one.
	Dashes int
	// Stray is the first word that the Spec does not account for, if there is one.
	// The rest of the Line is then a best effort.
	Stray *value.Value
}

// Has reports whether any of the options was given.
func (l *Line) Has(names ...string) bool {
	return slices.ContainsFunc(l.Options, func(o Option) bool { return slices.Contains(names, o.Name) })
}

// Only reports whether no options were given but these.
func (l *Line) Only(names ...string) bool {
	return l.Stray == nil && !slices.ContainsFunc(l.Options, func(o Option) bool { return !slices.Contains(names, o.Name) })
}

// Values returns the values given to any of the options, in order.
func (l *Line) Values(names ...string) []value.Value {
	var values []value.Value
	for _, o := range l.Options {
		if o.Value != nil && slices.Contains(names, o.Name) {
			values = append(values, *o.Value)
		}
	}
	return values
}

// Last returns the value given last to any of the options.
func (l *Line) Last(names ...string) (value.Value, bool) {
	values := l.Values(names...)
	if len(values) == 0 {
		return value.Value{}, false
	}
	return values[len(values)-1], true
}
