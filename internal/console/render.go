package console

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/host/terminal"
	"github.com/writ/writ/internal/narrate"
	"github.com/writ/writ/internal/words"
)

//go:embed templates static
var files embed.FS

var functions = template.FuncMap{
	"plural":    words.Plural,
	"shorten":   func(limit int, text string) string { return words.Shorten(text, limit) },
	"start":     func(n int, value any) string { return fmt.Sprintf("%.*s", n, fmt.Sprint(value)) },
	"oneLine":   terminal.Line,
	"folder":    filepath.Base,
	"join":      func(with string, all []string) string { return strings.Join(all, with) },
	"ago":       func(t time.Time) string { return words.Roughly(time.Since(t)) + " ago" },
	"left":      func(t time.Time) string { return words.Roughly(time.Until(t)) },
	"stamp":     func(t time.Time) string { return t.UTC().Format(time.RFC3339) },
	"local":     func(t time.Time) string { return t.Local().Format(time.DateTime) },
	"effects":   narrate.Effects,
	"draw":      mandate.Describe,
	"demand":    mandate.DescribeConstraint,
	"link":      link,
	"shell":     shellSpans,
	"diff":      diffLines,
	"codeMarks": codeMarks,
}

// link makes a page's address from pairs of a field and its value, less those that are empty.
func link(page string, pairs ...any) string {
	fields := url.Values{}
	for i := 0; i+1 < len(pairs); i += 2 {
		if value := fmt.Sprint(pairs[i+1]); value != "" {
			fields.Add(fmt.Sprint(pairs[i]), value)
		}
	}
	return strings.TrimSuffix(page+"?"+fields.Encode(), "?")
}

var parsed sync.Map // by name

// templateOf parses a page when it is first wanted, which spares every other command the time.
func templateOf(name string) *template.Template {
	t, known := parsed.Load(name)
	if !known {
		t = template.Must(template.New("layout.html").Funcs(functions).ParseFS(files, "templates/layout.html", "templates/parts.html", "templates/"+name+".html"))
		parsed.Store(name, t)
	}
	return t.(*template.Template)
}

// A frame is what every page has around it.
type frame struct {
	Page          any
	Base, Section string
	Version       string
	Tabs          []tab
	Notice        notice
	Records       uint64          // so that the page can tell when there are more
	Hold          *authority.Hold // of a daemon
	Team          *teamFrame      // at a hub
}

type tab struct{ Path, Title string }

func (x *exchange) render(status int, name string, page any) {
	f := x.site.frame()
	f.Page, f.Base, f.Version = page, x.site.base(), assets().version
	f.Section, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimPrefix(x.URL.Path, f.Base), "/"), "/")
	if f.Tabs != nil && x.Request.Header.Get("Sec-Fetch-Dest") != "empty" { // not a live page in another tab, reloading
		f.Notice = x.site.takeNotice()
	}
	html, err := execute(name, "layout.html", f)
	if err != nil {
		x.failPlainly(err)
		return
	}
	x.Header().Set("Content-Type", "text/html; charset=utf-8")
	x.WriteHeader(status)
	_, _ = io.WriteString(x, html)
}

// execute also shows each character that would hide or reorder text, so that no template can forget to.
func execute(name, part string, data any) (string, error) {
	var html strings.Builder
	err := templateOf(name).ExecuteTemplate(&html, part, data)
	return visible(html.String()), err
}

var visible = terminal.Block

type bundle struct {
	byName  map[string][]byte
	version string
}

// assets joins the style sheets into one, and the scripts too.
var assets = sync.OnceValue(func() bundle {
	b := bundle{byName: map[string][]byte{}}
	names, _ := fs.Glob(files, "static/*")
	for _, name := range names {
		data, _ := files.ReadFile(name)
		b.byName["console"+path.Ext(name)] = append(b.byName["console"+path.Ext(name)], data...)
		b.version = canon.Digest("writ/assets", append(data, b.version...))[:12]
	}
	return b
})

func serveStatic(w http.ResponseWriter, r *http.Request, name string) {
	data, found := assets().byName[name]
	if !found {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Cache-Control", "private, max-age=31536000, immutable") // its address has its version
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
}
