package console

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/test/console/browser"
)

var (
	started  *browser.Browser
	chromium = sync.OnceValues(func() (_ *browser.Browser, err error) {
		started, err = browser.Start()
		return started, err
	})
)

// TestMain is writtest.Main, but for closing Chromium afterwards.
func TestMain(m *testing.M) {
	writtest.LongSuite()
	writtest.Bin, _ = os.MkdirTemp("", "writ-bin-")
	defer os.RemoveAll(writtest.Bin)
	if err := writtest.Build(writtest.Bin, "../../cmd/..."); err != nil {
		log.Panic(err)
	}
	if m.Run(); started != nil {
		_ = started.Close()
	}
}

// A rig is a user with the console open in a browser. Paths are from the console's base, as in "queue".
type rig struct {
	*writtest.User
	tab  *browser.Tab
	base string
}

// newRig signs in a new user with the strict profile, which behaves the same with a box and without.
func newRig(t *testing.T) *rig { return signIn(writtest.NewUser(t).Choose("strict")) }

// signIn runs `writ console` and follows its link in a fresh browser, which ends up at the queue.
func signIn(u *writtest.User) *rig {
	u.T.Helper()
	r := newBrowser(u)
	link := signInLink(u)
	r.base = baseOf(link)
	r.must(r.tab.Do(chromedp.Navigate(link)))
	return r
}

// newBrowser is not signed in. A script error, a dialog or a breach of the CSP fails the test.
func newBrowser(u *writtest.User) *rig {
	u.T.Helper()
	writtest.Need(u.T, browser.Program)
	b, err := chromium()
	writtest.Must(u.T, err)
	return (&rig{User: u}).in(b.NewTab())
}

// in returns the same rig in another tab.
func (r rig) in(tab *browser.Tab, err error) *rig {
	r.T.Helper()
	r.must(err)
	r.tab = tab
	r.T.Cleanup(func() {
		tab.Close()
		for _, fault := range tab.Faults() {
			r.T.Error(fault)
		}
	})
	return &r
}

func signInLink(u *writtest.User) string { return strings.TrimSpace(u.Writ("console", "--no-open")) }

func baseOf(link string) string { return link[:strings.LastIndex(link, "/")+1] }

func (r *rig) must(err error) {
	r.T.Helper()
	writtest.Must(r.T, err)
}

// open loads a page.
func (r *rig) open(path string) {
	r.T.Helper()
	r.must(r.tab.Do(chromedp.Navigate(r.base + path)))
}

// click waits for what a CSS selector finds, and clicks it with the mouse. Follow it with see.
func (r *rig) click(selector string) {
	r.T.Helper()
	r.until("document.readyState === 'complete' && document.querySelector(%s)?.checkVisibility()", selector)
	at := eval[[2]float64](r, `(e => { e.scrollIntoView({block: "nearest"}); const b = e.getClientRects()[0]; return [b.x + b.width/2, b.y + b.height/2] })(document.querySelector(%s))`, selector)
	r.must(r.tab.Do(chromedp.MouseClickXY(at[0], at[1])))
}

// fill types over what a field holds.
func (r *rig) fill(selector, text string) {
	r.T.Helper()
	r.click(selector)
	r.until("(document.querySelector(%s).select(), true)", selector)
	r.press("\b" + text)
}

// press sends keys to whatever has the focus. Enter is "\r".
func (r *rig) press(keys string) {
	r.T.Helper()
	r.must(r.tab.Do(chromedp.KeyEvent(keys)))
}

// see waits until the page shows each text.
func (r *rig) see(texts ...string) {
	r.T.Helper()
	for _, text := range texts {
		r.until("document.readyState === 'complete' && document.body.innerText.includes(%s)", text)
	}
}

// gone waits until the page does not show a text.
func (r *rig) gone(text string) {
	r.T.Helper()
	r.until("document.readyState === 'complete' && !document.body.innerText.includes(%s)", text)
}

// until waits for a script to be true. Each %s in it is a value, as JSON.
func (r *rig) until(script string, values ...any) {
	r.T.Helper()
	r.must(r.tab.Until(withValues(script, values)))
}

// eval returns a script's value. Each %s in it is a value, as JSON.
func eval[T any](r *rig, script string, values ...any) T {
	r.T.Helper()
	value, err := browser.Eval[T](r.tab, withValues(script, values))
	r.must(err)
	return value
}

func (r *rig) text() string { return eval[string](r, "document.body.innerText") }

