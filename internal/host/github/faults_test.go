package github_test

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/host/github"
	"github.com/writ/writ/internal/host/github/githubtest"
)

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

// setbacks may pass. Each has its first wait, and the size of the page that is asked for next.
var setbacks = []struct {
	name  string
	fault githubtest.Fault
	wait  time.Duration
	page  float64
}{
	{"secondary limit in a 200", githubtest.SecondaryLimit(200, 0), time.Minute, 40},
	{"secondary limit in a 200, with a wait", githubtest.SecondaryLimit(200, 7), 7 * time.Second, 40},
	{"secondary limit in a 403", githubtest.SecondaryLimit(403, 0), time.Minute, 40},
	{"secondary limit in a 403, with a wait", githubtest.SecondaryLimit(403, 90), 90 * time.Second, 40},
	{"secondary limit as a bare message", githubtest.Reply(200, `{"message":"You have exceeded a secondary rate limit."}`), time.Minute, 40},
	{"429", githubtest.Reply(429, ""), time.Minute, 40},
	{"limit known by its type", githubtest.QueryError("RATE_LIMITED", "No."), time.Minute, 40},
	{"502", githubtest.Reply(502, "<html>"), time.Second, 20},
	{"504", githubtest.Reply(504, ""), time.Second, 20},
	{"time-out in a 200", githubtest.QueryError("", "Something went wrong. This may be the result of a timeout."), time.Second, 20},
	{"resource limits", githubtest.QueryError("RESOURCE_LIMITS_EXCEEDED", "No."), time.Second, 20},
	{"cut in the answer", githubtest.Cut, time.Second, 20},
	{"cut before the answer", hangUp, time.Second, 40},
	{"500", githubtest.Reply(500, ""), time.Second, 40},
	{"503 with a wait", githubtest.Reply(503, "", "Retry-After", "30"), 30 * time.Second, 40},
	{"internal error in a 200", githubtest.QueryError("INTERNAL", "No."), time.Second, 40},
	{"a web page", githubtest.Reply(200, "<html>"), time.Second, 40},
	{"no data", githubtest.Reply(200, `{}`), time.Second, 40},
	{"no list", githubtest.Reply(200, `{"data":{"repository":{"id":"R","ref":{}}}}`), time.Second, 40},
}

func TestSetbacksAreRetriedButNotForever(t *testing.T) {
	for _, c := range setbacks {
		t.Run(c.name, func(t *testing.T) {
			r := serve(t, pulls(3))
			r.Fail(c.fault)
			r.expect(pulls(3), 0)
			r.expectWaits(c.wait)
			if got := r.asked[1].Variables["pulls"]; got != c.page {
				t.Errorf("asked next for %v, want %v", got, c.page)
			}
			if !strings.HasSuffix(r.said[0], "; waiting "+c.wait.String()) {
				t.Errorf("said %q", r.said[0])
			}
			r.Put(pull(3, 101, 1))
			r.Fail(nil, c.fault) // in the middle of a nested list
			r.expect(append(pulls(2), pull(3, 101, 1)), 0)
			r.expectWaits(c.wait)
			r.always(c.fault)
			r.expectError("times in a row")
		})
	}
}

func TestFinalErrorsAreNotRetried(t *testing.T) {
	for want, fault := range map[string]githubtest.Fault{
		"refused the token (HTTP 401: Bad":     githubtest.Reply(401, `{"message":"Bad credentials"}`),
		"denied access to octo/widgets (HTTP":  githubtest.Reply(403, `{"message":"SAML"}`),
		"check that this is the address":       githubtest.Reply(404, ""),
		"denied access to octo/widgets (Scope": githubtest.QueryError("INSUFFICIENT_SCOPES", "Scopes"),
		"denied access to octo/widgets (The":   githubtest.QueryError("FORBIDDEN", "The `timeout` organization restricts access"),
		"refused the query (No such field)":    githubtest.QueryError("", "No such field"),
		"asks for a wait of 24 hours":          githubtest.SecondaryLimit(403, 86400),
		"refused the query (Beside data)": githubtest.Reply(200,
			`{"errors":[{"message":"Beside data","path":["repository","pullRequests","nodes",1]}],`+onePull("", "")[1:]),
	} {
		r := serve(t, pulls(1))
		r.Fail(fault)
		r.expectError(want)
		r.expectRequests(1)
	}
}

func TestUnnamedWaitsDouble(t *testing.T) {
	r := serve(t, nil)
	r.always(githubtest.SecondaryLimit(403, 0))
	r.expectError("secondary rate limit was reached, 7 times")
	r.expectWaits(time.Minute, 2*time.Minute, 4*time.Minute, 8*time.Minute, 16*time.Minute, 32*time.Minute)
}

