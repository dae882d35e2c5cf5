// Package script scans the small languages that readers take as arguments, for
// anything that reaches beyond their input and output.
//
// A scanner need not notice a mistake that the real program would refuse. It
// must never take for data what some implementation would take for code.
package script

import "strings"

// A Reach is what a script does besides turning input into output.
type Reach struct {
	Reads, Writes, Deletes []string // files that it names
	Commands               []string // shell commands that it spells out
	Environment            bool     // it can read any variable

	// These are evidence only, of a general language.
	Opens      []string // files that it reads
	Suspects   []string // paths that it names, if it also changes files
	Downloaded bool     // it runs what it fetches

	// Doubt says why there may be more, as the end of a sentence that begins
	// "the script". It is empty when the rest is complete.
	Doubt string
}

type scanner struct {
	rest  string
	reach Reach
}

func (s *scanner) doubt(why string) {
	if s.reach.Doubt == "" {
		s.reach.Doubt = why
	}
}

// giveUp ends the scan where code can no longer be told from data.
func (s *scanner) giveUp() {
	s.doubt("has syntax that Writ does not follow")
	s.rest = ""
}

// next consumes one byte. It is 0 at the end.
func (s *scanner) next() byte {
	if s.rest == "" {
		return 0
	}
	c := s.rest[0]
	s.rest = s.rest[1:]
	return c
}

func (s *scanner) accept(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

// span consumes and returns a run of the bytes in set.
func (s *scanner) span(set string) string {
	all := s.rest
	s.rest = strings.TrimLeft(all, set)
	return all[:len(all)-len(s.rest)]
}

// line consumes and returns the rest of the line, but not its end.
func (s *scanner) line() string {
	text, _, _ := strings.Cut(s.rest, "\n")
	s.rest = s.rest[len(text):]
	return text
}

// at reports whether the text has ended, or goes on with one of the bytes in set.
func (s *scanner) at(set string) bool { return s.rest == "" || strings.IndexByte(set, s.rest[0]) >= 0 }

// delimited consumes text up to and including an unescaped delimiter on the same line.
func (s *scanner) delimited(delimiter byte) string {
	for all := s.rest; ; {
		switch s.next() {
		case delimiter:
			return all[:len(all)-len(s.rest)-1]
		case '\\':
			s.next()
		case 0, '\n':
			s.giveUp()
			return ""
		}
	}
}

// regexp is like delimited, but a delimiter between brackets does not count.
// It reports whether there was such a one.
func (s *scanner) regexp(delimiter byte) (bracketed bool) {
	for {
		switch s.next() {
		case delimiter:
			return bracketed
		case '\\':
			s.next()
		case '[':
			bracketed = strings.IndexByte(s.brackets(), delimiter) >= 0 || bracketed
		case 0, '\n':
			s.giveUp()
			return false
		}
	}
}

// brackets consumes and returns the rest of a POSIX bracket expression.
func (s *scanner) brackets() string {
	all := s.rest
	s.accept("^")
	s.accept("]")
	for {
		switch c := s.next(); {
		case c == ']':
			return all[:len(all)-len(s.rest)]
		case c == '[' && s.accept(":"):
			if s.span(letters); !s.accept(":]") {
				s.giveUp()
			}
		case c == 0, c == '\n', c == '[' && s.at(".="):
			s.giveUp()
			return ""
		}
	}
}

const (
	blanks    = " \t"
	digits    = "0123456789"
	letters   = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	wordBytes = letters + digits + "_"
)
