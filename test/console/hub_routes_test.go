//go:build unix

package console

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/writtest"
)

// A door is what the test knows of one route.
type door struct {
	needs  team.Role // or nothing
	fields url.Values
	upload []byte
	shows  string // to whoever may see it
}

const lastRoute = "POST /t/{tenant}/machines/{machine}/retire"

func (s *hubScene) testEveryRoute(t *testing.T) {
	request := s.ask(t, "bank transfer --amount 1 --memo canary")
	receiver := httptest.NewServer(http.NotFoundHandler())
	defer receiver.Close()
	webhookSecret, err := s.acme.SetWebhook(t.Context(), receiver.URL)
	writtest.Must(t, err)

	doors := map[string]door{
		"/": {}, "GET /{$}": {}, "GET /static/{name}": {}, "GET /sign-in": {}, "GET /signed-in": {}, "POST /sign-out": {},
	}
	for pattern, d := range map[string]door{
		"GET /{$}":                           {needs: team.Viewer},
		"GET /queue":                         {needs: team.Viewer, fields: url.Values{"only": {request.Key()}}, shows: "canary"},
		"GET /queue/card":                    {needs: team.Viewer, fields: url.Values{"id": {request.Key()}}, shows: "canary"},
		"GET /events":                        {needs: team.Viewer, fields: url.Values{"only": {request.Key()}}, shows: "canary"},
		"POST /queue/answer":                 {needs: team.Approver, fields: yesTo(request), shows: "counted"},
		"GET /machines":                      {needs: team.Viewer, shows: "canary"},
		"POST /machines/invite":              {needs: team.Admin, fields: url.Values{"owner": {outsider}}, shows: "writ-join:acme"},
		"GET /machines/{machine}":            {needs: team.Viewer, shows: "canary"},
		"GET /machines/{machine}/checkpoint": {needs: team.Viewer, shows: "witness"},
		"GET /machines/{machine}/anchor":     {needs: team.Viewer, shows: "roots"},
		"POST /machines/{machine}/package":   {needs: team.Admin, shows: "canary"},
		"POST /machines/{machine}/retire":    {needs: team.Admin, shows: "Retired"},
		"GET /registry":                      {needs: team.Viewer, shows: "canary"},
		"GET /registry/history":              {needs: team.Viewer, shows: "canary"},
		"GET /registry/anchor":               {needs: team.Viewer, shows: "roots"},
		"POST /registry/package":             {needs: team.Admin, shows: "canary"},
		"POST /registry/adopt":               {needs: team.Admin, upload: s.mandateFor(t, "agent:claude"), shows: "in force"},
		"GET /people":                        {needs: team.Admin, shows: unlisted},
		"POST /people/role":                  {needs: team.Admin, fields: url.Values{"person": {outsider}, "role": {"admin"}}, shows: "now has"},
		"POST /people/webhook":               {needs: team.Admin, fields: url.Values{"address": {receiver.URL + "/new"}}, shows: "whsec_"},
		"POST /people/webhook/remove":        {needs: team.Admin, shows: "removed"},
	} {
		doors[strings.Replace(pattern, " ", " /t/{tenant}", 1)] = d
	}
	patterns := slices.Sorted(maps.Keys(s.pages.Routes()))
	if known := slices.Sorted(maps.Keys(doors)); !slices.Equal(patterns, known) {
		t.Fatalf("the router has\n%q\nand this test knows\n%q", patterns, known)
	}
	patterns = append(slices.DeleteFunc(patterns, func(p string) bool { return p == lastRoute }), lastRoute)

	members := map[team.Role]*client{team.Viewer: s.client(t, viewer), team.Approver: s.client(t, approver), team.Admin: s.client(t, admin)}
	nobody, foreigner := s.client(t, ""), s.client(t, outsider)
	knock := func(c *client, pattern, tenant, origin string) (status int, text string, changed bool) {
		before := s.stateOfAcme(t)
		path := strings.NewReplacer("{tenant}", tenant, "{machine}", string(request.Machine), "{name}", "console.css", "{$}", "").Replace(pattern)
		status, text = c.knock(path, doors[pattern], cmp.Or(origin, s.url))
		return status, text, s.stateOfAcme(t) != before
	}
	secrets := []string{"canary", request.ActionHash, request.MachineName + "<", "writ-join:acme", webhookSecret, unlisted, approver + "<", "treasury"}
	getsNothing := func(who string, c *client, pattern, tenant, origin string, statuses ...int) {
		status, text, changed := knock(c, pattern, tenant, origin)
		if seen := slices.IndexFunc(secrets, func(secret string) bool { return strings.Contains(text, secret) }); changed || seen >= 0 || status >= 500 || statuses != nil && !slices.Contains(statuses, status) {
			t.Errorf("%s, under %s, as %s: status %d, changed %v, secret %d:\n%.2000s", pattern, tenant, who, status, changed, seen, text)
		}
	}

	for _, pattern := range patterns {
		needs := doors[pattern].needs
		if needs == "" {
			getsNothing("nobody", nobody, pattern, "", "")
			getsNothing("another tenant's admin", s.client(t, outsider), pattern, "", "")
			continue
		}
		getsNothing("nobody", nobody, pattern, "acme", "", http.StatusUnauthorized)
		getsNothing("another tenant's admin", foreigner, pattern, "acme", "", http.StatusForbidden)
		getsNothing("another tenant's admin", foreigner, pattern, "absent", "", http.StatusForbidden)
		getsNothing("another tenant's admin", foreigner, pattern, "other%2F..%2Facme", "", http.StatusNotFound)
		if strings.Contains(pattern, "{machine}") {
			getsNothing("another tenant's admin", foreigner, pattern, "other", "", http.StatusNotFound)
		} else {
			getsNothing("another tenant's admin", foreigner, pattern, "other", "")
		}
		for _, role := range team.Roles[:slices.Index(team.Roles, needs)] {
			getsNothing(string(role), members[role], pattern, "acme", "", http.StatusForbidden)
		}
		if strings.HasPrefix(pattern, "POST") {
			getsNothing("an admin at another site", members[team.Admin], pattern, "acme", "http://127.0.0.1:1", http.StatusForbidden)
		}
	}

	// The very same requests work for the least role that may make them, so the refusals were not for being malformed.
	for _, pattern := range patterns {
		if d := doors[pattern]; d.needs != "" {
			status, text, changed := knock(members[d.needs], pattern, "acme", "")
			if status >= 400 || !strings.Contains(text, d.shows) || changed != strings.HasPrefix(pattern, "POST") {
				t.Errorf("%s, as %s: status %d, changed %v, want %q in:\n%.2000s", pattern, d.needs, status, changed, d.shows, text)
			}
		}
	}
}

