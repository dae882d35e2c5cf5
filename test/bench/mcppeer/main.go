// Command mcppeer is the MCP proxy's baselines, and a quick server to put behind them.
//
//	mcppeer serve | forward SERVER... | relay SERVER...
package main

import (
	"context"
	"log"
	"os"
	"os/exec"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

var (
	ctx  = context.Background()
	self = &sdk.Implementation{Name: "peer", Version: "1"}
)

func main() {
	if os.Args[1] == "serve" {
		serve()
		return
	}
	upstream := &sdk.CommandTransport{Command: exec.Command(os.Args[2], os.Args[3:]...)}
	map[string]func(sdk.Transport){"forward": forward, "relay": relay}[os.Args[1]](upstream)
}

type input struct {
	Path string `json:"path"`
}

func serve() {
	server := sdk.NewServer(self, nil)
	sdk.AddTool(server, &sdk.Tool{Name: "read_text_file", Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true}},
		func(_ context.Context, _ *sdk.CallToolRequest, in input) (*sdk.CallToolResult, any, error) {
			text, err := os.ReadFile(in.Path)
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(text)}}}, nil, err
		})
	_ = server.Run(ctx, &sdk.StdioTransport{})
}

// forward is a pass-through as one would usually write it: a Server whose tools call a Client.
func forward(upstream sdk.Transport) {
	session := must(sdk.NewClient(self, &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}}).Connect(ctx, upstream, &sdk.ClientSessionOptions{ProtocolVersion: "2025-11-25"}))
	defer session.Close()
	server := sdk.NewServer(self, nil)
	for _, tool := range must(session.ListTools(ctx, nil)).Tools {
		server.AddTool(tool, func(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return session.CallTool(ctx, &sdk.CallToolParams{Name: call.Params.Name, Arguments: call.Params.Arguments})
		})
	}
	_ = server.Run(ctx, &sdk.StdioTransport{})
}

// relay is the least that a pass-through can do: it moves messages between two Connections.
func relay(upstream sdk.Transport) {
	client, server := must((&sdk.StdioTransport{}).Connect(ctx)), must(upstream.Connect(ctx))
	defer server.Close()
	move := func(from, to sdk.Connection) {
		for {
			if message, err := from.Read(ctx); err != nil || to.Write(ctx, message) != nil {
				return
			}
		}
	}
	go move(server, client)
	move(client, server)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
