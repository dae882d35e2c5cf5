// Command mcppeer is the MCP proxy's baselines, and a quick server to put behind them.
//
//	mcppeer serve | forward SERVER... | relay SERVER... | kept FILE SERVER... | synced FILE SERVER...
package main

import (
	"bufio"
	"context"
	"log"
	"os"
	"os/exec"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

var (
	ctx  = context.Background()
	self = &sdk.Implementation{Name: "peer", Version: "1"}
)

func main() {
	switch mode, args := os.Args[1], os.Args[2:]; mode {
	case "serve":
		serve()
	case "forward":
		forward(launch(args))
	case "relay":
		relay(launch(args), func(jsonrpc.Message) {})
	case "kept", "synced":
		relay(launch(args[1:]), startKeeper(mode, args[0]))
	case "keeper":
		keep(args[0] == "synced", args[1])
	}
}

func launch(argv []string) sdk.Transport {
	return &sdk.CommandTransport{Command: exec.Command(argv[0], argv[1:]...)}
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
func relay(upstream sdk.Transport, before func(jsonrpc.Message)) {
	client, server := must((&sdk.StdioTransport{}).Connect(ctx)), must(upstream.Connect(ctx))
	defer server.Close()
	move := func(from, to sdk.Connection, before func(jsonrpc.Message)) {
		for message, err := from.Read(ctx); err == nil; message, err = from.Read(ctx) {
			if before(message); to.Write(ctx, message) != nil {
				return
			}
		}
	}
	go move(server, client, func(jsonrpc.Message) {})
	move(client, server, before)
}

// startKeeper gives the least that any governing proxy must add: another process writes each request down first.
func startKeeper(mode, path string) func(jsonrpc.Message) {
	keeper := exec.Command(must(os.Executable()), "keeper", mode, path)
	requests, answers := must(keeper.StdinPipe()), must(keeper.StdoutPipe())
	must(0, keeper.Start())
	return func(message jsonrpc.Message) {
		must(requests.Write(append(must(jsonrpc.EncodeMessage(message)), '\n')))
		must(answers.Read(make([]byte, 1)))
	}
}

// keep overwrites in place, which is cheaper to sync than a file that grows.
func keep(synced bool, path string) {
	file := must(os.Create(path))
	for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
		must(file.WriteAt(requests.Bytes(), 0))
		if synced {
			must(0, file.Sync())
		}
		must(os.Stdout.WriteString("."))
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
