package mandate

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell"
	"github.com/writ/writ/verify/format"
)

// CheckMappings refuses one that could never match, or whose amount could never be read.
func CheckMappings(mappings []format.Mapping) error {
	for _, m := range mappings {
		position, notNumber := strconv.Atoi(m.Argument)
		switch {
		case slices.ContainsFunc(m.Command, func(word string) bool { return !shell.Plain(word) }), len(m.Command) > 0 && strings.Contains(m.Command[0], "/"):
			return refuse("the command of %s must be a program's name, without its folder, and plain words", m.Kind)
		case m.Tool != "" && !strings.Contains(m.Tool, "/"):
			return refuse("the tool of %s must be SERVER/TOOL", m.Kind)
		case m.Argument == "":
		case m.Tool != "" && m.Argument[0] != '/':
			return refuse("the argument of %s must be a JSON pointer, such as /amount", m.Kind)
		case m.Tool == "" && (notNumber == nil && position < 1 || notNumber != nil && m.Argument[0] != '-'):
			return refuse("the argument of %s must be a flag, such as --amount, or a position after the command, such as 1", m.Kind)
		}
	}
	return nil
}

// ReadDraw returns what an action takes from a shared resource, or nil. One that may take something, and does not say how much, is denied.
func (c *Charter) ReadDraw(a action.Action, effects []action.Effect) (*format.Draw, error) {
	if c.Registry == nil {
		return nil, nil
	}
	var suspects []format.Mapping
	for _, m := range c.Registry.Actions {
		if slices.ContainsFunc(effects, func(e action.Effect) bool { return e.Kind == action.Execute && mayBe(m, e) }) {
			suspects = append(suspects, m)
		}
	}
	if suspects == nil {
		return nil, nil
	}
	m, given, err := suspects[0], "", error(nil)
	if op, isShell := a.Op.(action.Shell); isShell {
		m, given, err = fromCommand(suspects, op.Command)
	} else if m.Argument != "" {
		given, err = atPointer(a.Input, m.Argument)
	}
	draw := &format.Draw{Amount: m.Amount, Kind: m.Kind, Resource: m.Resource}
	if err == nil && m.Argument != "" && draw.Amount.UnmarshalText([]byte(given)) != nil {
		err = refuse("its amount must be a plain decimal such as 60 or 12.50, with no sign, exponent or separator")
	}
	if err != nil {
		return nil, deny(UnreadableAmount, "it may be a %s, which draws on %s, so %v", m.Kind, m.Resource, err)
	}
	draw.Amount = format.AmountOf(draw.Amount.Units())
	return draw, nil
}

// mayBe errs towards yes.
func mayBe(m format.Mapping, e action.Effect) bool {
	if e.Has(action.MCP) || m.Tool != "" {
		return e.Has(action.MCP) && m.Tool != "" && strings.EqualFold(action.BareWords(e.Target), action.BareWords(m.Tool))
	}
	words := strings.Split(e.Command, " ")
	if !sameWord(words[0], m.Command[0]) && !sameWord(e.Target, m.Command[0]) {
		return false
	}
	wanted, afterFlag := m.Command[1:], false
	for _, word := range words[1:] {
		switch {
		case len(wanted) == 0:
		case sameWord(word, wanted[0]):
			wanted = wanted[1:]
		case !shell.Plain(word) && !strings.HasPrefix(word, "'") && strings.ContainsAny(word, "$`…*?[{<"):
			return true
		case strings.HasPrefix(word, "-"):
			afterFlag = true
		case !afterFlag: // another subcommand, where no flag could have taken it
			return false
		}
	}
	return len(wanted) == 0
}

// sameWord takes a script or a program for itself, by whichever path it is reached.
func sameWord(a, b string) bool {
	bare := func(word string) string { return strings.TrimSuffix(strings.ToLower(path.Base(word)), ".exe") }
	return bare(a) == bare(b)
}
