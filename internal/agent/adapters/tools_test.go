//go:build unix

package adapters

import (
	"reflect"
	"testing"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/claude"
	"github.com/writ/writ/internal/agent/codex"
	"github.com/writ/writ/internal/agent/internal/agenttest"
	"github.com/writ/writ/internal/guard/action"
)

func TestToolTables(t *testing.T) {
	for _, test := range []struct {
		client      agent.Client
		tool, input string
		want        action.Op
	}{
		{claude.Client{}, "Monitor", `{"command":"tail -f log"}`, action.Shell{Command: "tail -f log"}},
		{claude.Client{}, "Monitor", `{"command":"true","ws":{"url":"wss://example.com"}}`, nil},
		{claude.Client{}, "PowerShell", `{"command":"ls"}`, nil},
		{claude.Client{}, "Read", `{"file_path":"/app/a"}`, action.ReadFile{Path: "/app/a"}},
		{claude.Client{}, "Read", `{"file_path":" ~/.netrc\n"}`, action.ReadFile{Path: "/home/ann/.netrc"}},
		{claude.Client{}, "Glob", `{"pattern":"**/*.go"}`, action.ListFiles{Path: "/app", Glob: "**/*.go"}},
		{claude.Client{}, "Glob", `{"pattern":"/etc/*","path":"src"}`, action.ListFiles{Path: "/etc", Glob: "*"}},
		{claude.Client{}, "Glob", `{"pattern":"../../*","path":"src"}`, action.ListFiles{Path: "/", Glob: "*"}},
		{claude.Client{}, "Grep", `{"pattern":"x","path":"~"}`, action.SearchFiles{Path: "/home/ann"}},
		{claude.Client{}, "Grep", `{"pattern":"x","glob":"*.{ts,tsx}"}`, action.SearchFiles{Path: "/app", Glob: "*.{ts,tsx}"}},
		{claude.Client{}, "Grep", `{"pattern":"x","glob":"*.go,.env"}`, action.SearchFiles{Path: "/app", Glob: "*"}},
		{claude.Client{}, "Grep", `{"pattern":"x","glob":"*.go .env"}`, action.SearchFiles{Path: "/app", Glob: "*"}},
		{claude.Client{}, "WebFetch", `{"url":"https://example.com"}`, action.Fetch{URLs: []string{"https://example.com"}}},
		{claude.Client{}, "WebSearch", `{"query":"cedar"}`, action.SearchWeb{Query: "cedar"}},
		{claude.Client{}, "TodoWrite", `{"todos":[]}`, action.Inert{}},
		{claude.Client{}, "Agent", `{"prompt":"p"}`, action.Inert{}},
		{claude.Client{}, "Agent", `{"prompt":"p","isolation":"remote"}`, nil},
		{claude.Client{}, "Skill", `{"skill":"deploy"}`, nil},
		{claude.Client{}, "mcp__db__run__sql", `{}`, action.CallMCP{Server: "db", Tool: "run__sql"}},
		{claude.Client{}, "mcp__db", `{}`, nil},
		{
			claude.Client{}, "NotebookEdit", `{"notebook_path":"/app/n.ipynb","new_source":"a\nb"}`,
			action.ChangeFiles{Changes: []action.Change{{Path: "/app/n.ipynb", Patch: "+a\n+b\n"}}},
		},
		{codex.Client{}, "view_image", `{"path":"link/../a.png"}`, action.ReadFile{Path: "/app/a.png"}},
		{codex.Client{}, "collaborationspawn_agent", `{}`, action.Inert{}},
		{codex.Client{}, "mcp__db__query", `{}`, action.CallMCP{Server: "db", Tool: "query"}},
		{codex.Client{}, "Read", `{"file_path":"/app/a"}`, nil},
	} {
		if got := agenttest.MustParse(t, test.client, agent.Pre, agenttest.Call(test.tool, test.input), agenttest.InProject).Action.Op; !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s %s: got %#v, want %#v", test.tool, test.input, got, test.want)
		}
	}
}
