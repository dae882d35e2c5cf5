package mandate

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/verify/format"
)

// suspect returns the mappings that an action may be. It errs towards yes.
func suspect(mappings []format.Mapping, a action.Action, analysis action.Analysis) (suspects []format.Mapping) {
	// What a launcher such as npx starts is among the commands, and has no effect of its own.
	lines := slices.Clip(analysis.Commands)
	unread := func(e action.Effect) bool { return e.Kind == action.Unknown && !e.Has(action.Asked) }
	if op, isShell := a.Op.(action.Shell); isShell && slices.ContainsFunc(analysis.Effects, unread) {
		for line := range strings.FieldsFuncSeq(op.Command, func(c rune) bool { return strings.ContainsRune("\n;&|(", c) }) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	for _, m := range mappings {
		if slices.ContainsFunc(analysis.Effects, func(e action.Effect) bool { return e.Kind == action.Execute && mayBe(m, e) }) ||
			m.Tool == "" && slices.ContainsFunc(lines, func(line string) bool { return mayRun(m.Command, line, "") }) {
			suspects = append(suspects, m)
		}
	}
	return suspects
}

var quoted = regexp.MustCompile(`'[^']*'`)

func mayBe(m format.Mapping, e action.Effect) bool {
	switch {
	case e.Has(action.MCP) != (m.Tool != ""):
		return false
	case m.Tool != "":
		// An agent that does not name the server has no word in its place.
		_, name, _ := strings.Cut(m.Tool, "/")
		return sameTool(e.Target, m.Tool) || sameTool(e.Target, name)
	case mayRun(m.Command, e.Command, e.Target):
		return true
	case e.Target == "": // as in $(which bank)
		return strings.Contains(strings.ToLower(e.Command), bareWord(m.Command[0]))
	}
	// An unknown program may be a wrapper. One word among its arguments is too common to tell by.
	return len(m.Command) > 1 && !e.Has(action.Reader) && !e.Has(action.Modelled) && spells(strings.Split(quoted.ReplaceAllString(e.Command, "''"), " "), m.Command)
}

// mayRun reports whether a line, as an effect shows it, may be the command with other words between its own.
func mayRun(command []string, line, program string) bool {
	first, rest, _ := strings.Cut(line, " ")
	if !sameWord(first, command[0]) && !sameWord(program, command[0]) {
		return false
	}
	// Flags come in any order, and after operands too.
	wanted := slices.Clone(command[1:])
	anyPlace := slices.ContainsFunc(wanted, isFlag)
	meet := func(word string) bool {
		i := slices.IndexFunc(wanted, func(w string) bool { return sameWord(word, w) })
		if i >= 0 {
			wanted = slices.Delete(wanted, i, i+1)
		}
		return i >= 0
	}
	for word := range strings.FieldsSeq(rest) {
		name, joined, _ := strings.Cut(word, "=")
		met := meet(word)
		if !met && isFlag(word) && meet(name) {
			meet(joined)
		}
		switch {
		case len(wanted) == 0 || strings.Contains(word, "…") || strings.ContainsAny(quoted.ReplaceAllString(word, ""), "$`*?[{<"):
			return true
		case isFlag(word):
			anyPlace = true
		case !met && !anyPlace: // another subcommand, where no flag could have taken it
			return false
		}
	}
	return len(wanted) == 0
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") || strings.HasPrefix(word, "+") }

// spells reports whether a command's words follow one another somewhere among these.
func spells(words, command []string) bool {
	for ; len(words) >= len(command); words = words[1:] {
		if slices.EqualFunc(words[:len(command)], command, sameWord) {
			return true
		}
	}
	return false
}

// sameWord takes a script or a program for itself, by whichever path it is reached.
func sameWord(a, b string) bool { return a != "" && bareWord(a) == bareWord(b) }

func bareWord(word string) string {
	return strings.TrimSuffix(strings.ToLower(path.Base(word)), ".exe")
}

func sameTool(a, b string) bool { return strings.EqualFold(action.BareWords(a), action.BareWords(b)) }
