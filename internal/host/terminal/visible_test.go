package terminal_test

import (
	"testing"

	"github.com/writ/writ/internal/host/terminal"
)

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"ls café 日本語":             "ls café 日本語",
		"safe\rrm\x1b[2K\n\t":     "safe␍rm␛[2K␊␉",
		"a\u202eb\u2066c":         "a‹U+202E›b‹U+2066›c",
		"r\u200bm\u00a0x\u3164":   "r‹U+200B›m‹U+00A0›x‹U+3164›",
		"\u009b\x7f\U000E0041":    "‹U+009B›‹U+007F›‹U+E0041›",
		"\x9b is not text \uFFFD": "‹0x9B› is not text \uFFFD",
	} {
		if got := terminal.Line(text); got != want {
			t.Errorf("%q shows as %q, want %q", text, got, want)
		}
	}
}

func TestBlockKeepsLayout(t *testing.T) {
	if got := terminal.Block("a\r\n\tb"); got != "a␍\n\tb" {
		t.Errorf("got %q", got)
	}
}
