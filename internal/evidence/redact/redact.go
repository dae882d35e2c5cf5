// Package redact takes secrets out of text before it is kept.
package redact

import (
	"cmp"
	"slices"
	"strings"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

// margin is scanned past the limit, so that a secret which the cut would split
// is still seen whole.
const margin = 8 << 10

// Prepare reads the rules now, so that the first scan does not have to.
func Prepare() { scanner() }

// Secrets are those found in some text, longest first.
type Secrets []string

// Find scans as much of each text as [Secrets.Hide] would keep at this limit.
func Find(limit int, texts ...string) Secrets {
	var all strings.Builder
	var first string
	for i, text := range texts {
		// The later texts are mostly parts of the first.
		if text = text[:min(len(text), limit+margin)]; i == 0 {
			first = text
		} else if strings.Contains(first, text) {
			continue
		}
		all.WriteString(text)
		all.WriteByte('\n')
	}
	secrets := scanner().scan(all.String())
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(secrets)
}

// Hide returns the first limit bytes of text as valid UTF-8, with each secret
// that starts there replaced by [Mark], and an ellipsis if it was cut.
func (s Secrets) Hide(text string, limit int) string {
	if len(s) == 0 && len(text) <= limit {
		// A copy, so that a short part does not keep a huge command in memory.
		return strings.Clone(strings.ToValidUTF8(text, "\uFFFD"))
	}
	var out strings.Builder
	at := 0
	for at < min(len(text), limit) {
		if i := slices.IndexFunc(s, func(secret string) bool { return strings.HasPrefix(text[at:], secret) }); i >= 0 {
			out.WriteString(Mark)
			at += len(s[i])
		} else {
			out.WriteByte(text[at])
			at++
		}
	}
	if at < len(text) {
		out.WriteString("…")
	}
	return strings.ToValidUTF8(out.String(), "\uFFFD")
}

// Text hides the secrets of one text.
func Text(text string, limit int) string { return Find(limit, text).Hide(text, limit) }
