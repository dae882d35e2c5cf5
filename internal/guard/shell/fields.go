package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/guard/shell/program"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

// maxFields is how many words of one command are followed.
const maxFields = 10_000

// fields expands words into a command's arguments: braces, then expansions, then splitting, then globs.
func (x *expander) fields(words []*syntax.Word) []value.Value {
	fields := make([]value.Value, 0, min(len(words), maxFields))
	x.Spend(cap(fields) * bytesPerWord / piecesPerStep)
	for _, word := range words {
		if len(fields) >= maxFields {
			x.Unknown(trace.Site{}, "a command has too many words to follow")
			return append(fields, value.Value{Splits: true})
		}
		if text, ok := plainText(word); ok {
			x.Visit(len(text))
			fields = append(fields, value.Of(text))
			continue
		}
		first := len(fields)
		x.Visit(ownBytes(word.Parts))
		variants, complete := x.braces(word)
		for _, parts := range variants {
			for _, field := range x.split(word, x.pieces(parts)) {
				fields = x.glob(fields, word, field)
			}
		}
		if !complete {
			fields = append(fields, value.Value{Splits: true})
		}
		x.Spend(bytesPerWord * (len(fields) - first - 1))
		x.label(fields[first:], word)
	}
	return fields
}

// plainText is the quick way for the many words that need no expanding.
func plainText(word *syntax.Word) (string, bool) {
	if len(word.Parts) == 1 {
		switch part := word.Parts[0].(type) {
		case *syntax.Lit:
			return part.Value, !strings.ContainsAny(part.Value, `\~*?[{$`) && !strings.HasPrefix(part.Value, "=")
		case *syntax.SglQuoted:
			return part.Value, !part.Dollar
		}
	}
	return "", false
}

// ownBytes measures the literal text of a word, without what is nested in it.
func ownBytes(parts []syntax.WordPart) (n int) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			n += len(part.Value)
		case *syntax.SglQuoted:
			n += len(part.Value)
		case *syntax.DblQuoted:
			n += ownBytes(part.Parts)
		}
	}
	return n + len(parts)
}

// label has records show a word as written if it is unknown, or may hold a here-document's body.
func (x *expander) label(fields []value.Value, word *syntax.Word) {
	written := x.frame.written(word)
	for i := range fields {
		f := &fields[i]
		if f.Shown = ""; !f.Known() || f.Taint.Has(value.Document) {
			f.Shown = written
		}
	}
}

func isBlank(c rune) bool { return c == ' ' || c == '\t' || c == '\n' }

// split cuts a word where its unquoted expansions have blanks.
func (x *expander) split(word *syntax.Word, pieces []piece) (fields [][]piece) {
	var current []piece
	end := func() {
		if len(current) > 0 {
			fields, current = append(fields, current), nil
		}
	}
	for _, p := range pieces {
		if p.parted {
			end()
		}
		if p.quoted || !p.expanded || !p.Likely() || !p.Known() && p.Text == "" {
			current = append(current, p)
			continue
		}
		if x.frame.dialect == program.Zsh && p.Known() && strings.ContainsAny(p.Text, " \t\n*?[") {
			x.unknown(x.frame, word, "zsh would not split or match this as bash does")
		}
		for rest := p.Text; rest != "" && len(fields) <= maxFields; {
			n := strings.IndexFunc(rest, isBlank)
			if n == 0 {
				end()
				rest = rest[1:]
				continue
			}
			if n < 0 {
				n = len(rest)
			}
			p.Text, rest = rest[:n], rest[n:]
			current = append(current, p)
		}
	}
	if end(); len(fields) > maxFields {
		x.unknown(x.frame, word, "it expands to too many words to follow")
	}
	return fields
}

// assemble joins the pieces of one field.
func assemble(field []piece) value.Value {
	splits := slices.ContainsFunc(field, func(p piece) bool { return p.Splits })
	for i := range field {
		field[i].parted = false
	}
	v := flatten(field)
	// Text around a hash or a number keeps it from vanishing.
	v.Splits = splits && (v.Form != value.Token || v.Text == "")
	return v
}
