package source

import (
	"regexp"
	"slices"
	"strings"
)

const (
	maxNesting = 50   // of code in strings in code
	maxRegexp  = 2000 // bytes in a literal; it keeps a line of slashes from taking quadratic time
)

// A lexer blanks comments in bare, and comments and strings in code.
type lexer struct {
	*Language
	text       string
	bare, code []byte
	unclosed   bool
}

func blank(view []byte, from, to int) {
	for i := from; i < min(to, len(view)); i++ {
		if view[i] != '\n' {
			view[i] = ' '
		}
	}
}

// scan reads code from i: to the end or, when nested in a string, to the brace that ends it.
func (l *lexer) scan(i, nesting int) int {
	braces, last := 0, -1 // last is the latest byte of code that is no space
	for i < len(l.text) {
		c, rest, next := l.text[i], l.text[i:], i+1
		switch {
		case c == ' ' || c == '\t' || c == '\n':
			i++
			continue
		case l.regexps && (strings.HasPrefix(rest, "http://") || strings.HasPrefix(rest, "https://")):
			next = i + strings.Index(rest, "//") + 2 // an address in markup starts no comment
		case strings.HasPrefix(rest, l.lineComment) && (nesting == 0 || !l.formatPrefix), l.blockComments && strings.HasPrefix(rest, "/*"):
			i = l.comment(i)
			continue
		case c == '"' || c == '\'' || c == '`':
			next = l.literal(i, nesting)
		case c == '/' && l.regexps && l.expectsValue(last):
			next = l.regexp(i)
		case c == '{':
			braces++
		case c == '}':
			if braces--; braces < 0 && nesting > 0 {
				return i
			}
		}
		i, last = next, next-1
	}
	return len(l.text)
}

func (l *lexer) comment(start int) int {
	end := len(l.text)
	if strings.HasPrefix(l.text[start:], l.lineComment) {
		for i := start; i < end; i++ {
			// JavaScript also ends a line at the separators U+2028 and U+2029.
			if l.text[i] == '\n' || l.regexps && (strings.HasPrefix(l.text[i:], "\u2028") || strings.HasPrefix(l.text[i:], "\u2029")) {
				end = i
			}
		}
	} else {
		depth, i := 1, start+2
		for ; i < end && depth > 0; i++ {
			if strings.HasPrefix(l.text[i:], "*/") {
				depth, i = depth-1, i+1
			} else if l.nestedBlocks && strings.HasPrefix(l.text[i:], "/*") {
				depth, i = depth+1, i+1
			}
		}
		end, l.unclosed = i, l.unclosed || depth > 0
	}
	blank(l.bare, start, end)
	blank(l.code, start, end)
	return end
}

var (
	rustCharacter = regexp.MustCompile(`^'(?:\\|[^']')`)
	rustRaw       = regexp.MustCompile(`\b[bc]?r(#*)$`)
	formatted     = regexp.MustCompile(`(?i)\b(?:r?[ft]|[ft]r)$`)
)

// literal blanks the string that opens at start, and returns where it ends.
func (l *lexer) literal(start, nesting int) int {
	index := slices.IndexFunc(l.quotes, func(q quote) bool { return strings.HasPrefix(l.text[start:], q.mark) })
	if index < 0 {
		return start + 1
	}
	q := l.quotes[index]
	closer, prefixed := q.mark, start > 0 && (isWord(l.text[start-1]) || l.text[start-1] == '#')
	switch {
	case l.lifetimes && q.mark == "'" && !rustCharacter.MatchString(l.text[start:min(start+8, len(l.text))]):
		return start + 1
	case l.lifetimes && prefixed:
		if raw := rustRaw.FindStringSubmatch(l.text[max(0, start-20):start]); raw != nil {
			q.raw, closer = true, closer+raw[1]
		}
	case l.formatPrefix && prefixed && formatted.MatchString(l.text[max(0, start-3):start]):
		q.hole = "{"
	}
	from := start + len(q.mark)
	for i := from; i < len(l.text); i++ {
		switch rest := l.text[i:]; {
		case strings.HasPrefix(rest, closer):
			blank(l.code, from, i)
			return i + len(closer)
		case rest[0] == '\n' && !q.multiline:
			// No string after all, but an apostrophe in markup, say. What follows stays in view.
			if from == start+len(q.mark) {
				return from
			}
			return i
		case rest[0] == '\\' && !q.raw && (q.hole != "{" || !strings.HasPrefix(rest, `\{`)), q.hole == "{" && strings.HasPrefix(rest, "{{"):
			i++
		case q.hole != "" && strings.HasPrefix(rest, q.hole):
			if nesting == maxNesting {
				l.unclosed = true
				return len(l.text)
			}
			blank(l.code, from, i)
			i = l.scan(i+len(q.hole), nesting+1)
			from = i + 1
		}
	}
	if !q.multiline && from == start+len(q.mark) {
		return from
	}
	l.unclosed = true
	blank(l.code, from, len(l.text))
	return len(l.text)
}

var wordsBeforeValue = []string{"return", "typeof", "case", "in", "of", "void", "delete", "throw", "else", "do", "yield", "await"}

// expectsValue tells a regular expression's slash from a division's, by the code before it.
func (l *lexer) expectsValue(last int) bool {
	if last < 0 {
		return true
	}
	start := last + 1
	for start > 0 && isWord(l.text[start-1]) {
		start--
	}
	if last > 0 && slices.Contains([]string{"++", "--"}, l.text[last-1:last+1]) {
		return false
	}
	return strings.IndexByte("(,=:[!&|?{;+-*%>~^", l.text[last]) >= 0 || slices.Contains(wordsBeforeValue, l.text[start:last+1])
}

func (l *lexer) regexp(start int) int {
	inClass := false
	for i := start + 1; i < min(len(l.text), start+maxRegexp) && l.text[i] != '\n'; i++ {
		switch c := l.text[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			blank(l.code, start+1, i)
			return i + 1
		}
	}
	return start + 1
}

func isWord(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}
