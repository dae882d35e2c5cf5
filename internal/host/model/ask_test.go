package model_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/writ/writ/internal/host/model"
	"github.com/writ/writ/internal/host/model/modeltest"
)

type scripted = modeltest.Scripted

const (
	key    = "made-up-key-1234"
	schema = `{"type":"object","properties":{"why":{"type":"string"},"ok":{"type":"boolean"}},"required":["why","ok"],"additionalProperties":false}`
	answer = `{"why":"fine","ok":true}`
)

var (
	question = model.Prompt{System: "Be brief.", User: "Is it fine?", Schema: []byte(schema)}
	kinds    = []error{model.ErrNoKey, model.ErrTimeout, model.ErrRateLimited, model.ErrRefused, model.ErrCutOff, model.ErrTooLong}
	apis     = []string{"anthropic", "openai", "gemini"}
)

// A server plays its steps in order, and repeats the last.
type server struct {
	model.Seat
	mu       sync.Mutex
	received []modeltest.Received
}

func serve(t *testing.T, provider string, steps ...scripted) *server {
	s := &server{Seat: model.Seat{Name: "judge", Provider: provider, Model: "m-1", KeyEnv: "MY_KEY", Timeout: 30 * time.Second}}
	s.BaseURL = modeltest.Serve(t, provider, func(r modeltest.Received) scripted {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.received = append(s.received, r)
		return steps[min(len(s.received), len(steps))-1]
	})
	return s
}

func (s *server) ask(t *testing.T) (model.Reply, error) {
	return model.Ask(t.Context(), s.Seat, []string{"MY_KEY=" + key}, question)
}

func (s *server) requests() []modeltest.Received {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.received
}

func forEachAPI(t *testing.T, test func(*testing.T, string)) {
	t.Parallel()
	for _, provider := range apis {
		t.Run(provider, func(t *testing.T) { test(t, provider) })
	}
}

// expectFailure checks for an error of this kind and no other, that says these words and holds no key.
func expectFailure(t *testing.T, reply model.Reply, err, kind error, words string) {
	t.Helper()
	if err == nil || reply.Text != "" {
		t.Fatalf("got %.80q, %v", reply.Text, err)
	}
	for _, k := range kinds {
		if errors.Is(err, k) != errors.Is(kind, k) {
			t.Errorf("%q: want the kind %v", err, kind)
		}
	}
	text := err.Error()
	if !strings.Contains(text, words) || strings.Contains(fmt.Sprintf("%#v", err), key) || strings.ContainsAny(text, "\n\x1b") || len(text) > 700 {
		t.Errorf("%q: want one short line with %q and no key", text, words)
	}
}

func sameJSON(a, b []byte) bool {
	var x, y any
	return json.Unmarshal(a, &x) == nil && json.Unmarshal(b, &y) == nil && reflect.DeepEqual(x, y)
}

func TestAnswers(t *testing.T) {
	forEachAPI(t, func(t *testing.T, provider string) {
		s := serve(t, provider, scripted{Text: answer})
		reply, err := s.ask(t)
		if want := (model.Reply{Text: answer, InputTokens: modeltest.InputTokens, OutputTokens: modeltest.OutputTokens}); err != nil || reply != want {
			t.Fatalf("got %+v, %v", reply, err)
		}
		r := s.requests()[0]
		if r.Model != "m-1" || r.Key != key || r.User != question.User || !strings.HasPrefix(r.System, question.System) || !sameJSON(r.Schema, question.Schema) {
			t.Errorf("the server got %s with the key %q", r.Body, r.Key)
		}

		if _, err := model.Ask(t.Context(), s.Seat, []string{"MY_KEY=" + key}, model.Prompt{User: "Hello"}); err != nil {
			t.Fatal(err)
		}
		if r := s.requests()[1]; r.Schema != nil || r.System != "" {
			t.Errorf("for a plain question the server got %s", r.Body)
		}
	})
}

func TestFailures(t *testing.T) {
	cases := map[string]struct {
		step     scripted
		kind     error
		words    string
		requests int
	}{
		"refusal":      {scripted{Refusal: true}, model.ErrRefused, "another seat", 1},
		"cut off":      {scripted{Text: answer, CutOff: true}, model.ErrCutOff, "ask less", 1},
		"huge":         {scripted{Text: strings.Repeat("a", model.MaxReply)}, model.ErrCutOff, "judge: the answer was cut off (it is over 4 MiB)", 1},
		"too long":     {scripted{TooLong: true}, model.ErrTooLong, "send less", 1},
		"too large":    {scripted{Status: 413}, model.ErrTooLong, "send less", 1},
		"quota":        {scripted{Quota: true, RetryAfter: "0"}, model.ErrRateLimited, "billing, or use", 1},
		"rate limit":   {scripted{Status: 429, RetryAfter: "0"}, model.ErrRateLimited, "try again later", 3},
		"long wait":    {scripted{Status: 429, RetryAfter: "45"}, model.ErrRateLimited, "a wait of 45s", 1},
		"overload":     {scripted{Status: 529, RetryAfter: "0"}, model.ErrRateLimited, "try again later", 3},
		"unavailable":  {scripted{Status: 503, RetryAfter: "0"}, model.ErrRateLimited, "try again later", 3},
		"gateway":      {scripted{Status: 504, RetryAfter: "0"}, model.ErrTimeout, "HTTP 504", 3},
		"bad key":      {scripted{Status: 401, Text: "Incorrect key " + key}, model.ErrNoKey, "MY_KEY", 1},
		"key repeated": {scripted{Status: 403, Text: "No\n\x1b[2J" + key + strings.Repeat(" no", 999)}, nil, "check the seat's model", 1},
		"fault":        {scripted{Status: 500, RetryAfter: "0", Raw: "<html>oops"}, nil, "oops", 3},
		"empty":        {scripted{Text: " "}, nil, "empty", 1},
		"junk":         {scripted{Raw: "<html>"}, nil, "format", 1},
		"no message":   {scripted{Raw: "{}"}, nil, "format", 1},
		"null":         {scripted{Raw: "null"}, nil, "format", 1},
	}
	forEachAPI(t, func(t *testing.T, provider string) {
		for name, c := range cases {
			t.Run(name, func(t *testing.T) {
				s := serve(t, provider, c.step)
				reply, err := s.ask(t)
				expectFailure(t, reply, err, c.kind, c.words)
				if got := len(s.requests()); got != c.requests {
					t.Errorf("%d requests, want %d", got, c.requests)
				}
				if (c.step.CutOff || c.step.Refusal) && reply.OutputTokens != modeltest.OutputTokens {
					t.Errorf("the tokens spent are lost: %+v", reply)
				}
			})
		}
	})
}

