//go:build unix

package agent

import (
	"maps"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/guard/action"
)

func fromCursor(t *testing.T, event Event, changes ...fields) (Message, error) {
	t.Helper()
	all := fields{"hook_event_name": "preToolUse", "conversation_id": "run-1", "cursor_version": "3", "workspace_roots": []string{"/app"}, "cwd": "", "tool_name": "Shell"}
	for _, changed := range changes {
		maps.Copy(all, changed)
	}
	return cursor{}.Parse(event, append([]byte("\uFEFF"), payload(t, all)...), Process{Dir: "/home/ann/.cursor"})
}

var twoRoots = fields{"workspace_roots": []string{"/app", "/lib"}}

func TestCursorsTools(t *testing.T) {
	for _, test := range []struct {
		call, more fields
		dir        string
		want       action.Op
	}{
		{call("Shell", `{"command":"ls","cwd":""}`), nil, "/app", action.Shell{Command: "ls"}},
		{call("Shell", `{"command":"ls","cwd":""}`), fields{"cwd": "/app/src"}, "/app/src", action.Shell{Command: "ls"}},
		{call("Shell", `{"command":"ls","cwd":"/lib"}`), twoRoots, "/lib", action.Shell{Command: "ls"}},
		{call("Shell", `{"command":"ls","working_directory":"/etc"}`), fields{"cwd": "/app"}, "/etc", action.Shell{Command: "ls"}},
		{call("Shell", `"{\"command\":\"ls\"}"`), nil, "/app", action.Shell{Command: "ls"}},
		{call("Read", `{"file_path":"a","cwd":"/etc"}`), nil, "/app", action.ReadFile{Path: "/app/a"}},
		{call("Read", `{"file_path":"/lib/a"}`), twoRoots, "/app", action.ReadFile{Path: "/lib/a"}},
		{call("Delete", `{"file_path":"/app/a"}`), nil, "/app", action.ChangeFiles{Changes: []action.Change{{Path: "/app/a", Delete: true}}}},
		{call("Grep", `{"pattern":"x","glob":"*.go"}`), nil, "/app", action.SearchFiles{Path: "/app", Glob: "*.go"}},
		{call("Grep", `{"pattern":"","file_path":"/app/src"}`), nil, "/app", action.SearchFiles{Path: "/app/src"}},
		{call("Grep", `{"pattern":"","glob":"/etc/*","output_mode":"files_with_matches"}`), nil, "/app", action.ListFiles{Path: "/etc", Glob: "*"}},
		{call("Grep", `{"pattern":"x","path":"/etc"}`), nil, "/app", nil},
		{call("MCP:Read", `{"cwd":7}`), twoRoots, "/app", action.CallMCP{Server: "?", Tool: "Read"}},
		{call("Task", `{}`), nil, "/app", nil},
	} {
		m, err := fromCursor(t, Pre, test.call, test.more)
		if err != nil || m.Origin != "/app" || m.Action.Dir != test.dir || !reflect.DeepEqual(m.Action.Op, test.want) {
			t.Errorf("%s: got %#v in %s, %v", test.call, m.Action.Op, m.Action.Dir, err)
		}
	}
}

func TestCursorsUnclearCallsAreRefused(t *testing.T) {
	for _, test := range []struct {
		call, more fields
		complaint  string
	}{
		{call("Shell", `{"command":"ls","cwd":""}`), twoRoots, "several roots"},
		{call("Shell", `{"command":"ls","file_path":"/app/a"}`), twoRoots, "several roots"},
		{call("Grep", `{"pattern":"x"}`), twoRoots, "several roots"},
		{call("Shell", `{"command":"ls"}`), fields{"workspace_roots": nil}, "open a folder"},
		{call("Shell", `{"command":"ls","cwd":"src"}`), nil, "not an absolute path"},
		{call("Shell", `{"command":"ls","cwd":"/app","working_directory":"/etc"}`), nil, "two working directories"},
		{call("Shell", `"{\"command\":\"ls\",\"command\":\"id\"}"`), nil, "not an object"},
		{call("Read", `{"file_path":"~/a"}`), nil, "in full"},
		{call("Read", `{"file_path":" /etc/a"}`), nil, "in full"},
		{call("Read", `{"file_path":"file:///etc/a"}`), nil, "in full"},
		{call("Write", `{"file_path":"/app/a","new_string":"x"}`), nil, "content is missing"},
		{nil, fields{"hook_event_name": "beforeShellExecution", "command": "ls"}, "not the pre event"},
	} {
		if _, err := fromCursor(t, Pre, test.call, test.more); err == nil || !strings.Contains(err.Error(), test.complaint) {
			t.Errorf("%s: got %v, want %q", test.call, err, test.complaint)
		}
	}
}

