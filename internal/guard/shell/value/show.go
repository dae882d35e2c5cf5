package value

import (
	"strings"
	"unicode"
)

const (
	maxShown = 400
	ellipsis = "…"
)

// Plain reports whether a word means itself to a shell, with no quoting.
func Plain(word string) bool {
	for i := range len(word) {
		c := word[i]
		alphanumeric := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
		if !alphanumeric && strings.IndexByte("-_./:=,+@%", c) < 0 && (i == 0 || c != '~' && c != '^') {
			return false
		}
	}
	return word != ""
}

// String returns the word as a person should see it: quoted where it needs to
// be if it is known, and as written if it is not.
func (v Value) String() string {
	switch {
	case v.Shown != "":
		return Excerpt(v.Shown)
	case !v.Known() || v.Taint.Has(Document):
		return ellipsis
	case len(v.Text) <= maxShown && (Plain(v.Text) || Plain(strings.Map(asASCIILetter, v.Text))):
		return v.Text
	}
	return "'" + strings.ReplaceAll(Excerpt(v.Text), "'", `'\''`) + "'"
}

// asASCIILetter keeps an accent from putting quotes around a word, which a rule's pattern would then miss.
func asASCIILetter(c rune) rune {
	if unicode.In(c, unicode.Letter, unicode.Mark) {
		return 'x'
	}
	return c
}

// Line shows a command's words. A long one loses its end, but no plain word is cut in two.
func Line(words []Value) string {
	var line strings.Builder
	line.Grow(min(16*len(words), maxShown))
	for i := range words {
		if i > 0 {
			line.WriteByte(' ')
		}
		word := words[i].String()
		if room := maxShown - line.Len(); len(word) > room {
			if !Plain(word[:1]) {
				line.WriteString(strings.ToValidUTF8(word[:max(room, 0)], ""))
			}
			line.WriteString(ellipsis)
			break
		}
		line.WriteString(word)
	}
	return line.String()
}

// Excerpt shortens shell text for a record, and ends it before any here-document's body.
func Excerpt(text string) string {
	text = Clip(text)
	if operator := strings.Index(text, "<<"); operator >= 0 {
		if end := strings.IndexByte(text[operator:], '\n'); end >= 0 {
			return text[:operator+end] + ellipsis
		}
	}
	return text
}

// Clip shortens any text for a record.
func Clip(text string) string {
	if len(text) <= maxShown {
		return text
	}
	return strings.ToValidUTF8(text[:maxShown], "") + ellipsis
}
