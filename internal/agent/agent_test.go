//go:build unix

package agent

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/guard/action"
)

type fields = map[string]any

var inProject = Process{Dir: "/app", Env: map[string]string{"HOME": "/home/ann"}}

// sharingAnEnvelope are the clients that can read what payload makes. test/conformance covers them all.
var sharingAnEnvelope = []Client{claude{}, codex{}}

// payload is a pre-tool payload in /app, with some fields changed.
func payload(t testing.TB, changed fields) []byte {
	t.Helper()
	all := fields{
		"hook_event_name": "PreToolUse", "session_id": "run-1", "cwd": "/app", "tool_use_id": "call-1",
		"tool_name": "Bash", "tool_input": fields{"command": "ls"}, "added_next_year": true,
	}
	maps.Copy(all, changed)
	data, err := json.Marshal(all, lenientText, jsontext.PreserveRawStrings(true))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func mustParse(t *testing.T, client Client, event Event, changed fields, from Process) Message {
	t.Helper()
	m, err := client.Parse(event, payload(t, changed), from)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func call(tool, input string) fields {
	return fields{"tool_name": tool, "tool_input": jsontext.Value(input)}
}

func TestNamed(t *testing.T) {
	for _, client := range All() {
		if found, ok := Named(client.Name()); !ok || found != client {
			t.Errorf("Named(%q) = %v, %v", client.Name(), found, ok)
		}
	}
	if _, ok := Named("Claude"); ok {
		t.Error("a name matched in the wrong case")
	}
}

func TestParseFillsTheMessage(t *testing.T) {
	for _, client := range sharingAnEnvelope {
		got := mustParse(t, client, Pre, fields{"permission_mode": "plan"}, inProject)
		want := Message{
			Event: Pre, Run: "run-1", Origin: "/app", Call: "call-1", Planning: true, CanPrompt: client == claude{},
			ReadOnly: true, KeepsDir: client == claude{}, input: []byte(`{"command":"ls"}`),
			Action: action.Action{
				Agent: client.Name(), Tool: "Bash", Dir: "/app",
				Input: []byte(`{"command":"ls"}`), Op: action.Shell{Command: "ls"},
			},
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	whole := string(payload(t, nil))
	for name, test := range map[string]struct{ payload, complaint string }{
		"nothing":          {"", "unreadable"},
		"a cut payload":    {whole[:len(whole)-1], "unreadable"},
		"two payloads":     {whole + whole, "unreadable"},
		"two commands":     {strings.Replace(whole, `"command":"ls"`, `"command":"ls","comm\u0061nd":"id"`, 1), "duplicate"},
		"deep nesting":     {strings.Replace(whole, "true", strings.Repeat("[", 1e5), 1), "unreadable"},
		"another event":    {string(payload(t, fields{"hook_event_name": "Stop"})), "not a pre event"},
		"no run":           {string(payload(t, fields{"session_id": ""})), "session_id"},
		"a relative cwd":   {string(payload(t, fields{"cwd": "app"})), "not an absolute path"},
		"no tool":          {string(payload(t, fields{"tool_name": nil})), "tool_name"},
		"no input":         {strings.Replace(whole, "tool_input", "Tool_Input", 1), "no arguments"},
		"a bare input":     {string(payload(t, call("Bash", `"ls"`))), "not an object"},
		"the wrong case":   {string(payload(t, call("Bash", `{"Command":"ls"}`))), "command is missing"},
		"a null command":   {string(payload(t, call("Bash", `{"command":null}`))), "command is missing"},
		"a listed command": {string(payload(t, call("Bash", `{"command":["ls"]}`))), "command is not a string"},
	} {
		for _, client := range sharingAnEnvelope {
			if _, err := client.Parse(Pre, []byte(test.payload), inProject); err == nil || !strings.Contains(err.Error(), test.complaint) {
				t.Errorf("%s, %s: got %v, want %q", client.Name(), name, err, test.complaint)
			}
		}
	}
}

func TestParseRefusesAnotherAgentsPayload(t *testing.T) {
	for field, client := range map[string]Client{"turn_id": claude{}, "timestamp": claude{}, "prompt_id": codex{}} {
		if _, err := client.Parse(Pre, payload(t, fields{field: "x"}), inProject); err == nil {
			t.Errorf("%s took a payload with %s", client.Name(), field)
		}
	}
}

func TestInputLosesOnlyWhatCannotMatter(t *testing.T) {
	for _, test := range []struct{ tool, input, want string }{
		{"Bash", `{"timeout":5,"novel":1,"description":"d","command":"ls"}`, `{"command":"ls","novel":1}`},
		{"Bash", `{"command":"ls \ud800"}`, "{\"command\":\"ls \uFFFD\"}"},
		{"mcp__tracker__file", `{"description":"d","id":9007199254740993}`, `{"description":"d","id":9007199254740993}`},
		{"Novel", `"free text"`, `"free text"`},
	} {
		if got := mustParse(t, claude{}, Pre, call(test.tool, test.input), inProject).Action.Input; string(got) != test.want {
			t.Errorf("%s: got %s, want %s", test.input, got, test.want)
		}
	}
}

func TestOrigin(t *testing.T) {
	project := map[string]string{"CLAUDE_PROJECT_DIR": "/app"}
	underCodex := map[string]string{"PATH": "/home/ann/.codex/tmp/arg0/codex-arg0Xy:/bin"}
	for _, test := range []struct {
		client    Client
		from      Process
		cwd, want string
	}{
		{claude{}, Process{Dir: "/app/src", Env: project}, "/etc", "/app"},
		{claude{}, Process{Dir: "/app"}, "/app/src", "/app/src"},
		{codex{}, Process{Dir: "/app"}, "/app/src", "/app"},
		{codex{}, Process{Dir: "/app", Env: underCodex}, "/etc", "/app"},
		{codex{}, Process{Dir: "/app", Env: project}, "/application", "/application"},
	} {
		if got := mustParse(t, test.client, Pre, fields{"cwd": test.cwd}, test.from).Origin; got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestClaudeCanPrompt(t *testing.T) {
	for _, test := range []struct {
		entry, attended, mode string
		want                  bool
	}{
		{"cli", "1", "default", true},
		{"cli", "", "bypassPermissions", true},
		{"cli", "1", "dontAsk", false},
		{"cli", "0", "default", false},
		{"sdk-cli", "", "default", false},
	} {
		from := Process{Env: map[string]string{"CLAUDE_CODE_ENTRYPOINT": test.entry, "CLAUDE_CODE_SESSION_ATTENDED": test.attended}}
		if got := mustParse(t, claude{}, Pre, fields{"permission_mode": test.mode}, from).CanPrompt; got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func TestResult(t *testing.T) {
	for _, test := range []struct {
		client  Client
		changed fields
		want    Result
	}{
		{claude{}, fields{"duration_ms": 44}, Result{Status: "ok", Duration: 44 * time.Millisecond}},
		{claude{}, fields{"hook_event_name": "PostToolUseFailure", "error": "Exit code 3\n7 errors"}, Result{Status: "failed", ExitCode: new(3)}},
		{claude{}, fields{"hook_event_name": "PostToolUseFailure", "error": "No such file"}, Result{Status: "failed"}},
		{codex{}, fields{"tool_response": "Exit code: 0"}, Result{Status: "unknown"}},
		{codex{}, fields{"tool_name": "apply_patch", "tool_response": "Exit code: 0\n"}, Result{Status: "ok", ExitCode: new(0)}},
		{codex{}, fields{"tool_name": "apply_patch", "tool_response": "Exit code: 1\n"}, Result{Status: "failed", ExitCode: new(1)}},
	} {
		post := fields{"hook_event_name": "PostToolUse"}
		maps.Copy(post, test.changed)
		if got := mustParse(t, test.client, Post, post, inProject).Result; !reflect.DeepEqual(got, test.want) {
			t.Errorf("%v: got %+v, want %+v", test.changed, got, test.want)
		}
	}
}

func TestSettingsPaths(t *testing.T) {
	paths := SettingsPaths("/home/ann", map[string]string{"CODEX_HOME": "/opt/codex"})
	for _, want := range []string{"/home/ann/.claude/settings.json", "/home/ann/.codex/hooks.json", "/opt/codex/config.toml", "/etc/codex"} {
		if !slices.Contains(paths, want) {
			t.Errorf("%s is not among %q", want, paths)
		}
	}
}

func BenchmarkSettingsPaths(b *testing.B) {
	for b.Loop() {
		SettingsPaths("/home/ann", inProject.Env)
	}
}

func BenchmarkParse(b *testing.B) {
	data := payload(b, call("Bash", `{"command":"git log --oneline | head -20","description":"Show recent commits"}`))
	for b.Loop() {
		if _, err := (claude{}).Parse(Pre, data, inProject); err != nil {
			b.Fatal(err)
		}
	}
}
