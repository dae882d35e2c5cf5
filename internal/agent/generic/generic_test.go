//go:build unix

package generic

import (
	"reflect"
	"strings"
	"testing"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/agenttest"
	"github.com/writ/writ/internal/guard/action"
)

func TestGenericTools(t *testing.T) {
	for _, test := range []struct {
		tool, input string
		want        action.Op
	}{
		{"shell", `{"command":"ls","description":"d","timeout":5}`, action.Shell{Command: "ls"}},
		{"read", `{"path":"link/../a"}`, action.ReadFile{Path: "link/../a"}},
		{"list", `{"path":"~"}`, action.ListFiles{Path: "~"}},
		{"search", `{"path":".","pattern":"x"}`, action.SearchFiles{Path: ".", Glob: "*"}},
		{"delete", `{"path":"a"}`, action.ChangeFiles{Changes: []action.Change{{Path: "a", Delete: true}}}},
		{"fetch", `{"url":"https://example.com"}`, action.Fetch{URLs: []string{"https://example.com"}}},
		{"mcp", `{"server":"db","tool":"query","arguments":{}}`, action.CallMCP{Server: "db", Tool: "query"}},
		{"deploy", `{"to":"production"}`, nil},
	} {
		if m, err := (Client{}).Parse(agent.Pre, agenttest.GenericCall("/app", test.tool, test.input), agent.Process{}); err != nil || !reflect.DeepEqual(m.Action.Op, test.want) {
			t.Errorf("%s %s: got %#v, %v", test.tool, test.input, m.Action.Op, err)
		}
	}
}

func TestGenericRefusesMistakes(t *testing.T) {
	for _, test := range []struct {
		event              agent.Event
		payload, complaint string
	}{
		{agent.Pre, string(agenttest.GenericCall("/app", "shell", `{"command":"ls","cwd":"/"}`)), `no argument "cwd": the tool takes command`},
		{agent.Pre, string(agenttest.GenericCall("/app", "fetch", `{"url":"https://example.com","body":"x"}`)), `no argument "body"`},
		{agent.Pre, string(agenttest.GenericCall("app", "shell", `{"command":"ls"}`)), "not an absolute path"},
		{agent.Pre, `{"run":"r","dir":"/app","tool":"shell","input":{"command":"ls"}}`, "has no call"},
		{agent.Pre, string(agenttest.GenericCall("/app", "shell", `{"command":"ls"}`, `"status":"ok"`)), "not a pre event"},
		{agent.Stop, string(agenttest.GenericCall("/app", "shell", `{"command":"ls"}`)), "not a stop event"},
		{agent.Post, `{"run":"r","dir":"/app","call":"c","status":"done"}`, "must be ok, failed or unknown"},
		{agent.Prompt, `{"run":"r","dir":"/app"}`, "use start, pre, post or stop"},
	} {
		if _, err := (Client{}).Parse(test.event, []byte(test.payload), agent.Process{}); err == nil || !strings.Contains(err.Error(), test.complaint) {
			t.Errorf("%s %s: got %v, want %q", test.event, test.payload, err, test.complaint)
		}
	}
}
