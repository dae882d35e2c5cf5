//go:build unix

package cursor

import (
	"maps"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/agenttest"
	"github.com/writ/writ/internal/guard/action"
)

func fromCursor(t *testing.T, event agent.Event, changes ...agenttest.Fields) (agent.Message, error) {
	t.Helper()
	all := agenttest.Fields{"hook_event_name": "preToolUse", "conversation_id": "run-1", "cursor_version": "3", "workspace_roots": []string{"/app"}, "cwd": "", "tool_name": "Shell"}
	for _, changed := range changes {
		maps.Copy(all, changed)
	}
	return Client{}.Parse(event, append([]byte("\uFEFF"), agenttest.Payload(t, all)...), agent.Process{Dir: "/home/ann/.cursor"})
}

var twoRoots = agenttest.Fields{"workspace_roots": []string{"/app", "/lib"}}

func TestCursorsTools(t *testing.T) {
	for _, test := range []struct {
		call, more agenttest.Fields
		dir        string
		want       action.Op
	}{
		{agenttest.Call("Shell", `{"command":"ls","cwd":""}`), nil, "/app", action.Shell{Command: "ls"}},
		{agenttest.Call("Shell", `{"command":"ls","cwd":""}`), agenttest.Fields{"cwd": "/app/src"}, "/app/src", action.Shell{Command: "ls"}},
		{agenttest.Call("Shell", `{"command":"ls","cwd":"/lib"}`), twoRoots, "/lib", action.Shell{Command: "ls"}},
		{agenttest.Call("Shell", `{"command":"ls","working_directory":"/etc"}`), agenttest.Fields{"cwd": "/app"}, "/etc", action.Shell{Command: "ls"}},
		{agenttest.Call("Shell", `"{\"command\":\"ls\"}"`), nil, "/app", action.Shell{Command: "ls"}},
		{agenttest.Call("Read", `{"file_path":"a","cwd":"/etc"}`), nil, "/app", action.ReadFile{Path: "/app/a"}},
		{agenttest.Call("Read", `{"file_path":"/lib/a"}`), twoRoots, "/app", action.ReadFile{Path: "/lib/a"}},
		{agenttest.Call("Delete", `{"file_path":"/app/a"}`), nil, "/app", action.ChangeFiles{Changes: []action.Change{{Path: "/app/a", Delete: true}}}},
		{agenttest.Call("Grep", `{"pattern":"x","glob":"*.go"}`), nil, "/app", action.SearchFiles{Path: "/app", Glob: "*.go"}},
		{agenttest.Call("Grep", `{"pattern":"","file_path":"/app/src"}`), nil, "/app", action.SearchFiles{Path: "/app/src"}},
		{agenttest.Call("Grep", `{"pattern":"","glob":"/etc/*","output_mode":"files_with_matches"}`), nil, "/app", action.ListFiles{Path: "/etc", Glob: "*"}},
		{agenttest.Call("Grep", `{"pattern":"x","path":"/etc"}`), nil, "/app", nil},
		{agenttest.Call("MCP:Read", `{"cwd":7}`), twoRoots, "/app", action.CallMCP{Server: "?", Tool: "Read"}},
		{agenttest.Call("Task", `{}`), nil, "/app", nil},
	} {
		m, err := fromCursor(t, agent.Pre, test.call, test.more)
		if err != nil || m.Origin != "/app" || m.Action.Dir != test.dir || !reflect.DeepEqual(m.Action.Op, test.want) {
			t.Errorf("%s: got %#v in %s, %v", test.call, m.Action.Op, m.Action.Dir, err)
		}
	}
}

func TestCursorsUnclearCallsAreRefused(t *testing.T) {
	for _, test := range []struct {
		call, more agenttest.Fields
		complaint  string
	}{
		{agenttest.Call("Shell", `{"command":"ls","cwd":""}`), twoRoots, "several roots"},
		{agenttest.Call("Shell", `{"command":"ls","file_path":"/app/a"}`), twoRoots, "several roots"},
		{agenttest.Call("Grep", `{"pattern":"x"}`), twoRoots, "several roots"},
		{agenttest.Call("Shell", `{"command":"ls"}`), agenttest.Fields{"workspace_roots": nil}, "open a folder"},
		{agenttest.Call("Shell", `{"command":"ls","cwd":"src"}`), nil, "not an absolute path"},
		{agenttest.Call("Shell", `{"command":"ls","cwd":"/app","working_directory":"/etc"}`), nil, "two working directories"},
		{agenttest.Call("Shell", `"{\"command\":\"ls\",\"command\":\"id\"}"`), nil, "not an object"},
		{agenttest.Call("Read", `{"file_path":"~/a"}`), nil, "in full"},
		{agenttest.Call("Read", `{"file_path":" /etc/a"}`), nil, "in full"},
		{agenttest.Call("Read", `{"file_path":"file:///etc/a"}`), nil, "in full"},
		{agenttest.Call("Write", `{"file_path":"/app/a","new_string":"x"}`), nil, "content is missing"},
		{nil, agenttest.Fields{"hook_event_name": "beforeShellExecution", "command": "ls"}, "not the pre event"},
	} {
		if _, err := fromCursor(t, agent.Pre, test.call, test.more); err == nil || !strings.Contains(err.Error(), test.complaint) {
			t.Errorf("%s: got %v, want %q", test.call, err, test.complaint)
		}
	}
}

