// Package canon gives a value one spelling, RFC 8785 JSON, and one digest.
package canon

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/verify/format"
)

// Marshal returns the canonical JSON of v, which must hold no integer above 2^53.
// Bytes that are not UTF-8, as a path may have, become U+FFFD.
func Marshal(v any) ([]byte, error) {
	data, err := json.Marshal(v, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	return Rewrite(data)
}

// Rewrite makes JSON canonical, in place.
func Rewrite(data []byte) ([]byte, error) {
	value := jsontext.Value(data)
	err := value.Canonicalize()
	return value, err
}

// Digest returns the SHA3-384 of a label, a zero byte and data, in hexadecimal.
// Each use has a label of its own, so that no digest can pass for another.
func Digest(label string, data []byte) string { return string(format.Label(label).Digest(data)) }
