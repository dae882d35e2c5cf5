package script

import "strings"

// Sed scans a script of GNU or BSD sed.
func Sed(text string) Reach {
	s := sedScanner{scanner: scanner{rest: text}}
	for s.span(blanks + ";\n"); s.rest != ""; s.span(blanks + ";\n") {
		if s.address(); s.accept(",") {
			s.address()
		}
		s.span(blanks + "!")
		s.command()
	}
	return s.reach
}

type sedScanner struct {
	scanner
	// BSD ends a label only with its line, so after one the two dialects can
	// disagree on whether a backslash carries a command over to the next.
	labelled bool
}

func (s *sedScanner) address() {
	s.span(blanks)
	switch {
	case s.accept("/"):
		s.regexp('/')
		s.span("IM")
	case s.accept(`\`):
		s.regexp(s.delimiter())
		s.span("IM")
	default:
		s.span(digits + "$~+")
	}
	s.span(blanks)
}

func (s *sedScanner) delimiter() byte {
	c := s.next()
	if c < ' ' || c > '~' || strings.IndexByte(`\[]`, c) >= 0 {
		s.giveUp()
		return '/'
	}
	return c
}

func (s *sedScanner) command() {
	all := s.rest
	switch c := s.next(); c {
	case '{':
	case '}', '=', 'd', 'D', 'g', 'G', 'h', 'H', 'n', 'N', 'p', 'P', 'x', 'z', 'F', 'l', 'q', 'Q':
		s.span(blanks + digits)
		s.end()
	case '#':
		s.line()
	case ':', 'b', 't', 'T':
		s.span(blanks)
		s.span(wordBytes)
		// To some, a # here is part of the label.
		if s.end(); strings.HasPrefix(s.rest, "#") {
			s.giveUp()
		}
		s.labelled = true
		return
	case 'a', 'i', 'c':
		s.text()
	case 's':
		s.substitute()
	case 'y':
		delimiter := s.delimiter()
		s.delimited(delimiter)
		s.delimited(delimiter)
		s.end()
	case 'r', 'R':
		s.reach.Reads = append(s.reach.Reads, s.argument())
	case 'w', 'W':
		s.reach.Writes = append(s.reach.Writes, s.argument())
	case 'e':
		s.doubt("runs a command")
		s.reach.Commands = append(s.reach.Commands, s.argument())
	default:
		s.giveUp()
	}
	if s.labelled && strings.Contains(all[:len(all)-len(s.rest)], "\n") {
		s.giveUp()
	}
}

func (s *sedScanner) end() {
	if s.span(blanks); !s.at(";\n}#") {
		s.giveUp()
	}
}

func (s *sedScanner) argument() string {
	s.span(blanks)
	return s.line()
}

// text consumes what a, i or c would add.
func (s *sedScanner) text() {
	for !s.at("\n") {
		if s.next() == '\\' {
			s.next()
		}
	}
}

func (s *sedScanner) substitute() {
	delimiter := s.delimiter()
	s.regexp(delimiter)
	s.delimited(delimiter)
	if strings.Contains(s.span(blanks+digits+"gpiImMe"), "e") {
		s.doubt("runs a command")
	}
	if s.accept("w") {
		s.reach.Writes = append(s.reach.Writes, s.argument())
	}
	s.end()
}
