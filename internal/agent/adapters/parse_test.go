//go:build unix

package adapters

import (
	"maps"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/claude"
	"github.com/writ/writ/internal/agent/codex"
	"github.com/writ/writ/internal/agent/internal/agenttest"
	"github.com/writ/writ/internal/guard/action"
)

// sharingAnEnvelope are the clients that can read what payload makes. test/conformance covers them all.
var sharingAnEnvelope = []agent.Client{claude.Client{}, codex.Client{}}

func TestParseFillsTheMessage(t *testing.T) {
	for _, client := range sharingAnEnvelope {
		got := agenttest.MustParse(t, client, agent.Pre, agenttest.Fields{"permission_mode": "plan"}, agenttest.InProject)
		want := agent.Message{
			Event: agent.Pre, Run: "run-1", Origin: "/app", Call: "call-1", Planning: true, CanPrompt: client == claude.Client{},
			ReadOnly: true, KeepsDir: client == claude.Client{}, Raw: []byte(`{"command":"ls"}`),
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
	whole := string(agenttest.Payload(t, nil))
	for name, test := range map[string]struct{ payload, complaint string }{
		"nothing":          {"", "unreadable"},
		"a cut payload":    {whole[:len(whole)-1], "unreadable"},
		"two payloads":     {whole + whole, "unreadable"},
		"two commands":     {strings.Replace(whole, `"command":"ls"`, `"command":"ls","comm\u0061nd":"id"`, 1), "duplicate"},
		"deep nesting":     {strings.Replace(whole, "true", strings.Repeat("[", 1e5), 1), "unreadable"},
		"another event":    {string(agenttest.Payload(t, agenttest.Fields{"hook_event_name": "Stop"})), "not a pre event"},
		"no run":           {string(agenttest.Payload(t, agenttest.Fields{"session_id": ""})), "session_id"},
		"a relative cwd":   {string(agenttest.Payload(t, agenttest.Fields{"cwd": "app"})), "not an absolute path"},
		"no tool":          {string(agenttest.Payload(t, agenttest.Fields{"tool_name": nil})), "tool_name"},
		"no input":         {strings.Replace(whole, "tool_input", "Tool_Input", 1), "no arguments"},
		"a bare input":     {string(agenttest.Payload(t, agenttest.Call("Bash", `"ls"`))), "not an object"},
		"the wrong case":   {string(agenttest.Payload(t, agenttest.Call("Bash", `{"Command":"ls"}`))), "command is missing"},
		"a null command":   {string(agenttest.Payload(t, agenttest.Call("Bash", `{"command":null}`))), "command is missing"},
		"a listed command": {string(agenttest.Payload(t, agenttest.Call("Bash", `{"command":["ls"]}`))), "command is not a string"},
	} {
		for _, client := range sharingAnEnvelope {
			if _, err := client.Parse(agent.Pre, []byte(test.payload), agenttest.InProject); err == nil || !strings.Contains(err.Error(), test.complaint) {
				t.Errorf("%s, %s: got %v, want %q", client.Name(), name, err, test.complaint)
			}
		}
	}
}

func TestParseRefusesAnotherAgentsPayload(t *testing.T) {
	for field, client := range map[string]agent.Client{"turn_id": claude.Client{}, "timestamp": claude.Client{}, "prompt_id": codex.Client{}} {
		if _, err := client.Parse(agent.Pre, agenttest.Payload(t, agenttest.Fields{field: "x"}), agenttest.InProject); err == nil {
			t.Errorf("%s took a payload with %s", client.Name(), field)
		}
	}
}

func TestOrigin(t *testing.T) {
	project := map[string]string{"CLAUDE_PROJECT_DIR": "/app"}
	underCodex := map[string]string{"PATH": "/home/ann/.codex/tmp/arg0/codex-arg0Xy:/bin"}
	for _, test := range []struct {
		client    agent.Client
		from      agent.Process
		cwd, want string
	}{
		{claude.Client{}, agent.Process{Dir: "/app/src", Env: project}, "/etc", "/app"},
		{claude.Client{}, agent.Process{Dir: "/app"}, "/app/src", "/app/src"},
		{codex.Client{}, agent.Process{Dir: "/app"}, "/app/src", "/app"},
		{codex.Client{}, agent.Process{Dir: "/app", Env: underCodex}, "/etc", "/app"},
		{codex.Client{}, agent.Process{Dir: "/app", Env: project}, "/application", "/application"},
	} {
		if got := agenttest.MustParse(t, test.client, agent.Pre, agenttest.Fields{"cwd": test.cwd}, test.from).Origin; got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestResult(t *testing.T) {
	for _, test := range []struct {
		client  agent.Client
		changed agenttest.Fields
		want    agent.Result
	}{
		{claude.Client{}, agenttest.Fields{"duration_ms": 44}, agent.Result{Status: "ok", Duration: 44 * time.Millisecond}},
		{claude.Client{}, agenttest.Fields{"hook_event_name": "PostToolUseFailure", "error": "Exit code 3\n7 errors"}, agent.Result{Status: "failed", ExitCode: new(3)}},
		{claude.Client{}, agenttest.Fields{"hook_event_name": "PostToolUseFailure", "error": "No such file"}, agent.Result{Status: "failed"}},
		{codex.Client{}, agenttest.Fields{"tool_response": "Exit code: 0"}, agent.Result{Status: "unknown"}},
		{codex.Client{}, agenttest.Fields{"tool_name": "apply_patch", "tool_response": "Exit code: 0\n"}, agent.Result{Status: "ok", ExitCode: new(0)}},
		{codex.Client{}, agenttest.Fields{"tool_name": "apply_patch", "tool_response": "Exit code: 1\n"}, agent.Result{Status: "failed", ExitCode: new(1)}},
	} {
		post := agenttest.Fields{"hook_event_name": "PostToolUse"}
		maps.Copy(post, test.changed)
		if got := agenttest.MustParse(t, test.client, agent.Post, post, agenttest.InProject).Result; !reflect.DeepEqual(got, test.want) {
			t.Errorf("%v: got %+v, want %+v", test.changed, got, test.want)
		}
	}
}
