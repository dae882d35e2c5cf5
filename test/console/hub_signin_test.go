//go:build unix

package console

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/oauth2-proxy/mockoidc"

	"github.com/writ/writ/internal/console"
	"github.com/writ/writ/internal/console/signin"
	"github.com/writ/writ/internal/writtest"
)

func (c *client) seesAcme() bool { return c.get("t/acme/queue").StatusCode == http.StatusOK }

func (s *hubScene) testSignIn(t *testing.T) {
	s.provider.QueueError(&mockoidc.ServerError{Code: http.StatusServiceUnavailable, Error: "down", Description: "for repairs"})
	if got := s.client(t, "").get("sign-in"); got.StatusCode != http.StatusBadGateway || strings.Contains(got.Text, "repairs") {
		t.Errorf("with the provider down: %s\n%s", got.Status, got.Text)
	}

	for name, c := range map[string]struct {
		email        string
		unverified   bool
		field, value string // changed on the way to the provider
		late         time.Duration
		want         string // in the refusal
	}{
		"in capitals":     {email: "Viewer@Example.com"},
		"another state":   {email: viewer, field: "state", value: "planted", want: "not begun in this browser"},
		"another nonce":   {email: viewer, field: "nonce", value: "planted", want: "was not accepted"},
		"another PKCE":    {email: viewer, field: "code_challenge", value: "planted", want: "was not accepted"},
		"too slow":        {email: viewer, late: 11 * time.Minute, want: "took too long"},
		"not verified":    {email: viewer, unverified: true, want: "is verified"},
		"no address":      {want: "not an e-mail address"},
		"a look-alike in": {email: "\u212Aim@example.com", want: "not an e-mail address"},
	} {
		browser := s.client(t, "")
		browser.CheckRedirect = func(next *http.Request, via []*http.Request) error {
			if fields := next.URL.Query(); len(via) == 1 && c.field != "" {
				fields.Set(c.field, c.value)
				next.URL.RawQuery = fields.Encode()
			}
			s.ahead.Store(int64(c.late))
			return nil
		}
		s.provider.QueueUser(&mockoidc.MockUser{Subject: name, Email: c.email, EmailVerified: !c.unverified})
		got := browser.get("sign-in")
		if s.ahead.Store(0); browser.seesAcme() != (c.want == "") || !strings.Contains(got.Text, c.want) {
			t.Errorf("%s: %s\n%s", name, got.Status, got.Text)
		}
	}

	// The provider's answer is of no use in a browser that did not ask for it.
	asker, bystander := s.client(t, ""), s.client(t, "")
	asker.CheckRedirect = func(_ *http.Request, via []*http.Request) error {
		return map[int]error{2: http.ErrUseLastResponse}[len(via)]
	}
	s.next(viewer)
	answer := strings.TrimPrefix(asker.get("sign-in").Header.Get("Location"), asker.base)
	if got := bystander.get(answer); !strings.HasPrefix(answer, "signed-in?code=") || bystander.seesAcme() {
		t.Errorf("%s signed in another browser: %s", answer, got.Status)
	}

	for _, back := range []string{"/elsewhere.invalid/", `\elsewhere.invalid`, "https://elsewhere.invalid", "../..//elsewhere.invalid", "\t/elsewhere.invalid"} {
		browser := s.client(t, "")
		browser.CheckRedirect = func(_ *http.Request, via []*http.Request) error {
			return map[int]error{3: http.ErrUseLastResponse}[len(via)]
		}
		s.next(viewer)
		got := browser.get("sign-in?" + url.Values{"back": {back}}.Encode())
		if to, err := got.Location(); err != nil || "http://"+to.Host != s.url || strings.Contains(got.Header.Get("Location"), `\`) {
			t.Errorf("%q leads to %v: %v", back, to, err)
		}
	}

	closed := (&console.Team{Hub: s.pages.Hub, URL: s.url, Life: t.Context()}).Handler()
	for _, path := range []string{"/", "/sign-in", "/signed-in", "/t/acme/queue"} {
		got := httptest.NewRecorder()
		if closed.ServeHTTP(got, httptest.NewRequest(http.MethodGet, path, nil)); !strings.Contains(got.Body.String(), "Nobody can sign in") {
			t.Errorf("with no provider, %s says:\n%s", path, got.Body)
		}
	}
}

func (s *hubScene) testCookies(t *testing.T) {
	home, err := url.Parse(s.url)
	writtest.Must(t, err)
	signedIn := s.client(t, viewer)
	session := signedIn.Jar.Cookies(home)[0]

	secure, begun := *s.pages, httptest.NewRecorder()
	secure.URL = "https://hub.example.com"
	secure.Handler().ServeHTTP(begun, httptest.NewRequest(http.MethodGet, "/sign-in", nil))
	attempt := begun.Result().Cookies()[0]
	if !strings.HasPrefix(attempt.Name, "__Host-") || !attempt.Secure || !attempt.HttpOnly || attempt.SameSite != http.SameSiteLaxMode || attempt.MaxAge <= 0 {
		t.Errorf("under https the cookie is %s", attempt)
	}

	flipped := map[bool]string{true: "B", false: "A"}[session.Value[30] == 'A']
	for value, want := range map[string]bool{
		session.Value: true, session.Value[:30] + flipped + session.Value[31:]: false, session.Value[:30]: false, attempt.Value: false, viewer: false, "": false,
	} {
		c := s.client(t, "")
		if c.Jar.SetCookies(home, []*http.Cookie{{Name: session.Name, Value: value}}); c.seesAcme() != want {
			t.Errorf("the cookie %q lets in: %v", value, !want)
		}
	}

	s.ahead.Store(int64(signin.Lifetime))
	if signedIn.seesAcme() {
		t.Error("an expired cookie lets in")
	}
	if s.ahead.Store(0); !signedIn.seesAcme() || signedIn.post("sign-out", nil).StatusCode != http.StatusOK || signedIn.seesAcme() {
		t.Error("signing out did not")
	}
}
