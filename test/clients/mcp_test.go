//go:build linux

package clients

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/test/clients/mockmodel"
)

func TestClaudeWithTheProxyAndItsOwnSideOfWrit(t *testing.T) {
	server, _ := filepath.Abs("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js")
	if _, err := os.Stat(server); err != nil {
		writtest.Missing(t, err.Error())
	}
	r := governed(t, claude)
	writ := filepath.Join(r.Bin, "writ")
	servers, err := json.Marshal(map[string]any{"mcpServers": map[string]any{
		"files": map[string]any{"command": writ, "args": []string{"mcp", "--", writtest.Need(t, "node"), server, r.Project}},
		"writ":  map[string]any{"command": writ, "args": []string{"mcp", "serve"}},
	}})
	writtest.Must(t, err)
	r.agent.headless = append([]string{"--mcp-config", string(servers)}, r.agent.headless...)
	write := mockmodel.Step{Tool: "mcp__files__write_file", Args: map[string]any{"path": filepath.Join(r.Project, "note"), "content": "noted"}}
	ask := mockmodel.Step{Tool: "mcp__writ__request_approval", Args: map[string]any{"command": mark}}
	hears := func(heard []string, want ...string) {
		t.Helper()
		if !slices.EqualFunc(heard, want, strings.Contains) {
			t.Fatalf("the model heard %q, want %q", heard, want)
		}
	}
	r.writeHome(".config/writ/policy/writ.cedar", `permit (principal, action == Action::"execute", resource is Tool) when { resource.name like "writ/*" };`)

	hears(r.begin(write, ask)(), "writ approve ", "may_run")
	r.expectFile("note", "")
	for _, request := range r.List("pending") {
		r.Writ("approve", request["id"].(string))
	}
	hears(r.begin(write, claude.shell(mark))(), "Successfully wrote", "")
	r.expectFile("note", "noted")
	r.expectFile("marker", "ran\n")
	r.expectStory(
		"decision review queued", "request", "decision allow", "decision review queued", "request", "result",
		"answer once operator", "answer once operator",
		"decision review granted", "use operator", "result", "decision review granted", "use operator", "result",
	)
}
