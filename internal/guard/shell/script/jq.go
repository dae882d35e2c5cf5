package script

import "strings"

// Jq scans a jq filter.
func Jq(text string) Reach {
	s := jqScanner{scanner: scanner{rest: text}}
	for s.span(jqSpace); s.rest != ""; s.span(jqSpace) {
		if word := s.span(letters + "_"); word != "" {
			s.word(word)
			s.last = 'a'
			continue
		}
		s.last = s.punctuation(s.next())
	}
	return s.reach
}

const jqSpace = blanks + "\r\n"

type jqScanner struct {
	scanner
	last byte   // the last byte of code
	open []byte // the brackets that are open; a quote stands for \( in a string
}

func (s *jqScanner) word(word string) {
	inObject := len(s.open) > 0 && s.open[len(s.open)-1] == '{'
	if inObject && (s.last == '{' || s.last == ',') && strings.HasPrefix(s.rest, ":") {
		return
	}
	switch word {
	case "env", "ENV":
		s.reach.Environment = true
	case "import", "include", "modulemeta":
		s.doubt("loads a module")
	}
}

// punctuation returns the byte that stands for what it has consumed.
func (s *jqScanner) punctuation(c byte) byte {
	switch c {
	case '.':
		// After a digit or another dot, this one may not begin a field's name.
		if s.last != '.' && strings.IndexByte(digits, s.last) < 0 && s.span(letters+"_") != "" {
			return 'a'
		}
	case '"':
		s.text()
	case '(', '[', '{':
		s.open = append(s.open, c)
	case ')', ']', '}':
		n := len(s.open) - 1
		if n < 0 {
			s.giveUp()
			break
		}
		opener := s.open[n]
		if s.open = s.open[:n]; opener == '"' {
			s.text()
		}
	case '#':
		// Versions differ on where such a comment ends.
		if strings.ContainsAny(s.line(), "\\\r") {
			s.giveUp()
		}
	}
	return c
}

// text consumes a string up to its end, or to the code that it interpolates.
func (s *jqScanner) text() {
	for s.rest != "" {
		if c := s.next(); c == '"' {
			return
		} else if c == '\\' && s.next() == '(' {
			s.open = append(s.open, '"')
			return
		}
	}
	s.giveUp()
}
