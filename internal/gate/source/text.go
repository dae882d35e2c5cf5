package source

import (
	"bytes"
	"encoding/binary"
	"sort"
	"strings"
	"unicode/utf16"
)

// Decode returns a file's text with plain line feeds. It reads UTF-16, and drops
// NUL bytes, so that no encoding hides ASCII from a pattern.
func Decode(data []byte) string {
	text := string(data)
	if order := byteOrder(data); order != nil {
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = order.Uint16(data[2*i:])
		}
		text = string(utf16.Decode(units))
	}
	return lineEnds.Replace(strings.TrimPrefix(strings.ReplaceAll(text, "\x00", ""), "\uFEFF"))
}

// A lone carriage return ends a comment in Python and JavaScript.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// byteOrder is nil unless data is UTF-16. A mark alone proves nothing: it could be put before plain text to garble it.
func byteOrder(data []byte) binary.ByteOrder {
	switch {
	case bytes.Count(data, []byte{0}) < len(data)/8+1:
		return nil
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		return binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		return binary.BigEndian
	}
	return nil
}

// A File is a text and two views of it, in which every offset and line is the same.
type File struct {
	Path     string
	Language *Language // nil if unknown, and then the views are the text
	Text     string
	Bare     string // with comments blanked
	Code     string // with the insides of strings blanked too
	Unclosed bool   // a comment or a string runs to the end, so the views may hide code

	lineEnds []int
}

// Read decodes and lexes a file's content.
func Read(path string, data []byte) *File {
	text := Decode(data)
	f := &File{Path: path, Language: LanguageOf(path), Text: text, Bare: text, Code: text}
	if f.Language != nil {
		l := lexer{Language: f.Language, text: text, bare: []byte(text), code: []byte(text)}
		l.scan(0, 0)
		f.Bare, f.Code, f.Unclosed = string(l.bare), string(l.code), l.unclosed
	}
	return f
}

// Line returns the number of the line that holds an offset.
func (f *File) Line(offset int) int {
	if f.lineEnds == nil {
		f.lineEnds = []int{}
		for i := range len(f.Text) {
			if f.Text[i] == '\n' {
				f.lineEnds = append(f.lineEnds, i)
			}
		}
	}
	return 1 + sort.SearchInts(f.lineEnds, offset)
}

// Closing returns the offset of the bracket that closes the one at open, or the code's length.
func Closing(code string, open int) int {
	depth := 0
	for i := open; i < len(code); i++ {
		switch code[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth <= 0 {
				return i
			}
		}
	}
	return len(code)
}
