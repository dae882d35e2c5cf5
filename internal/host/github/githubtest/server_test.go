package githubtest

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/host/github"
)

// queries are each followed by a part of the answer.
var queries = [][2]string{
	{within(`pullRequests(states: [MERGED], first: 1) { nodes { ...p } }`) + ` fragment p on PullRequest { number }`, `"nodes":[{"number":1}]`},
	{within(`pullRequest(number: 1) { author { login } }`), `{"login":"helper"}`},
	{within(`pullRequest(number: 2) { number }`), `"path":["repository","pullRequest"]`},
	{within(`pullRequests(first: 1) { totalCount }`), "only merged"},
	{within(`pullRequests(states: [MERGED], first: 1, after: "x") { totalCount }`), "INVALID_CURSOR_ARGUMENTS"},
	{within(`pullRequests { totalCount }`), "MISSING_PAGINATION_BOUNDARIES"},
	{within(`pullRequests(first: 101) { totalCount }`), "EXCESSIVE_PAGINATION"},
	{within(`pullRequests(first: 100) { commits(first: 100) { reviews(first: 100) { id } } }`), "1010100 possible nodes"},
	{within(`colour`), "Field 'colour' doesn't exist"},
	{`{ ...p } fragment p on Query { ...p }`, "Fragment p"},
	{`{ repository(`, "Parse error"},
}

func within(fields string) string { return `{ repository(owner: "o", name: "n") { ` + fields + ` } }` }

func sample(t testing.TB) *Server {
	return Serve(t, "o/n", nil, []github.Pull{{Number: 1, Author: &github.Actor{Login: "helper[bot]", Type: "Bot"}}})
}

func (s *Server) ask(query string) string {
	w := httptest.NewRecorder()
	s.Limit(1, 0)
	s.answer(w, &http.Request{}, Request{Query: query})
	return w.Body.String()
}

func TestQueriesAreHeldToGitHubsRules(t *testing.T) {
	s := sample(t)
	for _, c := range queries {
		if got := s.ask(c[0]); !strings.Contains(got, c[1]) {
			t.Errorf("%s gives %s, want %s", c[0], got, c[1])
		}
	}
}

func FuzzQuery(f *testing.F) {
	for _, c := range queries {
		f.Add(c[0])
	}
	s := sample(f)
	f.Fuzz(func(t *testing.T, query string) {
		if got := s.ask(query); !jsontext.Value(got).IsValid(jsontext.AllowInvalidUTF8(true)) {
			t.Fatalf("answered %q", got)
		}
	})
}
