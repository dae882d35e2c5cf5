package rules

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

const (
	maxNesting  = 32
	maxRuleSize = 1000
	maxTokens   = 200_000
)

// A Fault is a place where a text leaves the part of Cedar that every implementation reads alike.
type Fault struct {
	Line int
	Why  string
}

// A Screen goes through the sources of one policy. It also bounds a parser's depth and memory.
type Screen struct {
	Tokens int // so far
}

// Check returns the first fault of a source, or nil.
func (total *Screen) Check(text string) *Fault {
	_, fault := total.split(text)
	return fault
}

// split also cuts the source after each semicolon, which can only end a rule.
func (total *Screen) split(text string) ([]string, *Fault) {
	s := screen{Screen: total, text: text}
	why := s.controls()
	if why == "" {
		why = s.tokens()
	}
	if why == "" {
		return append(s.pieces, text[s.cut:]), nil
	}
	return nil, &Fault{1 + strings.Count(text[:s.at], "\n"), why}
}

type screen struct {
	*Screen
	text string
	at   int

	pieces []string
	cut    int // where the next piece starts

	depth, size          int
	last, beforeLast     string
	inCondition, afterIs bool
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
	word        = regexp.MustCompile(`^\w`)
	escapes     = regexp.MustCompile(`\\(?:x2[aA]|u\{[0_]*2_*[aA]_*\}|.)`)
	constructor = map[string]bool{"ip": true, "decimal": true, "datetime": true, "duration": true, "unknown": true}
)

func (s *screen) tokens() string {
	for s.at < len(s.text) {
		next := token.FindString(s.text[s.at:])
		if !strings.ContainsAny(next[:1], " \t\r\n") && !strings.HasPrefix(next, "//") {
			if why := s.check(next); why != "" {
				return why
			}
		}
		if s.at += len(next); next == ";" {
			s.pieces, s.cut = append(s.pieces, s.text[s.cut:s.at]), s.at
		}
	}
	return ""
}

func (s *screen) check(token string) string {
	defer func() { s.last, s.beforeLast = token, s.last }()
	s.inCondition = token == "{" || s.inCondition && token != ";"
	s.afterIs = token == "is" || s.afterIs && (token == ":" || word.MatchString(token))
	weight := 1
	if token[0] == '"' {
		weight += strings.Count(token, "*") // each starts a new part of a pattern
	}
	s.Tokens += weight
	switch s.size += weight; token {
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
	case s.Tokens > maxTokens:
		return fmt.Sprintf("the rules have more than about %d words and signs in all", maxTokens)
	// Cedar evaluates the left side of these two twice, so nesting them takes exponential time.
	case token == "." && s.beforeLast == "has":
		return "has takes one name, and not a path"
	case token == "in" && s.afterIs && s.inCondition:
		return `in a condition, write "x is T && x in Y" for "x is T in Y"`
	case token == `"`:
		return "a string does not end on its line"
	case token == "/":
		return "a comment starts with //"
	case first > unicode.MaxASCII:
		return fmt.Sprintf("the character %#U is allowed only in a string or a comment", first)
	case isUnary(token) && isUnary(s.last):
		return "two of ! and - stand together: put the second in brackets"
	case constructor[token]:
		return fmt.Sprintf("Cedar's %s values are not supported", token)
	case first == '"' && escapesAStar(token):
		return `write a star as * or \*`
	}
	return ""
}

func isUnary(token string) bool { return token == "!" || token == "-" }

func escapesAStar(literal string) bool {
	for _, escape := range escapes.FindAllString(literal, -1) {
		if len(escape) > 2 && (escape[1] == 'x' || escape[1] == 'u') {
			return true
		}
	}
	return false
}
