//go:build unix

package agent

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/action"
)

// genericCall is a pre payload, with more members if there are any.
func genericCall(dir, tool, input string, more ...string) []byte {
	return fmt.Appendf(nil, `{"run":"r","call":"c","dir":%q,"tool":%q,"input":%s}`, dir, tool, strings.Join(append([]string{input}, more...), ","))
}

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
		if m, err := (generic{}).Parse(Pre, genericCall("/app", test.tool, test.input), Process{}); err != nil || !reflect.DeepEqual(m.Action.Op, test.want) {
			t.Errorf("%s %s: got %#v, %v", test.tool, test.input, m.Action.Op, err)
		}
	}
}

func TestGenericRefusesMistakes(t *testing.T) {
	for _, test := range []struct {
		event              Event
		payload, complaint string
	}{
		{Pre, string(genericCall("/app", "shell", `{"command":"ls","cwd":"/"}`)), `no argument "cwd": the tool takes command`},
		{Pre, string(genericCall("/app", "fetch", `{"url":"https://example.com","body":"x"}`)), `no argument "body"`},
		{Pre, string(genericCall("app", "shell", `{"command":"ls"}`)), "not an absolute path"},
		{Pre, `{"run":"r","dir":"/app","tool":"shell","input":{"command":"ls"}}`, "has no call"},
		{Pre, string(genericCall("/app", "shell", `{"command":"ls"}`, `"status":"ok"`)), "not a pre event"},
		{Stop, string(genericCall("/app", "shell", `{"command":"ls"}`)), "not a stop event"},
		{Post, `{"run":"r","dir":"/app","call":"c","status":"done"}`, "must be ok, failed or unknown"},
		{Prompt, `{"run":"r","dir":"/app"}`, "use start, pre, post or stop"},
	} {
		if _, err := (generic{}).Parse(test.event, []byte(test.payload), Process{}); err == nil || !strings.Contains(err.Error(), test.complaint) {
			t.Errorf("%s %s: got %v, want %q", test.event, test.payload, err, test.complaint)
		}
	}
}