func TestEachProvidersOwnFailures(t *testing.T) {
	for _, c := range []struct {
		provider string
		step     scripted
		kind     error
	}{
		{"anthropic", scripted{Raw: `{"content":[{"type":"text","text":"a"}],"stop_reason":"model_context_window_exceeded"}`}, model.ErrCutOff},
		{"anthropic", scripted{Raw: `{"content":[{"type":"text","text":"a"}],"stop_reason":"pause_turn"}`}, nil},
		{"anthropic", scripted{Status: 400, Text: "Your credit balance is too low to access the Anthropic API."}, model.ErrRateLimited},
		{"openai", scripted{Raw: `{"choices":[{"message":{"content":"a"},"finish_reason":"content_filter"}]}`}, model.ErrRefused},
		{"openai", scripted{Raw: `{"choices":[{"message":{"content":"a"},"finish_reason":"tool_calls"}]}`}, nil},
		{"openai", scripted{Status: 429, Text: "Request too large for m-1 on tokens per min (TPM)"}, model.ErrTooLong},
		{"gemini", scripted{Raw: `{"promptFeedback":{"blockReason":"PROHIBITED_CONTENT"}}`}, model.ErrRefused},
		{"gemini", scripted{Raw: `{"candidates":[{"content":{"parts":[{"text":"a"}]},"finishReason":"OTHER"}]}`}, nil},
		{"gemini", scripted{Raw: `{"candidates":[{"finishReason":"CONTINUATION","continuationToken":"YQ=="}]}`}, model.ErrCutOff},
		{"gemini", scripted{Status: 400, Text: "API key not valid. Please pass a valid API key."}, model.ErrNoKey},
	} {
		s := serve(t, c.provider, c.step)
		reply, err := s.ask(t)
		expectFailure(t, reply, err, c.kind, "seat judge")
		if len(s.requests()) != 1 {
			t.Errorf("%+v was retried", c)
		}
	}
}

func TestWaitsAsLongAsTheServerAsks(t *testing.T) {
	forEachAPI(t, func(t *testing.T, provider string) {
		t.Parallel()
		started := time.Now()
		reply, err := serve(t, provider, scripted{Status: 429, RetryAfter: "1"}, scripted{Text: answer}).ask(t)
		if waited := time.Since(started); err != nil || reply.Text != answer || waited < time.Second {
			t.Errorf("got %+v, %v after %v", reply, err, waited)
		}
	})
}

func TestTimeOutAndCancellationDiffer(t *testing.T) {
	forEachAPI(t, func(t *testing.T, provider string) {
		s := serve(t, provider, scripted{Hang: true})
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(50*time.Millisecond, cancel)
		if _, err := model.Ask(ctx, s.Seat, []string{"MY_KEY=" + key}, question); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelling gives %v", err)
		}
		s.Timeout = 100 * time.Millisecond
		reply, err := s.ask(t)
		expectFailure(t, reply, err, model.ErrTimeout, "raise the seat's timeout")
	})
}

func TestServerWithoutStructuredOutput(t *testing.T) {
	forEachAPI(t, func(t *testing.T, provider string) {
		s := serve(t, provider, scripted{Status: 400, Text: "json_schema is not supported"}, scripted{Text: "<think>{}</think>\n```json\n" + answer + "\n```\n"})
		if reply, err := s.ask(t); err != nil || reply.Text != answer {
			t.Fatalf("got %+v, %v", reply, err)
		}
		if again := s.requests()[1]; again.Schema != nil || strings.Count(again.System, schema) != 1 {
			t.Errorf("the second request is %s", again.Body)
		}
	})
}

func TestBrokenConnections(t *testing.T) {
	forEachAPI(t, func(t *testing.T, provider string) {
		t.Parallel()
		tries := make(chan bool, 9)
		broken := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
			tries <- true
			panic(http.ErrAbortHandler)
		}))
		defer broken.Close()
		reply, err := model.Ask(t.Context(), model.Seat{Provider: provider, Model: "m", BaseURL: broken.URL}, nil, question)
		expectFailure(t, reply, err, nil, "check that the server is up")
		if len(tries) != 3 {
			t.Errorf("%d tries", len(tries))
		}
	})
}
