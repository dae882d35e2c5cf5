package source

import (
	"bytes"
	"encoding/binary"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
)

// decode returns a file's text with plain line feeds. It reads UTF-16, and drops
// NUL bytes, so that no encoding hides ASCII from a pattern.
func decode(data []byte, language *Language) string {
	text := string(data)
	if order := byteOrder(data); order != nil {
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = order.Uint16(data[2*i:])
		}
		text = string(utf16.Decode(units))
	}
	text = strings.TrimPrefix(strings.ReplaceAll(text, "\x00", ""), "\uFEFF")
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if language == Go || language == Rust {
		return text // only in these does a lone carriage return not end a comment
	}
	return strings.ReplaceAll(text, "\r", "\n")
}

// plainRun is more ASCII in a row than UTF-16 has, other than by chance in a script such as Chinese.
var plainRun = regexp.MustCompile(`[ -~]{5}`)

// byteOrder is nil unless data is UTF-16. A mark alone proves nothing: it could be put before plain text to garble it.
func byteOrder(data []byte) binary.ByteOrder {
	switch {
	case bytes.IndexByte(data, 0) < 0 || plainRun.Match(data):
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
	closers  map[int]int
}

// ErrUnclosed is the error for asking about the code of a file that is [File.Unclosed].
var ErrUnclosed = errors.New("a string or a comment in it is not closed")

// Read decodes and lexes a file's content.
func Read(path string, data []byte) *File {
	text := decode(data, LanguageOf(path))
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
	before, _ := slices.BinarySearch(f.lineEnds, offset)
	return 1 + before
}

// Closing returns the offset of the bracket that closes the one at open, or the text's length.
func (f *File) Closing(open int) int {
	if f.closers == nil {
		f.closers = map[int]int{}
		var stack []int
		for i := range len(f.Code) {
			switch c := f.Code[i]; {
			case c == '(' || c == '[' || c == '{':
				stack = append(stack, i)
			case (c == ')' || c == ']' || c == '}') && len(stack) > 0:
				f.closers[stack[len(stack)-1]] = i
				stack = stack[:len(stack)-1]
			}
		}
	}
	if end, ok := f.closers[open]; ok {
		return end
	}
	return len(f.Code)
}

// Squeeze drops all white space, so that texts can be compared whatever their layout.
func Squeeze(text string) string { return strings.Join(strings.Fields(text), "") }
