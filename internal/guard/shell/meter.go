package shell

import (
	"io"
	"reflect"
	"runtime"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/guard/shell/trace"
)

const (
	// maxFrames is more than the parser needs for the deepest nesting allowed.
	maxFrames = 64 * trace.MaxDepth
	// checkEvery bytes, the parser can go only so much deeper.
	checkEvery = 4 << 10
)

func parse(parser *syntax.Parser, text string) (*syntax.File, error) {
	return parser.Parse(&meter{parser: parser, rest: text}, "")
}

// A meter stops feeding a parser that has recursed too far or built too much.
// The parser has no limits of its own, and a stack overflow cannot be recovered
// from. Its own state measures both exactly, where a scan ahead could be fooled by quoting.
type meter struct {
	parser    *syntax.Parser
	rest      string
	unchecked int
	last      int // the length of the last read
	syntax    int // the bytes so far that were not part of a long literal
}

func (m *meter) Read(p []byte) (int, error) {
	if m.rest == "" {
		return 0, io.EOF
	}
	if m.unchecked >= checkEvery {
		var beyond [1]uintptr
		if m.unchecked = 0; runtime.Callers(maxFrames, beyond[:]) > 0 {
			return 0, trace.ErrTooDeep
		}
	}
	if m.last > 0 {
		if m.syntax += max(m.last-m.literal(), 0); m.syntax > MaxSyntax {
			return 0, ErrTooDense
		}
	}
	m.last = copy(p, m.rest)
	m.rest, m.unchecked = m.rest[m.last:], m.unchecked+m.last
	return m.last, nil
}

// literal returns the length of the text that the parser is in the middle of. It
// does not export that; should the field go, all text counts and TestLength fails.
func (m *meter) literal() int {
	if field := reflect.ValueOf(m.parser).Elem().FieldByName("litBs"); field.Kind() == reflect.Slice {
		return field.Len()
	}
	return 0
}
