package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/guard/shell/value"
)

// Plain reports whether a word means itself to a shell, with no quoting.
func Plain(word string) bool { return value.Plain(word) }

// Lone returns the words of a command line that runs one program, once, and expands nothing.
func Lone(command string) (words []string, ok bool) {
	file, err := parse(syntax.NewParser(syntax.KeepComments(true)), command)
	if err != nil || len(file.Stmts) != 1 || misread(command, file) {
		return nil, false
	}
	statement := file.Stmts[0]
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Assigns) > 0 || statement.Background {
		return nil, false
	}
	for _, redirection := range statement.Redirs {
		// Shells differ on what 60> and &> mean among the words.
		if _, ok := verbatim(redirection.Word.Parts, false); !ok || redirection.Hdoc != nil || call.End().After(redirection.Pos()) {
			return nil, false
		}
	}
	for _, word := range call.Args {
		text, ok := verbatim(word.Parts, false)
		if !ok {
			return nil, false
		}
		words = append(words, text)
	}
	return words, true
}

func verbatim(parts []syntax.WordPart, quoted bool) (string, bool) {
	var text strings.Builder
	for _, part := range parts {
		piece, ok := "", false
		switch part := part.(type) {
		case *syntax.Lit:
			piece, ok = part.Value, !strings.Contains(part.Value, `\`) && (quoted || !strings.ContainsAny(part.Value, "*?[{~^#$"))
		case *syntax.SglQuoted:
			piece, ok = part.Value, !part.Dollar
		case *syntax.DblQuoted:
			piece, ok = verbatim(part.Parts, true)
			ok = ok && !part.Dollar
		}
		if !ok {
			return "", false
		}
		text.WriteString(piece)
	}
	return text.String(), true
}
