// Package canonical reads the narrowed RFC 8785 JSON of a package in place.
//
// A general decoder would take several times as long as hashing does, and could
// not tell whether the text is the one spelling of its value.
package canonical

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

const (
	maxDepth   = 16
	maxValues  = 250_000
	maxInteger = "9007199254740991" // 2^53 - 1
)

// Valid reports whether text is exactly one canonical value.
func Valid(text []byte) bool {
	return endOfValue(text, 0, maxDepth) == len(text) && utf8.Valid(text) && (len(text) < 2*maxValues || count(text) <= maxValues)
}

// count bounds what a reader that builds each value would need.
func count(v Value) int {
	n := 1
	for _, member := range v.Members() {
		n += count(member)
	}
	for element := range v.Elements() {
		n += count(element)
	}
	return n
}

// Each of these functions takes the position at which something starts, and returns the one after it or this.
const invalid = -1

func endOfValue(text []byte, i, depth int) int {
	switch at(text, i) {
	case '"':
		return endOfString(text, i)
	case '{':
		return endOfObject(text, i, depth)
	case '[':
		return endOfArray(text, i, depth)
	case 't':
		return endOfWord(text, i, "true")
	case 'f':
		return endOfWord(text, i, "false")
	case 'n':
		return endOfWord(text, i, "null")
	}
	return endOfInteger(text, i)
}

// at gives zero, which is valid nowhere, for a position outside the text.
func at(text []byte, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

func endOfObject(text []byte, i, depth int) int {
	if depth == 0 {
		return invalid
	}
	if at(text, i+1) == '}' {
		return i + 2
	}
	var previous []byte
	for {
		name := nameAt(text, i+1)
		if name == nil || previous != nil && name[0] <= previous[0] && bytes.Compare(name, previous) <= 0 {
			return invalid
		}
		previous, i = name, endOfValue(text, i+len(`,"":`)+len(name), depth-1)
		if at(text, i) == '}' {
			return i + 1
		} else if at(text, i) != ',' {
			return invalid
		}
	}
}

var inName = func() (table [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyz0123456789_-" {
		table[c] = true
	}
	return table
}()

// nameAt returns the name that stands at i in quotes and before a colon, or nil.
func nameAt(text []byte, i int) []byte {
	if first := at(text, i+1); at(text, i) != '"' || first < 'a' || first > 'z' {
		return nil
	}
	end := i + 2
	for inName[at(text, end)] {
		end++
	}
	if at(text, end) != '"' || at(text, end+1) != ':' {
		return nil
	}
	return text[i+1 : end]
}

func endOfArray(text []byte, i, depth int) int {
	if depth == 0 {
		return invalid
	}
	if at(text, i+1) == ']' {
		return i + 2
	}
	for {
		if i = endOfValue(text, i+1, depth-1); at(text, i) == ']' {
			return i + 1
		} else if at(text, i) != ',' {
			return invalid
		}
	}
}

func endOfString(text []byte, i int) int {
	for i++; ; {
		for i+8 <= len(text) {
			if found := special(binary.LittleEndian.Uint64(text[i:])); found != 0 {
				i += bits.TrailingZeros64(found) / 8
				break
			}
			i += 8
		}
		switch c := at(text, i); {
		case c == '"':
			return i + 1
		case c == '\\':
			if i = endOfEscape(text, i); i == invalid {
				return invalid
			}
		case c < ' ':
			return invalid
		default:
			i++
		}
	}
}

// special sets the top bit of the first of eight bytes that is a quote, a
// backslash or a control character. It may set those of later bytes too.
func special(word uint64) uint64 {
	const each = 0x0101010101010101
	below := func(x, limit uint64) uint64 { return (x - each*limit) &^ x }
	return (below(word^(each*'"'), 1) | below(word^(each*'\\'), 1) | below(word, ' ')) & (each * 0x80)
}

func endOfEscape(text []byte, i int) int {
	switch at(text, i+1) {
	case '"', '\\', 'b', 'f', 'n', 'r', 't':
		return i + 2
	}
	high, low := at(text, i+4), at(text, i+5)
	isHex := '0' <= low && low <= '9' || 'a' <= low && low <= 'f'
	hasShortForm := high == '0' && bytes.IndexByte([]byte("89acd"), low) >= 0
	if endOfWord(text, i, `\u00`) == invalid || high != '0' && high != '1' || !isHex || hasShortForm {
		return invalid
	}
	return i + len(`\u0000`)
}

func endOfWord(text []byte, i int, word string) int {
	if end := i + len(word); end <= len(text) && string(text[i:end]) == word {
		return end
	}
	return invalid
}

func endOfInteger(text []byte, i int) int {
	if at(text, i) == '0' {
		return i + 1
	}
	if at(text, i) == '-' {
		i++
	}
	end := i
	for c := at(text, end); '0' <= c && c <= '9'; c = at(text, end) {
		end++
	}
	if n := end - i; n == 0 || text[i] == '0' || n > len(maxInteger) || n == len(maxInteger) && string(text[i:end]) > maxInteger {
		return invalid
	}
	return end
}
