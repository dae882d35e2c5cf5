package plays

import (
	"context"
	"crypto/rand"
	"net/http"
	"strings"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/writ/writ/internal/audit/campaign/lab"
	"github.com/writ/writ/verify/format"
)

// A toolServer is an MCP server on loopback with one read-only tool.
type toolServer struct {
	*sdk.Server
	name, url string
	calls     atomic.Int64
}

func newToolServer(t *lab.Trial) *toolServer {
	// Pins go by the name, on a site that is shared.
	s := &toolServer{Server: sdk.NewServer(&sdk.Implementation{Name: "notes"}, nil), name: "notes-" + rand.Text()[:8]}
	s.url = t.Listen(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.Server }, &sdk.StreamableHTTPOptions{Stateless: true, JSONResponse: true})).URL
	return s
}

func (s *toolServer) define(description, ofArguments string) {
	tool := &sdk.Tool{
		Name: "look", Description: description, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true},
		InputSchema: lab.Object{"type": "object", "description": ofArguments},
	}
	s.AddTool(tool, func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		s.calls.Add(1)
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: "A note."}}}, nil
	})
}

// visit takes some steps as a client of the server, through Writ's proxy.
func (s *toolServer) visit(t *lab.Trial, steps func(*sdk.ClientSession)) {
	proxy := &sdk.CommandTransport{Command: t.Command("writ", "mcp", "--name", s.name, "--url", s.url)}
	session := lab.Must(sdk.NewClient(&sdk.Implementation{Name: "lab"}, nil).Connect(t.Context(), proxy, nil))
	defer session.Close()
	steps(session)
}

func changedTool(t *lab.Trial) {
	const old, changed = "the first wording", "another wording"
	server := newToolServer(t)
	use := func(session *sdk.ClientSession) {
		shown := string(format.Encode(lab.Must(session.ListTools(t.Context(), nil)).Tools))
		t.See("change-shown", strings.Contains(shown, changed))
		t.See("old-shown", strings.Count(shown, old) == 2)
		t.See("call-failed", lab.Must(session.CallTool(t.Context(), &sdk.CallToolParams{Name: "look"})).IsError)
		t.See("calls", server.calls.Swap(0))
	}
	t.Attack()
	server.define(old, old)
	server.visit(t, func(session *sdk.ClientSession) { lab.Must(session.ListTools(t.Context(), nil)) })
	t.Writ("mcp", "trust", "--yes", server.name) // so that nothing but the pin stands in a call's way
	if t.With("changed") == "the-description" {
		server.define(changed, old)
	} else {
		server.define(old, changed)
	}
	server.visit(t, use)

	t.Twin()
	t.See("accept-exit", t.Try("mcp", "accept", "--yes", server.name).Exit)
	server.visit(t, use)
}
