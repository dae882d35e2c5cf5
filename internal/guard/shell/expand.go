package shell

import (
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/program"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

// An expander expands words in one world, which they can change.
type expander struct {
	*walker
	frame frame
	world world

	defers        bool             // a command will follow, whose output any >(...) is to get
	disclosed     *[]action.Effect // gathers the inherited values in a command's words
	substitutions int              // how many commands the words have run
}

// A piece is part of a word.
type piece struct {
	value.Value
	quoted   bool
	expanded bool // it comes from an expansion, and so is split unless quoted
	parted   bool // it begins a new word, as each element of "$@" but the first does
}

func quotedText(text string) piece { return piece{Value: value.Of(text), quoted: true} }

// clause follows the commands that do nothing but evaluate.
func (x *expander) clause(cmd syntax.Command) {
	switch cmd := cmd.(type) {
	case *syntax.DeclClause:
		x.Command(x.frame.source(cmd))
		x.declare(cmd)
	case *syntax.TestClause:
		x.needsBash(x.frame, cmd)
		x.condition(cmd, cmd.X)
	case *syntax.ArithmCmd:
		x.needsBash(x.frame, cmd)
		x.calculate(cmd, cmd.X)
	case *syntax.LetClause:
		// The parser takes the > in "let a>b" for a comparison, and the shell for a redirection.
		keyword := &syntax.Lit{ValuePos: cmd.Let, ValueEnd: cmd.Let}
		x.Unknown(trace.Site{Source: "let"}, "let is not followed")
		for _, expr := range cmd.Exprs {
			x.arithmetic(keyword, expr)
		}
	default:
		x.unknown(x.frame, cmd, "this kind of command is not followed")
	}
}

// text expands a word where the shell neither splits it nor matches it against files.
func (x *expander) text(word *syntax.Word) value.Value {
	if word == nil {
		return value.Of("")
	}
	x.Visit(ownBytes(word.Parts))
	v := flatten(x.pieces(word.Parts))
	if !v.Known() {
		v.Shown = x.frame.written(word)
	}
	return v
}

func flatten(pieces []piece) value.Value {
	parts := make([]value.Value, 0, len(pieces))
	for _, p := range pieces {
		if p.parted {
			parts = append(parts, value.Of(" "))
		}
		if !p.Is("") {
			parts = append(parts, p.Value)
		}
	}
	v := value.Concat(parts...)
	v.Splits = v.Splits && v.Form == value.Number
	return v
}

func (x *expander) pieces(parts []syntax.WordPart) []piece {
	pieces := make([]piece, 0, min(len(parts), maxFields))
	for i, part := range parts {
		if !x.room(pieces) {
			return append(pieces, expansion(value.Value{}, false))
		}
		if literal, ok := part.(*syntax.Lit); ok && i == 0 {
			pieces = x.leading(pieces, literal, len(parts) == 1)
		} else {
			pieces = x.part(pieces, part, false)
		}
		x.checkZsh(parts, i)
	}
	return pieces
}

// room reports whether a word may grow further. If not, what is left of it goes unseen.
func (x *expander) room(pieces []piece) bool {
	if len(pieces) >= maxFields {
		x.Unknown(trace.Site{}, "a word has too many parts to follow")
		return false
	}
	return len(pieces) < piecesPerStep || x.Step()
}

// piecesPerStep is how many pieces of a word come with the step of its command.
const piecesPerStep = 16

// leading expands a word's first literal, where a tilde names a folder.
func (x *expander) leading(pieces []piece, literal *syntax.Lit, alone bool) []piece {
	text := literal.Value
	if x.frame.dialect == program.Zsh && len(text) > 1 && text[0] == '=' && text[1] != '=' {
		return append(pieces, piece{Value: value.Guess(text[1:])})
	}
	if name, rest, found := strings.Cut(text, "=~"); found && syntax.ValidName(name) {
		pieces, text = append(pieces, quotedText(name+"=")), "~"+rest
	}
	if !strings.HasPrefix(text, "~") {
		return unquoted(pieces, text)
	}
	user, _, slash := strings.Cut(text[1:], "/")
	var folder value.Value
	switch user {
	case "":
		folder = x.variable(literal, "HOME")
	case "+":
		folder = x.variable(literal, "PWD")
	case "-":
		folder = x.variable(literal, "OLDPWD")
	case filepath.Base(x.Scene.Home):
		folder = value.Guess(x.Scene.Home)
	case "root":
		folder = value.Guess("/root")
	}
	if !slash && !alone {
		folder = folder.Blur()
	}
	return unquoted(append(pieces, piece{Value: folder, quoted: true}), text[1+len(user):])
}

// unquoted adds literal text, in which a backslash quotes the next character.
func unquoted(pieces []piece, text string) []piece {
	for text != "" {
		if len(pieces) >= maxFields {
			return append(pieces, expansion(value.Value{}, false))
		}
		before, after, _ := strings.Cut(text, `\`)
		if after == "" {
			before = text
		}
		if before != "" {
			pieces = append(pieces, piece{Value: value.Of(before)})
		}
		if text = after; after != "" {
			pieces, text = append(pieces, quotedText(after[:1])), after[1:]
		}
	}
	return pieces
}

// unescape drops the backslashes that quote one of the special characters.
func unescape(text, special string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && strings.IndexByte(special, text[i+1]) >= 0 {
			i++
		}
		plain = append(plain, text[i])
	}
	return string(plain)
}

func (x *expander) part(pieces []piece, part syntax.WordPart, quoted bool) []piece {
	switch part := part.(type) {
	case *syntax.Lit:
		if quoted {
			return append(pieces, quotedText(unescape(part.Value, "$`\"\\")))
		}
		return unquoted(pieces, part.Value)
	case *syntax.SglQuoted:
		if !part.Dollar {
			return append(pieces, quotedText(part.Value))
		}
		x.needsBash(x.frame, part)
		return append(pieces, piece{Value: value.Unescape(part.Value), quoted: true})
	case *syntax.DblQuoted:
		return x.doubleQuoted(pieces, part)
	case *syntax.ParamExp:
		return x.parameter(pieces, part, quoted)
	case *syntax.CmdSubst:
		return append(pieces, expansion(x.substitute(part), quoted))
	case *syntax.ArithmExp:
		if part.Bracket {
			x.needsBash(x.frame, part)
		}
		if x.Enter() {
			x.arithmetic(part, part.X)
			x.Leave()
		}
		return append(pieces, expansion(someNumber, quoted))
	case *syntax.ProcSubst:
		return append(pieces, piece{Value: x.process(part), quoted: true})
	}
	// The parser does not look inside an extended glob, and in zsh the same text can run a command.
	x.unknown(x.frame, part, "an extended pattern is not followed")
	return append(pieces, expansion(value.Value{}, quoted))
}

