package doc

import (
	"crypto/sha256"
	_ "embed" // the page and its style
	"encoding/base64"
	"html/template"
	"reflect"
	"regexp"
	"strings"
)

var (
	//go:embed page.html
	page string
	//go:embed page.css
	pageStyle string

	codeInProse = regexp.MustCompile("`[^`\n]+`")
)

// HTML is the document as one page, which runs no script and loads nothing.
func (d Document) HTML() string {
	bookmarks := d.bookmarks()
	style := strings.ReplaceAll(pageStyle, "\r\n", "\n") // a browser hashes it so
	digest := sha256.Sum256([]byte(style))
	return render(templates("", func(id string) bool { return bookmarks[id] }), "page", map[string]any{
		"Title": d.title, "Sections": d.sections,
		"Style": template.CSS(style), "StyleDigest": base64.StdEncoding.EncodeToString(digest[:]),
	})
}

// A Fragment is a document for another page to frame and to style. Its markup is all Writ's own.
type Fragment struct {
	Title      string
	Head, Body template.HTML // the first section, and the rest
}

// Fragment links each id to a page that has the bookmarks.
func (d Document) Fragment(bookmarksPage string) Fragment {
	t := templates(bookmarksPage, func(string) bool { return true })
	return Fragment{d.title, template.HTML(render(t, "sections", d.sections[:1])), template.HTML(render(t, "sections", d.sections[1:]))}
}

func templates(bookmarksPage string, bookmarked func(id string) bool) *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"kind":          func(b Block) string { return reflect.TypeOf(b).Name() },
		"bookmarked":    bookmarked,
		"bookmarksPage": func() string { return bookmarksPage },
		"join":          func(lines []string) string { return strings.Join(lines, "\n") },
		"prose":         prose,
	}).Parse(page))
}

func render(t *template.Template, part string, data any) string {
	var out strings.Builder
	if err := t.ExecuteTemplate(&out, part, data); err != nil {
		panic(err) // the template is fixed, and no document can make it fail
	}
	return out.String()
}

// bookmarks are the ids that the page has a place for.
func (d Document) bookmarks() map[string]bool {
	found := map[string]bool{}
	for _, s := range d.sections {
		for _, b := range s.Blocks {
			switch b := b.(type) {
			case Entry:
				found[b.Bookmark] = true
			case Table:
				for _, r := range b.Rows {
					found[r.Bookmark] = true
				}
			}
		}
	}
	delete(found, "")
	return found
}

type proseAndCode struct{ Prose, Code string }

// prose parts text at its code spans.
func prose(text string) []proseAndCode {
	parts := Each(codeInProse.Split(text, -1), func(between string) proseAndCode { return proseAndCode{Prose: between} })
	for i, code := range codeInProse.FindAllString(text, -1) {
		parts[i].Code = strings.Trim(code, "`")
	}
	return parts
}
