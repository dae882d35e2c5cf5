package doc

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// A run is text that is kept on one line if it fits, with the code of its colour.
type run struct{ text, code string }

func (r run) String() string {
	if r.code == "" {
		return r.text
	}
	return "\x1b[" + r.code + "m" + r.text + "\x1b[0m"
}

func (r run) words() []run {
	return Each(strings.Fields(r.text), func(word string) run { return run{word, r.code} })
}

// wrap fills lines with words. It cuts one that is too long, since a line that the terminal broke would lose its bar.
func wrap(words []run, limit int) (lines []string) {
	var current []run
	used := 0
	end := func() {
		if len(current) > 0 {
			lines = append(lines, painted(current))
		}
		current, used = nil, 0
	}
	for _, word := range words {
		for _, piece := range cut(word.text, limit) {
			if piece = strings.Trim(piece, " "); piece == "" {
				continue
			}
			if used+columnsOf(piece) > limit {
				end()
			}
			current, used = append(current, run{piece, word.code}), used+columnsOf(piece)+1
		}
	}
	end()
	return lines
}

// painted joins words, and colours each stretch of them once.
func painted(words []run) string {
	var stretches, texts []string
	for i, word := range words {
		texts = append(texts, word.text)
		if i+1 == len(words) || words[i+1].code != word.code {
			stretches, texts = append(stretches, run{strings.Join(texts, " "), word.code}.String()), nil
		}
	}
	return strings.Join(stretches, " ")
}

func cut(text string, limit int) (pieces []string) {
	start, used := 0, 0
	for i, r := range text {
		if used+runeColumns(r) > limit && i > start {
			pieces, start, used = append(pieces, text[start:i]), i, 0
		}
		used += runeColumns(r)
	}
	return append(pieces, text[start:])
}

var colours = regexp.MustCompile("\x1b\\[[0-9]+m")

func columnsOf(text string) (n int) {
	for _, r := range text {
		n += runeColumns(r)
	}
	return n
}

func runeColumns(r rune) int {
	switch kind := width.LookupRune(r).Kind(); {
	case unicode.In(r, unicode.Mn, unicode.Me):
		return 0
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
		return 2
	}
	return 1
}

// sideBySide sets columns of lines next to each other. The last needs no width.
func sideBySide(columns [][]string, widths []int, gap int) []string {
	height := 0
	for _, column := range columns {
		height = max(height, len(column))
	}
	lines := make([]string, height)
	for i := range lines {
		for j, column := range columns {
			text := ""
			if i < len(column) {
				text = column[i]
			}
			if j < len(widths) {
				text += strings.Repeat(" ", max(1, widths[j]+gap-columnsOf(colours.ReplaceAllString(text, ""))))
			}
			lines[i] += text
		}
	}
	return prefixed("", lines)
}

func prefixed(prefix string, lines []string) []string {
	return Each(lines, func(l string) string { return strings.TrimRight(prefix+l, " ") })
}

func sum(all []int) (n int) {
	for _, one := range all {
		n += one
	}
	return n
}