// The server's clock is not this machine's, so these also show whose is used.
func TestTheHourlyLimitIsWaitedOut(t *testing.T) {
	t.Run("spent by others", func(t *testing.T) {
		r := serve(t, pulls(3))
		r.Limit(5000, 5000)
		must(t, r.Sleep(t.Context(), 45*time.Minute))
		r.expect(pulls(3), 0)
		r.expectWaits(15*time.Minute + time.Second)
	})
	t.Run("spent by this run, which is never refused and does not wait at its end", func(t *testing.T) {
		r := serve(t, pulls(81))
		r.Limit(2, 0)
		r.expect(pulls(81), 0)
		r.expectRequests(4)
		r.expectWaits(time.Hour + time.Second)
	})
}

func TestPagesShrinkUntilTheyFitAndGrowAgain(t *testing.T) {
	want := pulls(150)
	want[149] = pull(150, 30, 30)
	r := serve(t, want)
	r.Fail(slices.Repeat([]githubtest.Fault{githubtest.Reply(502, "")}, 4)...)
	r.expect(want, 0)
	smallest, last := r.asked[4].Variables, r.asked[len(r.asked)-1].Variables
	if smallest["pulls"] != 2.0 || smallest["items"] != 6.0 || last["items"].(float64) < 25 {
		t.Errorf("asked for %v, and at last for %v", smallest, last)
	}
}

func TestSilenceAndExcessShrinkThePage(t *testing.T) {
	r := serve(t, pulls(1))
	r.Fail(githubtest.Reply(200, strings.Repeat(" ", 17<<20)))
	r.expect(pulls(1), 0)
	if want := "over 16 MiB, so its pages will be smaller"; !strings.Contains(r.said[0], want) {
		t.Errorf("said %q, want %q", r.said, want)
	}
	r.client.Timeout = 10 * time.Millisecond
	r.always(githubtest.Hang)
	r.expectError("did not answer in time, 9 times")
}

func TestARealWaitEndsWithItsContext(t *testing.T) {
	r := serve(t, nil)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r.client.Sleep, r.client.Progress = nil, func(string) { cancel() }
	r.Fail(githubtest.SecondaryLimit(403, 3600))
	if _, _, err := r.read(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("ended with %v", err)
	}
}

func TestWhatTheServerSaysIsMadeSafe(t *testing.T) {
	padding := strings.Repeat("x", 5000)
	text := "\x1b[2J\n\u202e" + githubtest.Token + padding
	message := `{"message":"\u001b[2J\n\u202e` + githubtest.Token + padding + `"}`
	for _, fault := range []githubtest.Fault{
		githubtest.QueryError("", text), githubtest.QueryError("FORBIDDEN", text), githubtest.QueryError("INTERNAL", text),
		githubtest.QueryError("RESOURCE_LIMITS_EXCEEDED", text), githubtest.Reply(401, message), githubtest.Reply(403, message),
		githubtest.Reply(302, message), githubtest.Reply(418, message), githubtest.Reply(500, message),
		githubtest.Reply(302, "", "Location", "%zz"+githubtest.Token+padding),
	} {
		r := serve(t, nil)
		r.always(fault)
		failure := r.expectError("[token]")
		for _, shown := range append(r.said, failure) {
			if strings.ContainsAny(shown, "\x1b\n\u202e") || strings.Contains(shown, githubtest.Token) || len(shown) > 600 {
				t.Errorf("showed %q", shown)
			}
		}
	}
}

func TestTheTokenFollowsNoRedirectAndIsNotKept(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	r := serve(t, pulls(2))
	for _, status := range []int{301, 302, 303, 307, 308} {
		r.Fail(githubtest.Reply(status, "", "Location", elsewhere.URL))
		r.expectError("redirect")
	}
	r.expect(pulls(2), 0)
	if path, content := r.cacheFile(); bytes.Contains(append(content, path...), []byte(githubtest.Token)) {
		t.Error("the cache holds the token")
	}
}

func TestABadTokenOrAddressIsRefusedWithoutBeingQuoted(t *testing.T) {
	r := serve(t, pulls(1))
	r.expect(pulls(1), 0) // A cache must not stand in for access.
	for _, c := range []struct{ api, token, want string }{
		{r.URL, "", "needs a token: put a valid one in GH_ENTERPRISE_TOKEN"},
		{r.URL, "hunter2\nX: y", "character that no token has"},
		{r.URL, "hunter2", "refused the token"},
		{strings.Replace(r.URL, "//", "//me:hunter2@", 1), githubtest.Token, "no credentials"},
		{r.URL + "?token=hunter2", githubtest.Token, "no credentials"},
		{strings.Replace(r.URL, "http", "ftp", 1), githubtest.Token, "must begin with https://"},
	} {
		r.client = github.Client{API: c.api, Token: c.token, Cache: r.client.Cache}
		if shown := r.expectError(c.want); strings.Contains(shown, "hunter2") {
			t.Errorf("showed %q", shown)
		}
	}
}
