package console

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A longer command or diff is shown plain.
const (
	maxHighlighted     = 16 << 10
	maxHighlightedDiff = 256 << 10
)

// A span is a run of text in one style. The spans of a text join to exactly that text.
type span struct{ Class, Text string }

func shellSpans(command string) (spans []span) {
	classes := make([]string, min(len(command), maxHighlighted+1))
	var file *syntax.File
	if len(command) <= maxHighlighted {
		file, _ = syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(command), "")
	}
	if file == nil {
		return []span{{"", command}}
	}
	paint := func(class string, from, to syntax.Pos) {
		for i := int(from.Offset()); from.IsValid() && i < min(int(to.Offset()), len(classes)); i++ {
			classes[i] = class
		}
	}
	for node := range syntax.Preorder(file) { // so an inner part is painted over its outer one
		switch n := node.(type) {
		case *syntax.CallExpr:
			if paint("", n.Pos(), n.End()); len(n.Args) > 0 {
				paint("program", n.Args[0].Pos(), n.Args[0].End())
			}
		case *syntax.BinaryCmd:
			paint("operator", n.OpPos, n.Y.Pos())
		case *syntax.Redirect:
			paint("operator", n.Pos(), n.Word.Pos())
		case *syntax.SglQuoted, *syntax.DblQuoted:
			paint("string", n.Pos(), n.End())
		case *syntax.ParamExp, *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ArithmExp:
			paint("expansion", n.Pos(), n.End())
		case *syntax.Comment:
			paint("comment", n.Pos(), n.End())
		}
	}
	start := 0
	for i := range command {
		if classes[i] != classes[start] {
			spans, start = append(spans, span{classes[start], command[start:i]}), i
		}
	}
	if command != "" {
		spans = append(spans, span{classes[start], command[start:]})
	}
	return spans
}

var diffClasses = map[byte]string{'+': "added", '-': "removed", '@': "hunk", '*': "hunk"}

// diffHeader is only at the top. Further down, a line that looks like a file's name may be a change.
var diffHeader = regexp.MustCompile(`^--- .*\n\+\+\+ .*\n`)

// diffLines joins the lines of one kind, so that a long diff makes few elements.
func diffLines(diff string) (spans []span) {
	if len(diff) > maxHighlightedDiff {
		return []span{{"", diff}}
	}
	start, end, names := 0, 0, len(diffHeader.FindString(diff))
	for line := range strings.Lines(diff) {
		class := diffClasses[line[0]]
		if end < names {
			class = "hunk"
		}
		if len(spans) == 0 || spans[len(spans)-1].Class != class {
			spans, start = append(spans, span{Class: class}), end
		}
		end += len(line)
		spans[len(spans)-1].Text = diff[start:end]
	}
	return spans
}

// codeMarks splits one of Writ's own sentences at its backquotes.
func codeMarks(text string) (spans []span) {
	for i, part := range strings.Split(text, "`") {
		spans = append(spans, span{[]string{"", "code"}[i%2], part})
	}
	return spans
}
