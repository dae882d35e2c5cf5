package vectors

import (
	"crypto/sha3"
	"encoding/base64"
	"encoding/hex"
	"maps"
	"strings"
	"time"

	"github.com/writ/writ/internal/evidence/canon"
)

type (
	object = map[string]any
	array  = []any
)

type absence struct{}

// absent, as a member's value in a change, removes that member.
var absent absence

// merge returns a copy of base with the changes made.
func merge(base object, changes ...object) object {
	merged := object{}
	maps.Copy(merged, base)
	for _, change := range changes {
		maps.Copy(merged, change)
	}
	maps.DeleteFunc(merged, func(_ string, value any) bool { return value == absent })
	return merged
}

// must panics on an error: every input is a constant, so one is a mistake in a table.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func canonical(value any) string { return string(must(canon.Marshal(value))) }

// line is a package's line, with its line feed.
func line(elements ...any) string { return canonical(elements) + "\n" }

func digest(label, data string) string { return canon.Digest(label, []byte(data)) }

func sum(data string) []byte {
	h := sha3.Sum384([]byte(data))
	return h[:]
}

// hashOf makes up a hash.
func hashOf(data string) string { return hex.EncodeToString(sum(data)) }

func encode(data []byte) string { return base64.StdEncoding.EncodeToString(data) }

func decode(text string) []byte { return must(base64.StdEncoding.DecodeString(text)) }

func stamp(t time.Time) string { return t.Format("2006-01-02T15:04:05.000000Z") }

// replace changes the first match, which must exist, or the vector would have no defect.
func replace(text, old, with string) string {
	if !strings.Contains(text, old) {
		panic("nothing to replace: " + old)
	}
	return strings.Replace(text, old, with, 1)
}
