package doc

import (
	"strings"
	"testing"

	"github.com/writ/writ/internal/host/terminal"
)

func TestMarkdownEscapes(t *testing.T) {
	for text, want := range map[string]string{
		"see (`a[0]`), *b*": "see (`a[0]`), \\*b\\*",
		"a@x.invalid":       "`a@x.invalid`",
		"`a`www.x.invalid":  "`` `a`www.x.invalid ``",
		"`a|b` c|d":         "`a`\\|`b` c\\|d",
		"\\`<b>`":           "\\\\`<b>`",
		"` <b>":             "\\` \\<b\\>",
	} {
		if got := inline(text, true); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func FuzzQuotedTextStaysBehindItsBar(f *testing.F) {
	f.Add("\x1b[2J\r\u202e\n\n# FORGED\n<b>\n```\n</pre>\n````\n~~~\n" + strings.Repeat("界", 70))
	f.Add("`a` b\n   ```go\n\tc\n")
	f.Fuzz(func(t *testing.T, text string) {
		q := Quoted(text)
		for _, l := range q.text(textStyle{}, 30) {
			if !strings.HasPrefix(l, "│") || columnsOf(l) > 30 || l != terminal.Line(l) {
				t.Errorf("in a terminal: %q", l)
			}
		}
		for l := range strings.Lines(q.markdown()) {
			if !strings.HasPrefix(l, ">") {
				t.Errorf("in Markdown: %q", l)
			}
		}
		if page := (Document{sections: []section{{Blocks: []Block{q}}}}).HTML(); page != terminal.Block(page) {
			t.Errorf("on the page: %q", page)
		}
	})
}
