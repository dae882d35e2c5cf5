package mandate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell"
	"github.com/writ/writ/verify/format"
)

// AmountForm says how an amount is written.
const AmountForm = "a plain decimal such as 60 or 12.50, of at most 24 digits and 18 decimals, with no sign, exponent, separator or leading zero"

var flagForm = regexp.MustCompile(`^--?[^-=][^=]*$`)

// CheckMappings refuses one that could never match, whose amount could never be read, or that another would hide.
func CheckMappings(mappings []format.Mapping) error {
	for i, m := range mappings {
		position, notNumber := strconv.Atoi(m.Argument)
		switch {
		case slices.ContainsFunc(m.Command, func(word string) bool { return !shell.Plain(word) }), len(m.Command) > 0 && strings.Contains(m.Command[0], "/"):
			return refuse("the command of %s must be a program's name, without its folder, and plain words", m.Kind)
		case m.Tool != "" && !strings.Contains(m.Tool, "/"):
			return refuse("the tool of %s must be SERVER/TOOL", m.Kind)
		case slices.ContainsFunc(mappings[:i], func(earlier format.Mapping) bool { return sameCall(earlier, m) }):
			return refuse("%s has the command or the tool of an earlier action, and one call makes only one draw: keep one of them", m.Kind)
		case m.Argument == "":
		case m.Tool != "" && m.Argument[0] != '/':
			return refuse("the argument of %s must be a JSON pointer, such as /amount", m.Kind)
		case m.Tool == "" && (notNumber == nil && position < 1 || notNumber != nil && !flagForm.MatchString(m.Argument)):
			return refuse("the argument of %s must be a flag, such as --amount, or a position after the command, such as 1", m.Kind)
		}
	}
	return nil
}

// HasAmount reports whether an action draws one.
func HasAmount(m format.Mapping) bool { return m.Argument != "" || !m.Amount.IsNothing() }

func sameCall(a, b format.Mapping) bool {
	return sameTool(a.Tool, b.Tool) && len(a.Command) == len(b.Command) && (a.Tool != "" || startsWith(a.Command, b.Command))
}

// ReadDraw returns what an action takes from a shared resource, or nil. One that may take something, and does not say how much, is denied.
func (c *Charter) ReadDraw(a action.Action, analysis action.Analysis) (*format.Draw, error) {
	if c.Registry == nil {
		return nil, nil
	}
	suspects := suspect(c.Registry.Actions, a, analysis)
	if suspects == nil {
		return nil, nil
	}
	m, given, err := suspects[0], "", error(nil)
	if op, isShell := a.Op.(action.Shell); isShell {
		m, given, err = fromCommand(suspects, op.Command)
	} else {
		given, err = fromArguments(suspects, a)
	}
	draw := &format.Draw{Amount: m.Amount, Kind: m.Kind, Resource: m.Resource}
	if err == nil && m.Argument != "" && draw.Amount.UnmarshalText([]byte(given)) != nil {
		err = refuse("its amount must be %s", AmountForm)
	}
	if err != nil {
		return nil, deny(UnreadableAmount, "it may be a %s, which draws on %s, so %v", m.Kind, m.Resource, err)
	}
	draw.Amount = format.AmountOf(draw.Amount.Units())
	return draw, nil
}
