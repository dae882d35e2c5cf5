// Package mockmodel is a scripted model on loopback, for tests that drive real
// agents. It speaks the streaming formats of Anthropic, OpenAI and Gemini.
package mockmodel

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Step is one turn of the model: a call to Tool, or else just Text.
type Step struct {
	Tool string
	Args map[string]any // nil for a tool that takes Text as it is, like Codex's apply_patch
	Text string

	// Complete, if set, adds to Args from what the model heard of its last call.
	Complete func(args map[string]any, heard string)
}

// A Model answers each request with the next step of its script, and with
// plain text when there is none.
type Model struct {
	URL string // without /v1

	mu       sync.Mutex
	script   []Step
	turns    int
	calls    []string          // the ids given out since the script was set
	results  map[string]string // by call id
	requests []byte
}

// Start serves a model until the test ends.
func Start(t testing.TB) *Model {
	m := &Model{results: map[string]string{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", m.serveMessages)
	mux.HandleFunc("POST /v1/responses", m.serveResponses)
	mux.HandleFunc("POST /v1/chat/completions", m.serveChat)
	mux.HandleFunc("POST /v1beta/models/", m.serveGemini)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		m.mu.Lock()
		m.requests = append(m.requests, body...)
		m.mu.Unlock()
		r.Body = io.NopCloser(bytes.NewReader(body))
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	m.URL = server.URL
	return m
}

// Script sets the steps to come, and forgets the calls made so far.
func (m *Model) Script(steps ...Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script, m.calls = steps, nil
}

// Results returns what the agent has told the model about its calls, in order,
// up to the first that it has not reported on.
func (m *Model) Results() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	var results []string
	for _, id := range m.calls {
		result, reported := m.results[id]
		if !reported {
			break
		}
		results = append(results, result)
	}
	return results
}

// WasTold reports whether any request so far held this text, which must need no escape in JSON.
func (m *Model) WasTold(text string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return bytes.Contains(m.requests, []byte(text))
}

var finish = Step{Text: "done"}

// next returns the step to play, and an id that is new to this model.
func (m *Model) next(onScript bool) (step Step, id string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.turns++
	step, id = finish, fmt.Sprintf("call_%d", m.turns)
	if onScript && len(m.script) > 0 {
		step, m.script = m.script[0], m.script[1:]
	}
	if step.Complete != nil {
		step.Complete(step.Args, m.results[m.calls[len(m.calls)-1]])
	}
	if step.Tool != "" {
		m.calls = append(m.calls, id)
	}
	return step, id
}

// hear notes a call's result, which is a string or a list of parts.
func (m *Model) hear(id string, content jsontext.Value) {
	var text string
	if json.Unmarshal(content, &text) != nil {
		text = string(content)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.results[id] = text
}

type object = map[string]any

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // the test's own script is at fault
	}
	return string(data)
}

// open reads a request and returns the function that sends events in reply. It
// returns nil if it has answered with an error instead.
func open(w http.ResponseWriter, r *http.Request, request any) func(name string, event object) {
	if err := json.UnmarshalRead(r.Body, request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return nil
	}
	w.Header().Set("Content-Type", "text/event-stream")
	return func(name string, event object) {
		if name != "" {
			event["type"] = name
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}