func withValues(script string, values []any) string {
	parts := strings.SplitN(script, "%s", len(values)+1)
	for i, value := range values {
		literal, _ := json.Marshal(value)
		parts[i] += string(literal)
	}
	return strings.Join(parts, "")
}

// audit fails on what axe-core finds serious or critical, on a lopsided button and on sideways scroll, at both widths and in both themes.
func (r *rig) audit() {
	r.T.Helper()
	axe, err := os.ReadFile("../clients/node_modules/axe-core/axe.min.js")
	if err != nil {
		writtest.Missing(r.T, "axe-core: run npm install in test/clients")
	}
	eval[bool](r, "if (!window.axe) {"+string(axe)+"\n}; true")
	for _, screen := range []browser.Screen{browser.Desktop, browser.Phone} {
		// Only contrast depends on the theme.
		for theme, options := range map[string]map[string]any{"light": {"preload": false}, "dark": {"preload": false, "runOnly": "color-contrast"}} {
			screen.Theme = theme
			r.must(r.tab.Use(screen))
			for _, finding := range eval[[]string](r, `axe.run(document, %s).then(({violations}) => [
				...violations.filter(v => ["serious", "critical"].includes(v.impact)).map(v => v.id + ": " + v.nodes[0].html + "\n" + v.nodes[0].failureSummary),
				...[...document.querySelectorAll(".button")].filter(b => {
					const words = new Range(); words.selectNodeContents(b);
					const inner = words.getBoundingClientRect(), outer = b.getBoundingClientRect();
					return Math.abs(inner.top - outer.top - (outer.bottom - inner.bottom)) > 4
				}).map(b => "its words are off centre: " + b.outerHTML),
				...(document.documentElement.scrollWidth > document.documentElement.clientWidth ? ["the page scrolls sideways"] : [])])`, options) {
				r.T.Errorf("%s, %s: %s", screen.Name, theme, finding)
			}
		}
	}
	r.must(r.tab.Use(browser.Desktop))
}

// shot saves NAME-desktop.png, which is light, and NAME-phone.png, which is dark, if WRIT_SHOTS names a folder.
func (r *rig) shot(name string) {
	r.T.Helper()
	folder := os.Getenv("WRIT_SHOTS")
	if folder == "" {
		return
	}
	r.must(os.MkdirAll(folder, 0o700))
	for _, screen := range []browser.Screen{browser.Phone, browser.Desktop} {
		r.must(r.tab.Use(screen))
		picture, err := r.tab.Picture()
		r.must(err)
		r.must(os.WriteFile(filepath.Join(folder, fmt.Sprintf("%s-%s.png", name, screen.Name)), picture, 0o600))
	}
}

// A client reaches the console with no browser. It keeps cookies and follows redirects.
type client struct {
	http.Client
	t    testing.TB
	base string
}

// A reply is a response, with its body read.
type reply struct {
	*http.Response
	Text string
}

// newClient signs in as a device of its own.
func newClient(u *writtest.User) *client {
	u.T.Helper()
	link := signInLink(u)
	c := stranger(u.T, baseOf(link))
	if got := c.get(strings.TrimPrefix(link, c.base)); got.StatusCode != http.StatusOK {
		u.T.Fatalf("signing in: %s\n%s", got.Status, got.Text)
	}
	return c
}

// stranger knows the console's address, and is not signed in.
func stranger(t testing.TB, base string) *client {
	jar, _ := cookiejar.New(nil)
	return &client{Client: http.Client{Jar: jar, Transport: &http.Transport{DisableKeepAlives: true}}, t: t, base: base}
}

func (c *client) get(path string) reply {
	c.t.Helper()
	return c.send(c.request(http.MethodGet, path, nil))
}

// post submits a form as the page's script would: the reply is just the words, with status 200 if it was done.
func (c *client) post(path string, form url.Values) reply {
	c.t.Helper()
	request := c.request(http.MethodPost, path, form)
	request.Header.Set("Accept", "text/plain")
	return c.send(request)
}

func (c *client) request(method, path string, form url.Values) *http.Request {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.base+path, strings.NewReader(form.Encode()))
	writtest.Must(c.t, err)
	if method == http.MethodPost {
		request.Header.Set("Origin", request.URL.Scheme+"://"+request.URL.Host)
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	return request
}

func (c *client) send(request *http.Request) reply {
	c.t.Helper()
	response, err := c.Do(request)
	writtest.Must(c.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	writtest.Must(c.t, err)
	return reply{response, string(body)}
}
