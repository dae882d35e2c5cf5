// Package agenttest makes the payloads and settings with which adapters are tested.
package agenttest

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/protocol"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/guardtest"
)

// Fields are the members of a payload.
type Fields = map[string]any

// InProject is a hook that was started in /app.
var InProject = agent.Process{Dir: "/app", Env: map[string]string{"HOME": "/home/ann"}}

// Payload is a pre-tool payload in /app, with some fields changed.
func Payload(t testing.TB, changed Fields) []byte {
	t.Helper()
	all := Fields{
		"hook_event_name": "PreToolUse", "session_id": "run-1", "cwd": "/app", "tool_use_id": "call-1",
		"tool_name": "Bash", "tool_input": Fields{"command": "ls"}, "added_next_year": true,
	}
	maps.Copy(all, changed)
	data, err := json.Marshal(all, protocol.LenientText, jsontext.PreserveRawStrings(true))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// MustParse parses a [Payload].
func MustParse(t *testing.T, client agent.Client, event agent.Event, changed Fields, from agent.Process) agent.Message {
	t.Helper()
	m, err := client.Parse(event, Payload(t, changed), from)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// Call is the fields that name a tool and its input.
func Call(tool, input string) Fields {
	return Fields{"tool_name": tool, "tool_input": jsontext.Value(input)}
}

// GenericCall is a pre payload, with more members if there are any.
func GenericCall(dir, tool, input string, more ...string) []byte {
	return fmt.Appendf(nil, `{"run":"r","call":"c","dir":%q,"tool":%q,"input":%s}`, dir, tool, strings.Join(append([]string{input}, more...), ","))
}

// WithFiles returns a home folder with these files, and a repository in app.
func WithFiles(t testing.TB, files map[string]string) (home string) {
	home = t.TempDir()
	guardtest.WriteFile(t, filepath.Join(home, "app/.git/HEAD"), "")
	for name, text := range files {
		guardtest.WriteFile(t, filepath.Join(home, name), text)
	}
	return home
}

// Objects asks a client about a command in the repository of a [WithFiles].
func Objects(client agent.Client, home, command string, more ...string) (agent.Decision, string) {
	dir := filepath.Join(home, "app/src")
	m := agent.Message{Origin: dir, Action: action.Action{Dir: dir, Op: action.Shell{Command: command}}}
	return client.Objects(m, agent.Process{Env: map[string]string{"HOME": home}}, more)
}

// ExpectObjections checks what a client makes of each command.
func ExpectObjections(t *testing.T, client agent.Client, home string, cases map[agent.Decision][]string) {
	t.Helper()
	for want, commands := range cases {
		for _, command := range commands {
			if got, why := Objects(client, home, command); got != want || (why == "") != (want == agent.Abstain) {
				t.Errorf("%s: got %v (%s), want %v", command, got, why, want)
			}
		}
	}
}
