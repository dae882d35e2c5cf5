package canonical

import (
	"bytes"
	"iter"

	"github.com/go-json-experiment/json/jsontext"
)

// A Value is text that is [Valid], or is empty for a value that is absent.
type Value []byte

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return at(v, 0) == '{' }

// IsArray reports whether v is an array.
func (v Value) IsArray() bool { return at(v, 0) == '[' }

// IsString reports whether v is a string.
func (v Value) IsString() bool { return at(v, 0) == '"' }

// IsBoolean reports whether v is true or false.
func (v Value) IsBoolean() bool { return at(v, 0) == 't' || at(v, 0) == 'f' }

// IsTrue reports whether v is true.
func (v Value) IsTrue() bool { return at(v, 0) == 't' }

// Members yields an object's names and values. Anything else has none.
func (v Value) Members() iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		for i := 1; v.IsObject() && i < len(v)-1; {
			colon := endOfString(v, i)
			end := endOfValue(v, colon+1, maxDepth)
			if !yield(v[i+1:colon-1], v[colon+1:end]) {
				return
			}
			i = end + 1
		}
	}
}

// Member returns the value of one name, which may be absent.
func (v Value) Member(name string) Value {
	for found, value := range v.Members() {
		if string(found) == name {
			return value
		}
	}
	return nil
}

// Elements yields an array's values. Anything else has none.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i := 1; v.IsArray() && i < len(v)-1; {
			end := endOfValue(v, i, maxDepth)
			if !yield(v[i:end]) {
				return
			}
			i = end + 1
		}
	}
}

// First returns an array's first value, which may be absent.
func (v Value) First() Value {
	for element := range v.Elements() {
		return element
	}
	return nil
}

// Spelling returns what stands between a string's quotes. A string has only one
// spelling, so that serves to compare it. Anything else is spelt as nothing.
func (v Value) Spelling() []byte {
	if !v.IsString() {
		return nil
	}
	return v[1 : len(v)-1]
}

// Is reports whether v is this string, which must need no escape.
func (v Value) Is(text string) bool { return string(v.Spelling()) == text }

// Text returns the string that v stands for, or "".
func (v Value) Text() string {
	if spelling := v.Spelling(); bytes.IndexByte(spelling, '\\') < 0 {
		return string(spelling)
	}
	text, _ := jsontext.AppendUnquote(nil, v)
	return string(text)
}

// Count returns the integer that v is, if it is one and not negative.
func (v Value) Count() (n uint64, ok bool) {
	for _, c := range v {
		if c < '0' || c > '9' {
			return 0, false
		}
		n = n*10 + uint64(c-'0')
	}
	return n, len(v) > 0
}