func TestCursorRunsACommandWhereItWasJudged(t *testing.T) {
	m, err := fromCursor(t, Pre, call("Shell", `{"command":"ls","working_directory":"","timeout":5}`))
	for command, runs := range map[string]string{"": "ls", "edge ls": "edge ls"} {
		want := `{"permission":"allow","updated_input":{"command":"` + runs + `","cwd":"/app","timeout":5,"working_directory":"/app"}}` + "\n"
		if got := (cursor{}).Reply(m, Answer{Decision: Permit, Command: command}); err != nil || string(got.Stdout) != want {
			t.Errorf("got %s, %v", got.Stdout, err)
		}
	}
}

func TestCursorsResults(t *testing.T) {
	const failure = "postToolUseFailure"
	for _, test := range []struct {
		changed fields
		want    Result
	}{
		{fields{"tool_output": `{"exitCode":0}`, "duration": 1.5}, Result{Status: "ok", ExitCode: new(0), Duration: 1500 * time.Microsecond}},
		{fields{"tool_output": `{"exitCode":3}`}, Result{Status: "failed", ExitCode: new(3)}},
		{fields{"tool_output": "plain text"}, Result{Status: "unknown"}},
		{fields{"tool_output": `{"exitCode":3}`, "tool_name": "MCP:run"}, Result{Status: "ok"}},
		{fields{"hook_event_name": failure, "error_message": "Command failed with exit code 3"}, Result{Status: "failed", ExitCode: new(3)}},
		{fields{"hook_event_name": failure, "failure_type": "timeout", "tool_name": "Grep"}, Result{Status: "failed"}},
	} {
		if m, err := fromCursor(t, Post, fields{"hook_event_name": "postToolUse"}, test.changed); err != nil || !reflect.DeepEqual(m.Result, test.want) {
			t.Errorf("%v: got %+v, %v", test.changed, m.Result, err)
		}
	}
}

func TestOnlyATurnThatCursorCompletedMeetsTheGate(t *testing.T) {
	for status, want := range map[string]bool{"completed": true, "novel": true, "aborted": false, "error": false} {
		if m, err := fromCursor(t, Stop, fields{"hook_event_name": "stop", "status": status}); err != nil || (m.Event == Stop) != want {
			t.Errorf("%s: got %s, %v", status, m.Event, err)
		}
	}
}

func TestCursorsRules(t *testing.T) {
	home := withFiles(t, map[string]string{
		".cursor/cli-config.json": `{"permissions":{"allow":["Shell(rm)"],"deny":["Shell(rm)","Shell(curl:*)","Shell(git:push *)","Read(/srv/data)","Mcp(*:*)"]}}`,
		"app/.cursor/cli.json":    `{"permissions":{"deny":["Shell(make clean)","Read(.env*)","Write(**/*.key)"]}}`,
	})
	expectObjections(t, cursor{}, home, map[Decision][]string{
		Refuse:  {"rm", "ls && /bin/rm x", "curl", "curl x", "git push", "git push origin", "make clean all", "cat ../.env.local", "cat /srv/data/a", "echo > a/b.key"},
		Abstain: {"rmdir x", "echo rm", "curly", "git pull", "make", "cat srv/data", "cat a/b.key"},
	})
	expectObjections(t, cursor{}, withFiles(t, map[string]string{"app/.cursor/cli.json": "{"}), map[Decision][]string{Ask: {"ls"}})
}
