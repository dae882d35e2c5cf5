package packet

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/internal/host/terminal"
)

// codeWord is what the scanner takes for a secret in login(password=user.password).
var codeWord = regexp.MustCompile(`^[A-Za-z_][A-Za-z_.]*[,;:\[]?$`)

// A mask takes one file's secrets out of it, and leaves each line on its number.
type mask struct {
	everywhere *strings.Replacer
	// Words are hidden only where they are quoted or look like a secret. Were they
	// hidden everywhere, a comment could make any name vanish from the code.
	words []string
	// codeLike are the parts of secrets that could be code dressed up as one.
	codeLike []string
}

func newMask(f *file) mask {
	var m mask
	var pairs []string
	// Each side alone, or a match could begin in one and swallow a secret of the other.
	secrets := slices.Concat(redact.Find(len(f.head.text), f.head.text), redact.Find(len(f.base.text), f.base.text))
	slices.SortStableFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	for _, secret := range secrets {
		if codeWord.MatchString(secret) && len(secret) < 32 {
			m.words = append(m.words, secret)
			pairs = append(pairs, `"`+secret+`"`, `"`+redact.Mark+`"`, "'"+secret+"'", "'"+redact.Mark+"'")
			continue
		}
		pairs = append(pairs, secret, redact.Mark+strings.Repeat("\n"+redact.Mark, strings.Count(secret, "\n")))
		if strings.ContainsAny(secret, "\n(") {
			m.codeLike = append(m.codeLike, strings.Fields(secret)...)
		}
	}
	m.everywhere = strings.NewReplacer(pairs...)
	return m
}

// lines returns a side's lines as they may be shown.
func (m mask) lines(s side) []string {
	lines := slices.Collect(strings.Lines(m.everywhere.Replace(s.text)))
	for i, text := range lines {
		if slices.ContainsFunc(m.words, func(word string) bool { return strings.Contains(text, word) }) {
			body := strings.TrimSuffix(text, "\n")
			lines[i] = redact.Text(body, len(body)) + text[len(body):]
		}
	}
	return lines
}

// hidesCode reports whether what was taken out of a line could be code.
func (m mask) hidesCode(text, shown string) bool {
	return text != shown && slices.ContainsFunc(m.codeLike, func(part string) bool {
		return strings.Count(text, part) > strings.Count(shown, part)
	})
}

// oneLine makes any text safe to show on one line of at most limit bytes, and an ellipsis.
func oneLine(text string, limit int) string {
	return clip(terminal.Line(redact.Text(text, limit)), limit)
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:runeStart(text, limit)] + "…"
}

// runeStart returns the last place at or before an offset where valid text can be cut.
func runeStart(text string, offset int) int {
	if offset >= len(text) {
		return len(text)
	}
	for !utf8.RuneStart(text[offset]) {
		offset--
	}
	return offset
}
