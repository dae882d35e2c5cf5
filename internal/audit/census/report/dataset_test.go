package report

import (
	"strings"
	"testing"
)

func FuzzNoCellIsAFormula(f *testing.F) {
	for _, text := range []string{"=1+1", " \t@SUM(A1)", "a;=1", `a;"=1"`, ";;-1", "a\n=1", "\r+1", "\u00a0=1", "＝1"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for cell := range strings.FieldsFuncSeq(inert(text), func(r rune) bool { return strings.ContainsRune(";\t\r\n", r) }) {
			if strings.IndexAny(strings.TrimLeft(cell, "\" \u00a0"), "=+-@＝") == 0 {
				t.Errorf("%q became %q", text, inert(text))
			}
		}
	})
}

func TestPlainTextIsLeftAlone(t *testing.T) {
	if text := "Zoë <z@example.com>; a = b - c"; inert(text) != text {
		t.Errorf("got %q", inert(text))
	}
}
