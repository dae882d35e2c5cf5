// Package terminal makes text from an agent safe to put before a person.
package terminal

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line shows every character that a terminal would obey, reorder or hide, and
// keeps the text on one line.
func Line(text string) string { return visible(text, "") }

// Block is Line for text of many lines: it keeps line feeds and tabs.
func Block(text string) string { return visible(text, "\n\t") }

func visible(text, kept string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case ' ' <= r && r < 0x7f || strings.ContainsRune(kept, r):
			out.WriteRune(r)
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, "‹0x%02X›", text[0])
		case r < ' ':
			out.WriteRune('␀' + r)
		case !unicode.IsPrint(r) || unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector):
			fmt.Fprintf(&out, "‹U+%04X›", r)
		default:
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}
