package shell

import (
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

var parsers = sync.Pool{New: func() any { return syntax.NewParser(syntax.KeepComments(true)) }}

// maxPooled keeps a pooled parser from holding on to a large command's tree.
const maxPooled = 64 << 10

// script parses and walks the frame's text.
func (w *walker) script(f frame, in worlds) outcome {
	parser := parsers.Get().(*syntax.Parser)
	file, err := parser.Parse(&shallowReader{rest: f.text}, "")
	if len(f.text) < maxPooled {
		parsers.Put(parser)
	}
	outer := w.aborted
	w.aborted, f.topLevel = nil, true
	defer func() { w.aborted = outer.or(w.aborted) }()

	whole := trace.Site{Source: value.Excerpt(f.text)}
	switch {
	case errors.Is(err, trace.ErrTooDeep):
		w.Overflow()
	case err != nil:
		// A shell runs the lines before the one that it cannot parse.
		w.Unknown(whole, "it cannot be parsed: "+err.Error())
		return w.list(f, intact(file.Stmts, f.text, err), in)
	case misread(f.text, file):
		w.Unknown(whole, "it has characters that shells read in different ways")
	}
	return w.list(f, file.Stmts, in)
}

// intact returns the whole statements that come before a syntax error. The
// parser leaves holes in what it could not finish, so they are parsed afresh.
func intact(parsed []*syntax.Stmt, text string, err error) []*syntax.Stmt {
	var syntaxErr syntax.ParseError
	if len(parsed) == 0 || !errors.As(err, &syntaxErr) {
		return nil
	}
	last := parsed[len(parsed)-1]
	lineStart := strings.LastIndexByte(text[:min(int(syntaxErr.Pos.Offset()), len(text))], '\n')
	ends := []int{lineStart, int(last.Semicolon.Offset()), int(last.Pos().Offset())}
	slices.Sort(ends)
	for _, end := range slices.Backward(ends) {
		if file, err := syntax.NewParser().Parse(&shallowReader{rest: text[:min(max(end, 0), len(text))]}, ""); err == nil {
			return file.Stmts
		}
	}
	return nil
}

// misread reports text that the parser is known to read otherwise than a shell may.
// It drops zero bytes and some carriage returns, and can carry a comment over a line's end.
func misread(text string, file *syntax.File) bool {
	if strings.ContainsAny(text, "\x00\r") {
		return true
	}
	if !strings.Contains(text, "\\\n") || !strings.Contains(text, "#") {
		return false
	}
	if len(text) > maxPooled {
		return continuesComment(text)
	}
	found := false
	syntax.Walk(file, func(node syntax.Node) bool {
		if comment, ok := node.(*syntax.Comment); ok {
			found = found || strings.HasSuffix(strings.TrimSuffix(comment.Text, "\n"), `\`)
		}
		return !found
	})
	return found
}

// continuesComment is a cruder test, for text whose tree may be too deep to recurse into.
func continuesComment(text string) bool {
	for line := range strings.Lines(text) {
		if strings.HasSuffix(line, "\\\n") && strings.Contains(line, "#") {
			return true
		}
	}
	return false
}

const (
	// maxFrames is more than the parser needs for the deepest nesting allowed.
	maxFrames = 64 * trace.MaxDepth
	// checkEvery bytes, the parser can go only so much deeper.
	checkEvery = 4 << 10
)

// A shallowReader stops feeding a parser that has recursed too far. The parser
// has no limit of its own, and a stack overflow cannot be recovered from. Its
// own stack measures nesting exactly, where a scan ahead could be fooled by quoting.
type shallowReader struct {
	rest      string
	unchecked int
}

func (r *shallowReader) Read(p []byte) (int, error) {
	if r.rest == "" {
		return 0, io.EOF
	}
	if r.unchecked >= checkEvery {
		var beyond [1]uintptr
		if r.unchecked = 0; runtime.Callers(maxFrames, beyond[:]) > 0 {
			return 0, trace.ErrTooDeep
		}
	}
	n := copy(p, r.rest)
	r.rest, r.unchecked = r.rest[n:], r.unchecked+n
	return n, nil
}