// stateOfAcme has the size of the tenant's ledger, which every change adds to, and what a change would leave behind.
func (s *hubScene) stateOfAcme(t *testing.T) string {
	var state []any
	add := func(part any, err error) {
		writtest.Must(t, err)
		state = append(state, part)
	}
	add(s.acme.Glance(t.Context()))
	add(s.acme.People(t.Context()))
	add(s.acme.Queue(t.Context()))
	text, err := json.Marshal(state, json.Deterministic(true))
	writtest.Must(t, err)
	return string(text)
}

// knock makes one request and follows no redirect. It returns the headers too, and a stream up to its first pulse.
func (c *client) knock(route string, d door, origin string) (int, string) {
	method, path, _ := strings.Cut(route, " /")
	var request *http.Request
	if method == http.MethodPost {
		request = c.request(method, path, d.fields)
		request.Header.Set("Origin", origin)
		request.Header.Set("Accept", "text/plain")
	} else {
		request = c.request(http.MethodGet, cmp.Or(path, map[string]string{"/": "nowhere"}[route])+"?"+d.fields.Encode(), nil)
	}
	if d.upload != nil {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		file, err := form.CreateFormFile("statement", "statement.json")
		writtest.Must(c.t, err)
		_, _ = file.Write(d.upload)
		writtest.Must(c.t, form.Close())
		request.Body, request.ContentLength = io.NopCloser(&body), int64(body.Len())
		request.Header.Set("Content-Type", form.FormDataContentType())
	}
	c.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := c.Do(request)
	writtest.Must(c.t, err)
	defer response.Body.Close()
	var text strings.Builder
	writtest.Must(c.t, response.Header.Write(&text))
	for body, line := bufio.NewReader(response.Body), ""; err == nil && line != "event: records\n"; {
		line, err = body.ReadString('\n')
		text.WriteString(line)
	}
	return response.StatusCode, text.String()
}
