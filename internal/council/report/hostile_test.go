package report

import (
	"crypto/sha256"
	"encoding/base64"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/doc"
	"github.com/writ/writ/internal/host/terminal"
)

var hostileText = "\x1b[2J\x1b]0;x\a\r\u202e\u200b\u2028\x9b\nFORGED\n\n# FORGED\n===\n- [x](http://x.invalid) ![x](x) www.x.invalid a@x.invalid " +
	"\"><script>x</script><img src=x> a|b \\| `c\\|d` `` ` &lt;\n```\n<b>\n````\n~~~\n```\n</pre>\n~~~\n:-:\n1. x\n" + strings.Repeat("界", 70)

// fill puts text in every string within v, and an item in every list.
func fill(v reflect.Value, text string) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(text)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), text)
	case reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() {
				fill(field, text)
			}
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			fill(v.Index(i), text)
		}
	case reflect.Int:
		v.SetInt(1)
	case reflect.Bool:
		v.SetBool(true)
	default:
		panic("fill does not know a " + v.Kind().String())
	}
}

// filled are documents that between them show every field of a sitting that is full of one text.
func filled(text string) []doc.Document {
	var s sitting.Sitting
	fill(reflect.ValueOf(&s).Elem(), text)
	all := []doc.Document{Whole(&s)}
	s.Comparison = nil
	all = append(all, Whole(&s))
	s.Status, s.Claims[0].Verdict = sitting.OverBudget, sitting.Refuted
	s.Claims[0].Checks = []sitting.Check{{Seat: text, Verdict: sitting.Refuted, Reasoning: text}, {Seat: text, Correction: text}}
	return append(all, Summary(&s))
}

func TestHostileTextInTheTerminal(t *testing.T) {
	colours := regexp.MustCompile("\x1b\\[[0-9]+m")
	for _, d := range filled(hostileText) {
		for _, width := range []int{0, 24, 80, 120} {
			text := d.Text(width, false)
			if text != terminal.Block(text) || colours.ReplaceAllString(d.Text(width, true), "") != text {
				t.Fatalf("a terminal would obey some of %q", text)
			}
			for l := range strings.SplitSeq(text, "\n") {
				if width > 0 && len([]rune(l))+strings.Count(l, "界") > width {
					t.Fatalf("a terminal of %d columns would break %q", width, l)
				}
				if strings.TrimSpace(l) == "FORGED" {
					t.Fatalf("%q passes for Writ's own line", l)
				}
			}
		}
	}
}

func TestHostileTextOnThePage(t *testing.T) {
	elements := strings.Fields("html head meta title style body main h1 h2 section article p bdi a code pre blockquote table thead tbody tr th td")
	attributes := strings.Fields("lang charset http-equiv content name class id href dir scope data-head")
	var s sitting.Sitting
	fill(reflect.ValueOf(&s).Elem(), hostileText)
	for _, d := range append(filled(hostileText), Verdicts(&s, url.Values{}.Get)) {
		page := d.HTML()
		if page != terminal.Block(page) {
			t.Error("the page has hidden characters")
		}
		for n := range parsed(t, d).Descendants() {
			if n.Type == html.ElementNode && !slices.Contains(elements, n.Data) {
				t.Errorf("the page has a %s", n.Data)
			}
			for _, a := range n.Attr {
				if !slices.Contains(attributes, a.Key) || a.Key == "href" && !strings.HasPrefix(a.Val, "#at-") {
					t.Errorf("the page has %s=%q", a.Key, a.Val)
				}
			}
			if n.Type == html.ElementNode && n.Data == "style" {
				digest := sha256.Sum256([]byte(n.FirstChild.Data))
				if !strings.Contains(html.UnescapeString(page), "default-src 'none'; style-src 'sha256-"+base64.StdEncoding.EncodeToString(digest[:])+"';") {
					t.Error("the policy does not allow just the page's style")
				}
			}
		}
	}
}

func TestHostileTextInMarkdown(t *testing.T) {
	code := regexp.MustCompile("(?s)\\\\.|> ```\n.*?\n> ```\n|\n>     [^\n]*|`` [^\n]*? ``|`[^`\n]+`")
	live := regexp.MustCompile(`(?m)[<\[\]@]|://|www\.|^(> )?(#+ FORGED|[-=:~]|\d+\.)`)
	for _, d := range filled(hostileText) {
		text := d.Markdown()
		if found := live.FindString(code.ReplaceAllString(text, "x")); found != "" || text != terminal.Block(text) {
			t.Fatalf("%q is live, or a character is hidden, in:\n%s", found, text)
		}
	}
}
