package canonical_test

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/verify/canonical"
)

var cases = map[string]bool{
	`{}`: true, `[]`: true, `""`: true, `0`: true, `null`: true, `[true,false,null]`: true, `-9007199254740991`: true,
	`{"a":1,"a-b":2,"a0":3,"a_":{"z":[]}}`: true, `"\"\\\b\f\n\r\t\u0000\u001f\u000b"`: true, "\"é\u2028\x7f😀/\"": true,
	`"12345678901234\"6"`: true, strings.Repeat("[", 16) + strings.Repeat("]", 16): true,

	``: false, ` {}`: false, `{} `: false, `{}{}`: false, `[1,]`: false, `[,]`: false, `{"a":1,}`: false, `{"a"}`: false, `{"a":}`: false, `tru`: false,
	`{"b":1,"a":2}`: false, `{"a":1,"a":1}`: false, `{"ab":1,"a":1}`: false, `{"A":1}`: false, `{"":1}`: false, `{"1":1}`: false, `{"\u0061":1}`: false,
	`-0`: false, `01`: false, `1.0`: false, `1e2`: false, `-`: false, `9007199254740992`: false, `10000000000000000`: false,
	`"\/"`: false, `"\u0041"`: false, `"\u000a"`: false, `"\u001F"`: false, `"\u007f"`: false, `"\ud800"`: false, `"\`: false, `"\u00`: false,
	"\"\t\"": false, "\"1234567890\n\"": false, "\"\xff\"": false, "\"\xed\xa0\x80\"": false, `"open`: false,
	strings.Repeat("[", 17) + strings.Repeat("]", 17): false,
}

func TestOnlyOneSpellingIsValid(t *testing.T) {
	for text, want := range cases {
		if got := canonical.Valid([]byte(text)); got != want || reference([]byte(text)) != want {
			t.Errorf("%q: valid is %v, and by the reference %v", text, got, reference([]byte(text)))
		}
	}
}

var name = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)

// reference is the same rule, on a general decoder.
func reference(text []byte) bool {
	if value := jsontext.Value(text).Clone(); value.Canonicalize() != nil || !bytes.Equal(value, text) {
		return false
	}
	for decoder := jsontext.NewDecoder(bytes.NewReader(text)); ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return errors.Is(err, io.EOF)
		}
		within, position := decoder.StackIndex(decoder.StackDepth())
		if decoder.StackDepth() > 16 || token.Kind() == '"' && within == '{' && position%2 == 1 && !name.MatchString(token.String()) {
			return false
		}
		if _, err := strconv.ParseInt(strings.TrimPrefix(token.String(), "-"), 10, 54); token.Kind() == '0' && err != nil {
			return false
		}
	}
}

// rebuild writes a value out again from its parts.
func rebuild(v canonical.Value) string {
	var parts []string
	for name, value := range v.Members() {
		parts = append(parts, `"`+string(name)+`":`+rebuild(value))
	}
	for element := range v.Elements() {
		parts = append(parts, rebuild(element))
	}
	if v.IsString() {
		quoted, _ := jsontext.AppendQuote(nil, v.Text())
		return string(quoted)
	} else if n, ok := v.Count(); ok {
		return strconv.FormatUint(n, 10)
	} else if v.IsObject() || v.IsArray() {
		return string(v[:1]) + strings.Join(parts, ",") + string(v[len(v)-1:])
	}
	return string(v)
}

func FuzzValid(f *testing.F) {
	for text := range cases {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		valid := canonical.Valid(text)
		if valid != reference(text) {
			t.Fatalf("%q: valid is %v, and the reference disagrees", text, valid)
		}
		if valid && rebuild(text) != string(text) {
			t.Fatalf("%q is taken apart as %q", text, rebuild(text))
		}
	})
}
