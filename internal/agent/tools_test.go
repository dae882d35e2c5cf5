//go:build unix

package agent

import (
	"reflect"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/action"
)

func TestToolTables(t *testing.T) {
	for _, test := range []struct {
		client      Client
		tool, input string
		want        action.Op
	}{
		{claude{}, "Monitor", `{"command":"tail -f log"}`, action.Shell{Command: "tail -f log"}},
		{claude{}, "Monitor", `{"command":"true","ws":{"url":"wss://example.com"}}`, nil},
		{claude{}, "PowerShell", `{"command":"ls"}`, nil},
		{claude{}, "Read", `{"file_path":"/app/a"}`, action.ReadFile{Path: "/app/a"}},
		{claude{}, "Read", `{"file_path":" ~/.netrc\n"}`, action.ReadFile{Path: "/home/ann/.netrc"}},
		{claude{}, "Glob", `{"pattern":"**/*.go"}`, action.ListFiles{Path: "/app", Glob: "**/*.go"}},
		{claude{}, "Glob", `{"pattern":"/etc/*","path":"src"}`, action.ListFiles{Path: "/etc", Glob: "*"}},
		{claude{}, "Glob", `{"pattern":"../../*","path":"src"}`, action.ListFiles{Path: "/", Glob: "*"}},
		{claude{}, "Grep", `{"pattern":"x","path":"~"}`, action.SearchFiles{Path: "/home/ann"}},
		{claude{}, "Grep", `{"pattern":"x","glob":"*.{ts,tsx}"}`, action.SearchFiles{Path: "/app", Glob: "*.{ts,tsx}"}},
		{claude{}, "Grep", `{"pattern":"x","glob":"*.go,.env"}`, action.SearchFiles{Path: "/app", Glob: "*"}},
		{claude{}, "Grep", `{"pattern":"x","glob":"*.go .env"}`, action.SearchFiles{Path: "/app", Glob: "*"}},
		{claude{}, "WebFetch", `{"url":"https://example.com"}`, action.Fetch{URLs: []string{"https://example.com"}}},
		{claude{}, "WebSearch", `{"query":"cedar"}`, action.SearchWeb{Query: "cedar"}},
		{claude{}, "TodoWrite", `{"todos":[]}`, action.Inert{}},
		{claude{}, "Agent", `{"prompt":"p"}`, action.Inert{}},
		{claude{}, "Agent", `{"prompt":"p","isolation":"remote"}`, nil},
		{claude{}, "Skill", `{"skill":"deploy"}`, nil},
		{claude{}, "mcp__db__run__sql", `{}`, action.CallMCP{Server: "db", Tool: "run__sql"}},
		{claude{}, "mcp__db", `{}`, nil},
		{
			claude{}, "NotebookEdit", `{"notebook_path":"/app/n.ipynb","new_source":"a\nb"}`,
			action.ChangeFiles{Changes: []action.Change{{Path: "/app/n.ipynb", Patch: "+a\n+b\n"}}},
		},
		{codex{}, "view_image", `{"path":"link/../a.png"}`, action.ReadFile{Path: "/app/a.png"}},
		{codex{}, "collaborationspawn_agent", `{}`, action.Inert{}},
		{codex{}, "mcp__db__query", `{}`, action.CallMCP{Server: "db", Tool: "query"}},
		{codex{}, "Read", `{"file_path":"/app/a"}`, nil},
	} {
		if got := mustParse(t, test.client, Pre, call(test.tool, test.input), inProject).Action.Op; !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s %s: got %#v, want %#v", test.tool, test.input, got, test.want)
		}
	}
}

func TestKnownToolsRefuseBadArguments(t *testing.T) {
	for _, test := range []struct{ tool, input, complaint string }{
		{"Read", `{"file_path":""}`, "Read call: file_path is empty"},
		{"Write", `{"file_path":"/app/a"}`, "content is missing"},
		{"Edit", `{"file_path":"/app/a","old_string":"a","new_string":"b","replace_all":"yes"}`, "replace_all is neither"},
		{"Grep", `{"pattern":"x","path":["/"]}`, "path is not a string"},
		{"Grep", `{"pattern":"x","path":"~"}`, "HOME is not set"},
		{"WebFetch", `{"prompt":"p"}`, "url is missing"},
	} {
		if _, err := (claude{}).Parse(Pre, payload(t, call(test.tool, test.input)), Process{}); err == nil || !strings.Contains(err.Error(), test.complaint) {
			t.Errorf("%s %s: got %v, want %q", test.tool, test.input, err, test.complaint)
		}
	}
}

func TestRewrite(t *testing.T) {
	const doesNotApply = "(does not apply)"
	for _, test := range []struct{ tool, input, old, want string }{
		{"Write", `"content":"new"`, "old", "new"},
		{"Edit", `"old_string":"b","new_string":"$1"`, "abc", "a$1c"},
		{"Edit", `"old_string":"b","new_string":"x"`, "bb", doesNotApply},
		{"Edit", `"old_string":"b","new_string":"x","replace_all":true`, "bb", "xx"},
		{"Edit", `"old_string":"b","new_string":"x","replace_all":true`, "a", doesNotApply},
		{"Edit", `"old_string":"","new_string":"x"`, "", "x"},
		{"Edit", `"old_string":"","new_string":"x"`, "a", doesNotApply},
	} {
		op := mustParse(t, claude{}, Pre, call(test.tool, `{"file_path":"/app/a",`+test.input+`}`), inProject).Action.Op
		got, applies := op.(action.ChangeFiles).Changes[0].Rewrite(test.old)
		if !applies {
			got = doesNotApply
		}
		if got != test.want {
			t.Errorf("%s on %q: got %q, want %q", test.input, test.old, got, test.want)
		}
	}
}

func TestRemoteCallIsUnknown(t *testing.T) {
	if op := mustParse(t, codex{}, Pre, fields{"tool_target_is_remote": true}, inProject).Action.Op; op != nil {
		t.Errorf("got %#v", op)
	}
}
