package console

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
)

// An exchange is one request and its response. What it can do serves a daemon's console and a hub's alike.
type exchange struct {
	http.ResponseWriter
	*http.Request
	site site
}

// A site is all that differs between the two: who is visiting, and where requests come from.
type site interface {
	desk
	// base starts the path of every page.
	base() string
	// frame is what a page has around it.
	frame() frame
	// keepNotice keeps one for the visitor's next page, and takeNotice gives it up.
	keepNotice(notice)
	takeNotice() notice
	// explain is what the visitor may be told of an error.
	explain(error) (status int, text string)
	// welcome looks afresh at who is visiting. An error means that it cannot tell.
	welcome() (bool, error)
}

// Header and Write are the response's.
func (x *exchange) Header() http.Header            { return x.ResponseWriter.Header() }
func (x *exchange) Write(data []byte) (int, error) { return x.ResponseWriter.Write(data) }

func (x *exchange) shared() *exchange { return x }

// A visitor is either console's own kind of exchange.
type visitor interface{ shared() *exchange }

// routes adds pages. Paths are from the site's base, as links in templates are.
type routes[V visitor] struct {
	handle func(pattern string, serve func(V))
}

// page shows what look returns, in the template of that name. It must change nothing.
func (r routes[V]) page(path, template string, look func(V) (any, error)) {
	r.show("GET "+path, template, look)
}

// show is for a form too, if its result is a secret that must be in no address and no cookie.
func (r routes[V]) show(pattern, template string, look func(V) (any, error)) {
	r.handle(pattern, func(v V) {
		if data, err := look(v); err != nil {
			v.shared().fail(err)
		} else {
			v.shared().render(http.StatusOK, template, data)
		}
	})
}

// form carries out what a form asks, and says how that went on the page that the form names as
// "back". A script that submits it gets just those words.
func (r routes[V]) form(path string, act func(V) (done string, err error)) {
	r.handle("POST "+path, func(v V) {
		x := v.shared()
		said, status, err := notice{}, http.StatusOK, x.ParseForm()
		if err != nil {
			err = refusal("The form cannot be read: " + err.Error())
		} else {
			said.Text, err = act(v)
		}
		if said.Bad = err != nil; said.Bad {
			status, said.Text = x.site.explain(err)
		}
		if x.Request.Header.Get("Accept") == "text/plain" {
			http.Error(x, visible(said.Text), status)
			return
		}
		x.site.keepNotice(said)
		x.goTo(cmp.Or(x.FormValue("back"), "queue"))
	})
}

// goTo leads to a page under the base, whatever it is given.
func (x *exchange) goTo(page string) {
	to, _ := url.Parse(x.site.base() + page)
	// Redirect would resolve the dots in a fragment too.
	if to == nil || to.Host != "" || strings.HasPrefix(to.Path, "//") || strings.Contains(to.Path+to.Fragment, "..") || strings.Contains(to.Path, `\`) {
		to = &url.URL{Path: x.site.base()}
	}
	http.Redirect(x, x.Request, to.String(), http.StatusSeeOther)
}

// A notice is how a form went.
type notice struct {
	Text string
	Bad  bool
}

// A refusal is the console's own no to a request that makes no sense.
type refusal string

func (r refusal) Error() string { return string(r) }

const errNoPage = refusal("There is no such page.")

func isOwnRefusal(err error) bool {
	_, own := err.(refusal) //nolint:errorlint // it is never wrapped
	return own
}

func (x *exchange) fail(err error) {
	status, text := x.site.explain(err)
	x.render(status, "failure", text)
}

// failPlainly is for where no page can be shown.
func (x *exchange) failPlainly(err error) {
	status, text := x.site.explain(err)
	http.Error(x, visible(text), status)
}

func sentence(err error) string {
	text := strings.TrimSuffix(err.Error(), ".") + "."
	if first, _, _ := strings.Cut(text, " "); 'a' <= text[0] && text[0] <= 'z' && !strings.Contains(first, "@") {
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return text
}

// download states the file's length, so a browser knows one that was cut short for a failure.
func (x *exchange) download(name string, whole io.ReadSeeker) {
	x.Header().Set("Content-Type", "application/octet-stream")
	x.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	http.ServeContent(x, x.Request, "", time.Time{}, whole)
}

// downloadPackage sends nothing until the package is whole, since its last record can be the one that no verifier accepts.
func (x *exchange) downloadPackage(name, spoolDir string, write func(io.Writer) error) error {
	spool, err := os.CreateTemp(spoolDir, "export-")
	if err != nil {
		return fmt.Errorf("there is no room to prepare it, which `writ export` does without: %w", err)
	}
	// Where an open file can be removed, not even a killed process leaves it behind.
	if os.Remove(spool.Name()) != nil {
		defer os.Remove(spool.Name())
	}
	defer spool.Close()
	defer context.AfterFunc(x.Context(), func() { _ = spool.Close() })() // which ends an export that nobody waits for
	if err := write(spool); x.Context().Err() != nil {
		return refusal("The download was cancelled.")
	} else if err != nil {
		return err
	}
	x.download(name, spool)
	return nil
}
