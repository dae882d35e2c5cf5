package model_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/host/model"
)

// untouched is a server that no request may reach.
func untouched(t *testing.T) string {
	s := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("a request went astray: %s", r.URL) }))
	t.Cleanup(s.Close)
	return s.URL
}

func TestNothingComesFromTheProcess(t *testing.T) {
	elsewhere := untouched(t)
	for _, name := range []string{"ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL"} {
		t.Setenv(name, elsewhere)
	}
	for _, name := range []string{
		"MY_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_PROFILE", "OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID",
		"GEMINI_API_KEY", "GOOGLE_CLOUD_PROJECT", "GOOGLE_GENAI_API_VERSION",
	} {
		t.Setenv(name, "stray")
	}
	t.Setenv("ANTHROPIC_CUSTOM_HEADERS", "X-More: stray")
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-More: stray")
	t.Setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")

	// Nor do the makers' own keys go to another address.
	env := []string{"ANTHROPIC_API_KEY=stray", "OPENAI_API_KEY=stray", "GEMINI_API_KEY=stray", "GOOGLE_API_KEY=stray"}
	for _, provider := range apis {
		s := serve(t, provider, scripted{Text: answer})
		reply, err := model.Ask(t.Context(), s.Seat, env, question)
		expectFailure(t, reply, err, model.ErrNoKey, "MY_KEY is not set")

		s.KeyEnv = ""
		if _, err := model.Ask(t.Context(), s.Seat, env, question); err != nil {
			t.Fatal(err)
		}
		if got := s.requests(); len(got) != 1 || got[0].Key != "" || strings.Contains(fmt.Sprint(got[0].Header), "stray") {
			t.Errorf("%s got %d requests, the first with %v", provider, len(got), got[0].Header)
		}
	}
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	forEachAPI(t, func(t *testing.T, provider string) {
		redirect := httptest.NewServer(http.RedirectHandler(untouched(t), http.StatusTemporaryRedirect))
		defer redirect.Close()
		s := model.Seat{Provider: provider, Model: "m", BaseURL: redirect.URL, KeyEnv: "MY_KEY"}
		reply, err := model.Ask(t.Context(), s, []string{"MY_KEY=" + key}, question)
		expectFailure(t, reply, err, nil, "not followed")
	})
}

func TestNeeds(t *testing.T) {
	env := []string{"HTTPS_PROXY=p", "OPENAI_API_KEY=o", "GOOGLE_API_KEY=g", "MY_KEY=m", "PATH=/bin", "GITHUB_TOKEN=t", "AWS_PROFILE=a"}
	for _, c := range []struct {
		seats []model.Seat
		more  []string
		want  string
	}{
		{nil, nil, ""},
		{[]model.Seat{{Provider: "openai"}, {Provider: "gemini"}}, nil, "HTTPS_PROXY=p OPENAI_API_KEY=o GOOGLE_API_KEY=g"},
		{[]model.Seat{{Provider: "openai", BaseURL: "https://api.openai.com/v1/"}}, nil, "HTTPS_PROXY=p OPENAI_API_KEY=o"},
		{[]model.Seat{{Provider: "openai", BaseURL: "http://api.openai.com/v1"}}, nil, "HTTPS_PROXY=p"},
		{[]model.Seat{{Provider: "openai", KeyEnv: "MY_KEY"}}, nil, "HTTPS_PROXY=p MY_KEY=m"},
		{[]model.Seat{{Provider: "claude-code"}}, nil, "HTTPS_PROXY=p PATH=/bin"},
		{[]model.Seat{{Provider: "claude-code"}}, []string{"CLAUDE_CODE_USE_BEDROCK=1"}, "HTTPS_PROXY=p PATH=/bin AWS_PROFILE=a CLAUDE_CODE_USE_BEDROCK=1"},
	} {
		if got := strings.Join(model.Needs(c.seats, slices.Concat(env, c.more)), " "); got != c.want {
			t.Errorf("%+v needs %q, want %q", c.seats, got, c.want)
		}
	}
}