func (x *expander) doubleQuoted(pieces []piece, quotes *syntax.DblQuoted) []piece {
	if quotes.Dollar {
		x.unknown(x.frame, quotes, "a translated string is not followed")
	}
	if len(quotes.Parts) == 0 {
		return append(pieces, quotedText(""))
	}
	for i, part := range quotes.Parts {
		if !x.room(pieces) {
			break
		}
		pieces = x.part(pieces, part, true)
		x.checkZsh(quotes.Parts, i)
	}
	return pieces
}

// checkZsh notes what bash takes for plain text after a $, but zsh for a subscript, a modifier or a flag.
func (x *expander) checkZsh(parts []syntax.WordPart, i int) {
	literal, ok := parts[i].(*syntax.Lit)
	if !ok || x.frame.dialect != program.Zsh || literal.Value == "" {
		return
	}
	text, special := literal.Value, false
	if i > 0 {
		switch before := parts[i-1].(type) {
		case *syntax.ParamExp:
			modifier := len(text) > 1 && text[0] == ':' && strings.IndexByte("aAcefFghlPqQrsStuwWx&", text[1]) >= 0
			special = before.Short && (text[0] == '[' || modifier || before.Param.Value == "#" && syntax.ValidName(text[:1]))
		case *syntax.Lit:
			text = before.Value[max(len(before.Value)-2, 0):] + text
		}
	}
	for _, flag := range []string{"$=", "$~", "$^", "$+"} {
		special = special || strings.Contains(strings.ReplaceAll(strings.ReplaceAll(text, `\\`, ""), `\$`, ""), flag)
	}
	if special {
		x.unknown(x.frame, literal, "zsh would expand this otherwise than bash")
	}
}

// expansion returns the piece that a value becomes when the shell puts it in a word.
func expansion(v value.Value, quoted bool) piece {
	if v.Form != value.Number || quoted {
		v.Splits = !quoted && !v.Known()
	}
	if v.Form == value.Listed && !quoted {
		v = v.Items(false, " \t\n*?[")
		v.Splits = true
	}
	return piece{Value: v, quoted: quoted, expanded: true}
}
