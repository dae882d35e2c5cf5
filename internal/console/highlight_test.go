package console

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func marked(spans []span) (text string) {
	for _, s := range spans {
		if s.Class == "" {
			text += s.Text
		} else {
			text += fmt.Sprintf("«%s:%s»", s.Class, s.Text)
		}
	}
	return text
}

func TestHighlighting(t *testing.T) {
	for _, test := range []struct {
		split      func(string) []span
		text, want string
	}{
		{shellSpans, `a 'é' | b $X >out # why`, `«program:a» «string:'é'» «operator:| »«program:b» «expansion:$X» «operator:>»out «comment:# why»`},
		{shellSpans, `echo "x $(rm y)"`, `«program:echo» «string:"x »«expansion:$(»«program:rm» y«expansion:)»«string:"»`},
		{shellSpans, `echo 'open`, `echo 'open`},
		{shellSpans, strings.Repeat("a", maxHighlighted+1), strings.Repeat("a", maxHighlighted+1)},
		{diffLines, "@@ -1 +1 @@\n a\n-b\n-c\n+d", "«hunk:@@ -1 +1 @@\n» a\n«removed:-b\n-c\n»«added:+d»"},
		{diffLines, "--- a\n+++ a\n@@\n-b\n+++ c\n", "«hunk:--- a\n+++ a\n@@\n»«removed:-b\n»«added:+++ c\n»"},
		{diffLines, strings.Repeat("+\n", maxHighlightedDiff), strings.Repeat("+\n", maxHighlightedDiff)},
		{codeMarks, "Run `writ init` first.", "Run «code:writ init» first."},
	} {
		if got := marked(test.split(test.text)); got != test.want {
			t.Errorf("%.80q is shown as %.200q", test.text, got)
		}
	}
}

func FuzzSpansJoinToTheText(f *testing.F) {
	for _, seed := range []string{
		"", "a && b || c", "cat <<EOF\n$x é\nEOF\nb", "a `b \\`c\\``", "a\\\r\nb\x00 'c'", "\xff \"$(", "<(a) 2>&1 $((1+2)) ${a:-'b'}", "x=1", "\n\n-a\n+b",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, spans := range [][]span{shellSpans(text), diffLines(text)} {
			var joined strings.Builder
			for _, s := range spans {
				if joined.WriteString(s.Text); utf8.ValidString(text) && !utf8.ValidString(s.Text) {
					t.Errorf("a character is split in %q", spans)
				}
			}
			if joined.String() != text {
				t.Errorf("%q is shown as %q", text, spans)
			}
		}
	})
}
