package mandate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell"
	"github.com/writ/writ/verify/format"
)

// fromCommand picks the mapping that fits best, and finds its amount. Effects do not say how
// often a loop or a function runs a program, so only a command that is nothing else will do.
func fromCommand(suspects []format.Mapping, command string) (m format.Mapping, amount string, err error) {
	words, _ := shell.Lone(command)
	suspects = slices.Clone(suspects)
	slices.SortStableFunc(suspects, func(a, b format.Mapping) int { return len(b.Command) - len(a.Command) })
	fits := find(suspects, func(m format.Mapping) bool { return startsWith(words, m.Command) })
	// Another that it may be, unless that is only a part of this one, could draw more or elsewhere.
	rivals := func(m format.Mapping) bool {
		return fits == nil || !spells(fits.Command, m.Command) ||
			slices.ContainsFunc(m.Command[1:], func(word string) bool { return slices.Contains(words, word) && !slices.Contains(fits.Command, word) })
	}
	if other := find(suspects, rivals); other != nil {
		return *other, "", refuse("it must be a call of its own that starts with `%s`, with no variable, wrapper, pipe or second command", strings.Join(other.Command, " "))
	}
	m, words = *fits, words[len(fits.Command):]
	if position, notNumber := strconv.Atoi(m.Argument); notNumber == nil {
		if position > len(words) || slices.ContainsFunc(words[:position], func(word string) bool { return strings.HasPrefix(word, "-") }) {
			return m, "", refuse("its amount must be argument %d after `%s`, before any flag", position, strings.Join(m.Command, " "))
		}
		return m, words[position-1], nil
	} else if m.Argument != "" {
		amount, err = ofFlag(words, m.Argument)
	}
	return m, amount, err
}

// startsWith takes the program by any path, and the other words only as they are spelt.
func startsWith(words, command []string) bool {
	return len(words) >= len(command) && sameWord(words[0], command[0]) && slices.Equal(words[1:len(command)], command[1:])
}

// ofFlag refuses whatever a program might read as a second amount.
func ofFlag(words []string, flag string) (value string, err error) {
	found, bare := 0, strings.TrimLeft(flag, "-")
	for i, word := range words {
		name, joined, hasValue := strings.Cut(word, "=")
		switch letters := strings.TrimLeft(name, "-"); {
		case name == flag && hasValue:
			value, found = joined, found+1
		case name == flag && i+1 < len(words):
			value, found = words[i+1], found+1
		case letters == name || letters == "" && found > 0:
		// An abbreviation; another case; a short flag that is bundled, or has its value joined on; or an end of flags before this one.
		case strings.HasPrefix(bare, letters), len(bare) > 1 && strings.EqualFold(bare, letters), len(bare) == 1 && !strings.HasPrefix(name, "--") && strings.Contains(letters, bare):
			return "", refuse("it must give %s once and in full, with nothing that could stand for it", flag)
		}
	}
	if found != 1 {
		return "", refuse("it must give %s exactly once", flag)
	}
	return value, nil
}

// genericTool is the generic agent's name for every MCP tool. Its input holds the server, the tool and the arguments.
const genericTool = "mcp"

func fromArguments(suspects []format.Mapping, a action.Action) (amount string, err error) {
	pointer := suspects[0].Argument
	switch op, _ := a.Op.(action.CallMCP); {
	case len(suspects) > 1:
		return "", refuse("it must say which server it is for, which this agent does not")
	case pointer == "":
		return "", nil
	case a.Tool == genericTool && op.Tool != genericTool:
		pointer = "/arguments" + pointer
	}
	return atPointer(a.Input, pointer)
}

// atPointer returns a number as it is spelt, or a string.
func atPointer(input jsontext.Value, pointer string) (string, error) {
	for name := range jsontext.Pointer(pointer).Tokens() {
		var members map[string]jsontext.Value
		if json.Unmarshal(input, &members) != nil || members[name] == nil {
			return "", refuse("it must give its amount once, at %s", pointer)
		}
		for other := range members {
			// Many servers read names in any case.
			if other != name && strings.EqualFold(other, name) {
				return "", refuse("it must give its amount once, at %s", pointer)
			}
		}
		input = members[name]
	}
	text := string(input)
	_ = json.Unmarshal(input, &text) // anything but a string stays as it is spelt, or becomes ""
	return text, nil
}
