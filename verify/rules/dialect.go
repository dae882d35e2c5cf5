package rules

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

const (
	maxNesting  = 32
	maxRuleSize = 4000
)

// A Fault is a place where a text leaves the part of Cedar that every implementation reads alike.
type Fault struct {
	Line int
	Why  string
}

// Screen returns the first fault of a text, or nil. It also bounds how deep a parser must go.
func Screen(text string) *Fault {
	s := screen{text: text}
	why := s.controls()
	if why == "" {
		why = s.tokens()
	}
	if why == "" {
		return nil
	}
	return &Fault{1 + strings.Count(text[:s.at], "\n"), why}
}

type screen struct {
	text string
	at   int

	depth, size int
	afterUnary  bool
}

// controls matters most for a lone carriage return, which ends a comment on a screen and in only some parsers.
func (s *screen) controls() string {
	for i, c := range s.text {
		if c < ' ' && c != '\t' && c != '\n' && !strings.HasPrefix(s.text[i:], "\r\n") {
			s.at = i
			return fmt.Sprintf("the control character %U is not allowed: save the file as UTF-8, with Unix or Windows line ends", c)
		}
	}
	return ""
}

var (
	token       = regexp.MustCompile(`^(?:[ \t\r\n]+|//[^\n]*|"(?:[^"\\\r\n]|\\[^\r\n])*"|\w+|(?s:.))`)
	escapes     = regexp.MustCompile(`\\(?:x2[aA]|u\{[0_]*2_*[aA]_*\}|.)`)
	constructor = map[string]bool{"ip": true, "decimal": true, "datetime": true, "duration": true}
)

func (s *screen) tokens() string {
	for s.at < len(s.text) {
		next := token.FindString(s.text[s.at:])
		if !strings.ContainsAny(next[:1], " \t\r\n") && !strings.HasPrefix(next, "//") {
			if why := s.check(next); why != "" {
				return why
			}
		}
		s.at += len(next)
	}
	return ""
}

func (s *screen) check(token string) string {
	unary, afterUnary := token == "!" || token == "-", s.afterUnary
	s.afterUnary = unary
	switch s.size++; token {
	case ";":
		s.size = 0
	case "(", "[", "{":
		s.depth++
	case ")", "]", "}":
		s.depth = max(s.depth-1, 0)
	}
	switch first := []rune(token[:min(len(token), 4)])[0]; {
	case s.depth > maxNesting:
		return fmt.Sprintf("brackets nest more than %d deep", maxNesting)
	case s.size > maxRuleSize:
		return fmt.Sprintf("the rule has more than %d words and signs: split it", maxRuleSize)
	case token == `"`:
		return "a string does not end on its line"
	case token == "/":
		return "a comment starts with //"
	case first > unicode.MaxASCII:
		return fmt.Sprintf("the character %U is allowed only in a string or a comment", first)
	case unary && afterUnary:
		return "two of ! and - stand together: put the second in brackets"
	case constructor[token]:
		return fmt.Sprintf("Cedar's %s values are not supported", token)
	case first == '"' && escapesAStar(token):
		return `write a star as * or \*`
	}
	return ""
}

func escapesAStar(literal string) bool {
	for _, escape := range escapes.FindAllString(literal, -1) {
		if len(escape) > 2 && (escape[1] == 'x' || escape[1] == 'u') {
			return true
		}
	}
	return false
}
