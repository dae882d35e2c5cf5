package script

import (
	"slices"
	"strings"
)

// Awk scans a program of any of the common awks.
func Awk(text string) Reach {
	s := awkScanner{scanner: scanner{rest: text}, printDepth: notPrinting}
	for s.span(blanks); s.rest != ""; s.span(blanks) {
		if word := s.span(wordBytes + "."); word != "" {
			s.word(word)
		} else {
			s.punctuation(s.next())
		}
	}
	if len(s.open) > 0 {
		s.giveUp()
	}
	return s.reach
}

// A slash divides after an operand and starts a regular expression after an
// operator. After a few tokens, awks differ.
type awkToken uint8

const (
	operator awkToken = iota
	operand
	disputed
	condition // if, while or for, whose parenthesis is followed by a statement
)

const notPrinting = -1

var (
	awkKeywords = map[string]awkToken{
		"if": condition, "while": condition, "for": condition, "switch": condition,
		"print": operator, "printf": operator, "return": operator, "else": operator, "do": operator,
		"in": operator, "exit": operator, "case": disputed, "length": disputed, "getline": disputed,
	}
	// These choose the files to read, or reach any variable or function by name.
	awkInternals = []string{"ARGV", "ARGC", "SYMTAB", "FUNCTAB", "PROCINFO", "extension"}
)

type awkScanner struct {
	scanner
	last       awkToken
	open       []awkToken // what came before each open parenthesis
	printDepth int        // how many were open when the present print began
}

func (s *awkScanner) word(word string) {
	// A number can run straight into a name, as in 1e3system("x").
	has := func(name string) bool { return strings.Contains(word, name) }
	switch {
	case has("system"):
		s.doubt("runs a command")
		s.span(blanks)
		if command, ok := literal(strings.TrimPrefix(s.rest, "(")); ok {
			s.reach.Commands = append(s.reach.Commands, command)
		}
	case has("getline"):
		s.getline()
	case has("ENVIRON"):
		s.reach.Environment = true
	case slices.ContainsFunc(awkInternals, has):
		s.doubt("uses awk's internals")
	case has("print") && s.printDepth == notPrinting:
		s.printDepth = len(s.open)
	}
	var keyword bool
	if s.last, keyword = awkKeywords[word]; !keyword {
		s.last = operand
		if strings.IndexAny(word, digits+".") == 0 && strings.Trim(word, digits+".e") != "" {
			s.last = disputed
		}
	}
}

// getline is harmless only when it plainly takes the next line of the input.
func (s *awkScanner) getline() {
	ahead := scanner{rest: s.rest}
	ahead.span(blanks)
	ahead.span(wordBytes)
	if ahead.span(blanks); ahead.at(";})\n") {
		return
	}
	s.doubt("reads a file of its own choosing")
	if file, ok := literal(strings.TrimPrefix(ahead.rest, "<")); ok {
		s.reach.Reads = append(s.reach.Reads, file)
	}
}

func (s *awkScanner) punctuation(c byte) {
	last := s.last
	s.last = operator
	switch c {
	case '"':
		s.delimited('"')
		s.last = operand
	case '/':
		s.slash(last)
	case '#':
		s.line()
		s.last = last
	case '(':
		s.open = append(s.open, last)
	case ')':
		s.closeParenthesis()
	case ']':
		s.last = operand
	case '+', '-':
		if s.accept(string(c)) {
			s.last = disputed
		}
	case '$':
		s.last = disputed
	case '|':
		if !s.accept("|") {
			s.doubt("runs a command")
		}
	case '>':
		s.greater()
	case ';', '}':
		s.printDepth = notPrinting
	case '\n':
		if last == operand && len(s.open) == 0 {
			s.printDepth = notPrinting
		}
	case '{', '[', ',', '<', '=', '!', '~', '&', '*', '%', '^', '?', ':':
	default:
		s.giveUp()
	}
}

func (s *awkScanner) slash(last awkToken) {
	switch last {
	case operand:
	case operator:
		// Awks differ on a slash between brackets, and on a backslash before the closing one.
		all := s.rest
		plain := scanner{rest: all}
		plain.delimited('/')
		if s.regexp('/') || len(plain.rest) != len(s.rest) || escapesBracket(all[:len(all)-len(s.rest)]) {
			s.giveUp()
		}
		s.last = operand
	default:
		s.giveUp()
	}
}

// escapesBracket reports whether a bracket is left open if \] does not close one.
func escapesBracket(regexp string) bool {
	open := false
	for i := 0; i < len(regexp); i++ {
		switch regexp[i] {
		case '\\':
			i++
		case '[', ']':
			open = regexp[i] == '['
		}
	}
	return open
}

func (s *awkScanner) closeParenthesis() {
	n := len(s.open) - 1
	if n < 0 {
		s.giveUp()
		return
	}
	if s.last = operand; s.open[n] == condition {
		s.last = disputed
	}
	s.open = s.open[:n]
}

func (s *awkScanner) greater() {
	if len(s.open) > s.printDepth {
		return
	}
	s.doubt("writes to a file")
	s.accept(">")
	if file, ok := literal(s.rest); ok {
		s.reach.Writes = append(s.reach.Writes, file)
	}
}

// literal returns the string that text begins with, if it does.
func literal(text string) (string, bool) {
	s := scanner{rest: text}
	if s.span(blanks); !s.accept(`"`) {
		return "", false
	}
	return strings.ReplaceAll(s.delimited('"'), `\"`, `"`), s.reach.Doubt == ""
}
