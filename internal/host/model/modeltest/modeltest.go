// Package modeltest serves scripted answers on loopback, in the providers' wire formats. It imports no SDK.
package modeltest

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

// Every answer reports these counts.
const (
	InputTokens  = 11
	OutputTokens = 7
)

// Received is one request, whatever its format.
type Received struct {
	Model, System, User string
	Schema              []byte // nil unless structured output was asked for
	Key                 string
	Header              http.Header
	Body                []byte
}

// Scripted is what the server does with one request. With only Text set, it answers.
type Scripted struct {
	Text    string // the answer, or the words of a refusal or an error
	Refusal bool
	CutOff  bool

	Status     int    // fail with this status, in the provider's error format
	RetryAfter string // in seconds, with Status
	Quota      bool   // fail as the provider does when an account's quota is used up
	TooLong    bool   // fail as the provider does when the prompt exceeds the context

	Raw   string // send this body as it is, with Status or 200
	Delay time.Duration
	Hang  bool // say nothing until the client gives up
}

type object = map[string]any

// A format is one provider's side of the wire.
type format struct {
	base    string // the path that a base URL ends in
	pattern string
	read    func(*http.Request, []byte) (Received, error)
	answer  func(Received, Scripted) object
	failure func(Scripted) (status int, body object)
}

var formats = map[string]format{
	"anthropic": {"", "POST /v1/messages", readAnthropic, anthropicAnswer, anthropicFailure},
	"openai":    {"/v1", "POST /v1/chat/completions", readOpenAI, openAIAnswer, openAIFailure},
	"gemini":    {"", geminiPattern, readGemini, geminiAnswer, geminiFailure},
}

// Serve starts a server for anthropic, openai or gemini that lasts as long as the test, and returns a seat's base_url.
// Parallel requests call script in parallel.
func Serve(t testing.TB, provider string, script func(Received) Scripted) (baseURL string) {
	t.Helper()
	baseURL, stop := Start(provider, script, t.Errorf)
	t.Cleanup(stop)
	return baseURL
}

// Start is Serve outside a test. It complains of a request that is not in the format.
func Start(provider string, script func(Received) Scripted, complain func(string, ...any)) (baseURL string, stop func()) {
	f := formats[provider]
	mux := http.NewServeMux()
	mux.HandleFunc(f.pattern, func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the client gave up
		}
		received, err := f.read(r, body)
		if err != nil {
			complain("not a request in %s's format: %v\n%s", provider, err, body)
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		received.Header, received.Body = r.Header, body
		scripted := script(received)
		due := time.After(scripted.Delay)
		if scripted.Hang {
			due = nil
		}
		select {
		case <-due:
			f.respond(w, received, scripted)
		case <-r.Context().Done():
		}
	})
	server := httptest.NewServer(mux)
	return server.URL + f.base, func() {
		server.CloseClientConnections() // or Close would wait for a hang
		server.Close()
	}
}

func (f format) respond(w http.ResponseWriter, received Received, s Scripted) {
	w.Header().Set("Content-Type", "application/json")
	// Gemini names its wait in the body.
	if s.RetryAfter != "" && f.pattern != geminiPattern {
		w.Header().Set("Retry-After", s.RetryAfter)
	}
	if s.Raw != "" {
		w.WriteHeader(cmp.Or(s.Status, http.StatusOK))
		_, _ = io.WriteString(w, s.Raw)
		return
	}
	status, body := http.StatusOK, f.answer(received, s)
	if s.Status != 0 || s.Quota || s.TooLong {
		s.Text = cmp.Or(s.Text, http.StatusText(s.Status))
		status, body = f.failure(s)
	}
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
