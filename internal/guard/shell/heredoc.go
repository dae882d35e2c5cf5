package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/value"
)

// document returns the body of a here-document.
func (x *expander) document(r *syntax.Redirect) value.Value {
	written := x.frame.written(r.Word)
	delimiter := strings.Trim(written, `'"\`)
	if r.Hdoc == nil {
		return value.Of("")
	}
	span := x.documentSpan(r.Hdoc, delimiter)
	x.Visit(span.End - span.Start)
	quoted := delimiter != written
	if len(r.Word.Parts) > 1 || strings.ContainsAny(delimiter, "'\"\\$`\n") || mayEndEarly(x.frame.text[span.Start:span.End], delimiter, quoted) {
		x.unknown(x.frame, r, "shells may differ on where this here-document ends")
	}
	before := x.substitutions
	var parts []value.Value
	for _, part := range r.Hdoc.Parts {
		if len(parts) >= piecesPerStep && !x.Step() {
			break
		}
		if literal, ok := part.(*syntax.Lit); ok && quoted {
			parts = append(parts, value.Of(literal.Value))
		} else if ok {
			parts = append(parts, value.Of(unescape(literal.Value, "$`\\")))
		} else {
			parts = append(parts, flatten(x.part(nil, part, true)))
		}
	}
	body := value.Concat(parts...)
	body.Taint |= value.Document
	if !body.Known() || r.Op == syntax.DashHdoc && strings.Contains(body.Text, "\t") {
		body = body.Blur()
	}
	// A body that runs commands must stay readable in the ledger.
	switch {
	case x.substitutions != before || span.Start >= span.End:
		body.Origin = action.Span{}
	case x.frame.outermost:
		body.Origin = span
	default:
		body.Origin = x.locate(x.frame.text[span.Start:span.End], delimiter)
	}
	x.Document(body)
	return body
}

// documentSpan returns where a body lies. The parser may count the closing line in.
func (x *expander) documentSpan(body *syntax.Word, delimiter string) action.Span {
	text := x.frame.text
	end := min(int(body.End().Offset()), len(text))
	start := min(int(body.Pos().Offset()), end)
	lastLine := start + strings.LastIndexByte(text[start:end], '\n') + 1
	if strings.HasPrefix(strings.TrimLeft(text[lastLine:], "\t"), delimiter) {
		end = lastLine
	}
	return action.Span{Start: start, End: end}
}

// mayEndEarly reports whether a shell could take a line of the body for its end,
// as bash does with one that goes on to close a substitution, or is joined from two.
func mayEndEarly(body, delimiter string, quoted bool) bool {
	if !quoted {
		if strings.HasSuffix(body, "\\\n") {
			return true
		}
		body = strings.ReplaceAll(body, "\\\n", "")
	}
	for line := range strings.Lines(body) {
		rest, found := strings.CutPrefix(strings.TrimLeft(line, "\t"), delimiter)
		if found && (strings.TrimSpace(rest) == "" || strings.ContainsAny(rest, ")`")) {
			return true
		}
	}
	return false
}

func (x *expander) hereString(word *syntax.Word) value.Value {
	text := x.text(word)
	if text.Form == value.Listed {
		return text.Listing.Value()
	}
	line := value.Concat(text, value.Of("\n"))
	if !line.Known() {
		return line.Blur()
	}
	line.Origin = x.literalSpan(word)
	return line
}

// literalSpan returns where words lie, unless they run commands.
func (x *expander) literalSpan(words ...*syntax.Word) action.Span {
	if len(words) == 0 || !x.frame.outermost {
		return action.Span{}
	}
	for _, word := range words {
		if !isLiteral(word.Parts) {
			return action.Span{}
		}
	}
	span := action.Span{Start: x.frame.span(words[0]).Start, End: x.frame.span(words[len(words)-1]).End}
	if span.Start >= span.End {
		return action.Span{}
	}
	return span
}

func isLiteral(parts []syntax.WordPart) bool {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
		case *syntax.DblQuoted:
			if !isLiteral(part.Parts) {
				return false
			}
		case *syntax.ParamExp:
			if !part.Short {
				return false
			}
		default:
			return false
		}
	}
	return true
}
