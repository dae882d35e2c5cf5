package shell

import (
	"errors"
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
	file, err := parse(parser, f.text)
	if len(f.text) < maxPooled {
		parsers.Put(parser)
	}
	outer := w.aborted
	w.aborted, f.topLevel = nil, true
	defer func() { w.aborted = outer.or(w.aborted) }()

	whole := trace.Site{Source: value.Excerpt(f.text)}
	switch {
	case errors.Is(err, trace.ErrTooDeep), errors.Is(err, ErrTooDense):
		w.Refuse(err)
		return eitherWay(in)
	case err != nil:
		// A shell runs the lines before the one that it cannot parse.
		w.Unknown(whole, "it cannot be parsed: "+err.Error())
		if f.outermost {
			w.markWritten(f.text)
		}
		return w.resume(f, err, w.list(f, intact(file.Stmts, f.text, err), in))
	case misread(f.text, file):
		w.Unknown(whole, "it has characters that shells read in different ways")
	}
	return w.list(f, file.Stmts, in)
}

// maxResumptions is how many syntax errors the walk goes on past.
const maxResumptions = 16

// resume looks for what is evident after a syntax error, since a shell may accept what the parser does not.
func (w *walker) resume(f frame, err error, before outcome) outcome {
	at, placed := errorOffset(err, f.text)
	// Past a quote that is never closed, all is text.
	if !placed || w.resumptions == maxResumptions || w.resumptions == 0 && syntax.IsIncomplete(err) {
		return before
	}
	n := strings.IndexAny(f.text[at:], ";&|\n")
	if n < 0 {
		return before
	}
	at += n + 1
	rest := f.text[at:]
	for _, d := range slices.Backward(documentsIn(f.text)) {
		if d.operator < at && d.End > at && d.End-at <= len(rest) {
			rest = rest[:max(d.Start-at, 0)] + rest[d.End-at:]
		}
	}
	w.resumptions++
	for _, world := range before.all() {
		printed, _ := w.nested(f, strings.TrimLeft(rest, ";&|"), world)
		f.print(printed)
	}
	return before
}

func errorOffset(err error, text string) (offset int, placed bool) {
	var at syntax.Pos
	if e, ok := errors.AsType[syntax.ParseError](err); ok {
		at = e.Pos
	} else if e, ok := errors.AsType[syntax.LangError](err); ok {
		at = e.Pos
	}
	return min(int(at.Offset()), len(text)), at.IsValid()
}

// intact returns the whole statements that come before a syntax error. The
// parser leaves holes in what it could not finish, so they are parsed afresh.
func intact(parsed []*syntax.Stmt, text string, err error) []*syntax.Stmt {
	at, placed := errorOffset(err, text)
	if len(parsed) == 0 || !placed {
		return nil
	}
	last := parsed[len(parsed)-1]
	lineStart := strings.LastIndexByte(text[:at], '\n')
	ends := []int{lineStart, int(last.Semicolon.Offset()), int(last.Pos().Offset())}
	slices.Sort(ends)
	for _, end := range slices.Backward(ends) {
		if file, err := parse(syntax.NewParser(), text[:min(max(end, 0), len(text))]); err == nil {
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