func TestCursorRunsACommandWhereItWasJudged(t *testing.T) {
	m, err := fromCursor(t, agent.Pre, agenttest.Call("Shell", `{"command":"ls","working_directory":"","timeout":5}`))
	for command, runs := range map[string]string{"": "ls", "edge ls": "edge ls"} {
		want := `{"permission":"allow","updated_input":{"command":"` + runs + `","cwd":"/app","timeout":5,"working_directory":"/app"}}` + "\n"
		if got := (Client{}).Reply(m, agent.Answer{Decision: agent.Permit, Command: command}); err != nil || string(got.Stdout) != want {
			t.Errorf("got %s, %v", got.Stdout, err)
		}
	}
}

func TestCursorsResults(t *testing.T) {
	const failure = "postToolUseFailure"
	for _, test := range []struct {
		changed agenttest.Fields
		want    agent.Result
	}{
		{agenttest.Fields{"tool_output": `{"exitCode":0}`, "duration": 1.5}, agent.Result{Status: "ok", ExitCode: new(0), Duration: 1500 * time.Microsecond}},
		{agenttest.Fields{"tool_output": `{"exitCode":3}`}, agent.Result{Status: "failed", ExitCode: new(3)}},
		{agenttest.Fields{"tool_output": "plain text"}, agent.Result{Status: "unknown"}},
		{agenttest.Fields{"tool_output": `{"exitCode":3}`, "tool_name": "MCP:run"}, agent.Result{Status: "ok"}},
		{agenttest.Fields{"hook_event_name": failure, "error_message": "Command failed with exit code 3"}, agent.Result{Status: "failed", ExitCode: new(3)}},
		{agenttest.Fields{"hook_event_name": failure, "failure_type": "timeout", "tool_name": "Grep"}, agent.Result{Status: "failed"}},
	} {
		if m, err := fromCursor(t, agent.Post, agenttest.Fields{"hook_event_name": "postToolUse"}, test.changed); err != nil || !reflect.DeepEqual(m.Result, test.want) {
			t.Errorf("%v: got %+v, %v", test.changed, m.Result, err)
		}
	}
}

func TestOnlyATurnThatCursorCompletedMeetsTheGate(t *testing.T) {
	for status, want := range map[string]bool{"completed": true, "novel": true, "aborted": false, "error": false} {
		if m, err := fromCursor(t, agent.Stop, agenttest.Fields{"hook_event_name": "stop", "status": status}); err != nil || (m.Event == agent.Stop) != want {
			t.Errorf("%s: got %s, %v", status, m.Event, err)
		}
	}
}

func TestCursorsRules(t *testing.T) {
	home := agenttest.WithFiles(t, map[string]string{
		".cursor/cli-config.json": `{"permissions":{"allow":["Shell(rm)"],"deny":["Shell(rm)","Shell(curl:*)","Shell(git:push *)","Read(/srv/data)","Mcp(*:*)"]}}`,
		"app/.cursor/cli.json":    `{"permissions":{"deny":["Shell(make clean)","Read(.env*)","Write(**/*.key)"]}}`,
	})
	agenttest.ExpectObjections(t, Client{}, home, map[agent.Decision][]string{
		agent.Refuse:  {"rm", "ls && /bin/rm x", "curl", "curl x", "git push", "git push origin", "make clean all", "cat ../.env.local", "cat /srv/data/a", "echo > a/b.key"},
		agent.Abstain: {"rmdir x", "echo rm", "curly", "git pull", "make", "cat srv/data", "cat a/b.key"},
	})
	agenttest.ExpectObjections(t, Client{}, agenttest.WithFiles(t, map[string]string{"app/.cursor/cli.json": "{"}), map[agent.Decision][]string{agent.Ask: {"ls"}})
}
