//go:build unix

package model_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/writ/writ/internal/host/model"
	"github.com/writ/writ/internal/writtest"
)

type object = map[string]any

// The launchers in node_modules/.bin need install scripts or Node.
var realPrograms = map[string]string{"claude-code": "@anthropic-ai/claude-code-*/claude", "codex": "@openai/codex-*/vendor/*/bin/codex"}

// A programRig is a user with a real program, whose model plays its steps in order and repeats the last.
type programRig struct {
	model.Seat
	t         *testing.T
	home, url string
	env       []string
	steps     []scripted

	mu     sync.Mutex
	bodies []string
	keys   []string
}

func forEachProgram(t *testing.T, test func(*testing.T, string)) {
	for provider := range realPrograms {
		t.Run(provider, func(t *testing.T) { test(t, provider) })
	}
}

func newProgramRig(t *testing.T, provider string, steps ...scripted) *programRig {
	pattern, err := filepath.Abs("../../../test/clients/node_modules/" + realPrograms[provider])
	writtest.Must(t, err)
	installed, _ := filepath.Glob(pattern)
	if len(installed) == 0 {
		writtest.Missing(t, provider+" is not installed: npm install --ignore-scripts --prefix test/clients")
	}
	r := &programRig{Seat: model.Seat{Name: "judge", Provider: provider, Timeout: 90 * time.Second}, t: t, home: t.TempDir(), steps: steps}
	s := httptest.NewServer(r)
	t.Cleanup(s.Close)
	r.url = s.URL
	r.env = []string{
		"HOME=" + r.home, "PATH=" + filepath.Dir(installed[0]) + ":/usr/bin:/bin", "HTTPS_PROXY=" + s.URL, "NO_PROXY=127.0.0.1",
		"ANTHROPIC_BASE_URL=" + s.URL, "ANTHROPIC_AUTH_TOKEN=" + key, "MOCK_KEY=" + key,
	}
	r.configureCodex(`env_key = "MOCK_KEY"`)
	return r
}

func (r *programRig) configureCodex(more string) {
	r.write(".codex/config.toml", fmt.Sprintf(`model_provider = "mock"
[model_providers.mock]
name = "mock"
base_url = "%s/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
%s`, r.url, more))
}

func (r *programRig) write(name, text string) string {
	path := filepath.Join(r.home, name)
	writtest.Must(r.t, os.MkdirAll(filepath.Dir(path), 0o700))
	writtest.Must(r.t, os.WriteFile(path, []byte(text), 0o700))
	return path
}

// ask goes through Needs, to show that it keeps enough.
func (r *programRig) ask(prompt model.Prompt) (model.Reply, error) {
	return model.Ask(r.t.Context(), r.Seat, model.Needs([]model.Seat{r.Seat}, r.env), prompt)
}

func (r *programRig) onlyRequest() (body, key string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.bodies) != 1 {
		r.t.Fatalf("%d requests, want one", len(r.bodies))
	}
	return r.bodies[0], r.keys[0]
}

// ServeHTTP streams, as both programs require. It is also their proxy, to catch whatever would leave the machine.
func (r *programRig) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if request.Method != http.MethodPost {
		if request.Method == http.MethodConnect {
			r.t.Errorf("%s tried to reach %s", r.Provider, request.Host)
		}
		http.NotFound(w, request)
		return
	}
	body, _ := io.ReadAll(request.Body)
	r.mu.Lock()
	r.bodies, r.keys = append(r.bodies, string(body)), append(r.keys, strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer "))
	id := fmt.Sprint("id_", len(r.bodies))
	step := r.steps[min(len(r.bodies), len(r.steps))-1]
	r.mu.Unlock()

	if step.Status != 0 {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("X-Should-Retry", "false")
		w.WriteHeader(step.Status)
		_ = json.NewEncoder(w).Encode(object{"type": "error", "error": object{"message": step.Text}})
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(kind string, event object) {
		event["type"] = kind
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, data)
	}
	usage := object{"input_tokens": 11, "output_tokens": 7, "total_tokens": 18}
	stop, incomplete := "end_turn", ""
	if step.Refusal {
		stop, incomplete = "refusal", "content_filter"
	} else if step.CutOff {
		stop, incomplete = "max_tokens", "max_output_tokens"
	}
	if r.Provider == "claude-code" {
		send("message_start", object{"message": object{"id": id, "type": "message", "role": "assistant", "model": "m", "content": []any{}, "usage": usage}})
		send("content_block_start", object{"index": 0, "content_block": object{"type": "text", "text": ""}})
		send("content_block_delta", object{"index": 0, "delta": object{"type": "text_delta", "text": step.Text}})
		send("content_block_stop", object{"index": 0})
		send("message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage})
		send("message_stop", object{})
		return
	}
	send("response.created", object{"response": object{"id": id}})
	send("response.output_item.done", object{"item": object{"id": id, "type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": step.Text}}}})
	if incomplete != "" {
		send("response.incomplete", object{"response": object{"id": id, "incomplete_details": object{"reason": incomplete}}})
		return
	}
	send("response.completed", object{"response": object{"id": id, "usage": usage}})
}
