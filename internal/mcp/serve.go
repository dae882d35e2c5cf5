package mcp

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/agent/adapters"
	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/gate"
)

const instructions = "Writ governs your tool calls and checks your work. These tools let you look ahead and ask. " +
	"Only the operator can approve an action or complete an outcome, from their own terminal."

// A desk serves an agent. It reaches the daemon by the agent's channel alone.
type desk struct {
	daemon     daemon.Client
	agent, run string
}

type commandInput struct {
	Command string `json:"command" jsonschema:"the shell command, exactly as you would run it"`
	Dir     string `json:"dir,omitempty" jsonschema:"the folder in which it would run; by default the project's"`
}

type outcomeInput struct {
	ID string `json:"id,omitempty" jsonschema:"an outcome's id; by default the current one"`
}

// Serve gives an agent its side of Writ, on the standard streams. With no name, the agent is told by what its client calls itself.
func Serve(ctx context.Context, d daemon.Client, agentName string) error {
	d.Agent = true
	k := desk{d, agentName, newRun()}
	server := sdk.NewServer(&sdk.Implementation{Name: "writ", Version: string(authority.Version())}, &sdk.ServerOptions{Instructions: instructions})
	looks, asks := &sdk.ToolAnnotations{ReadOnlyHint: true}, &sdk.ToolAnnotations{DestructiveHint: new(false)}
	offer(server, "check_action", looks, k.check,
		"Learn what Writ would say to a shell command, and why: allow, contain, review or deny. It runs and records nothing.")
	offer(server, "request_approval", asks, k.seek,
		"Ask the operator to approve a shell command that you will need later. It runs nothing. Call it again to learn the answer.")
	offer(server, "read_outcome", looks, k.outcome,
		"Read the outcome that you are working on: its goal, scope, checks and criteria, and how its last gate went.")
	offer(server, "run_gate", asks, k.gate,
		"Have Writ check the work tree against the approved outcome. It runs the checks in a clean copy, and may take minutes.")
	return server.Run(ctx, &sdk.StdioTransport{})
}

// offer adds a tool whose result is what the command line's --json prints.
func offer[In any](server *sdk.Server, name string, hints *sdk.ToolAnnotations, run func(context.Context, *sdk.CallToolRequest, In) (any, error), description string) {
	sdk.AddTool(server, &sdk.Tool{Name: name, Description: description, Annotations: hints},
		func(ctx context.Context, call *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
			out, err := run(ctx, call, in)
			if err != nil {
				return nil, nil, err
			}
			text, err := json.Marshal(out, lenientText, json.Deterministic(true))
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(text)}}}, nil, err
		})
}

func (k desk) intention(call *sdk.CallToolRequest, in commandInput) daemon.Intention {
	dir, _ := filepath.Abs(in.Dir) // the daemon refuses a folder that is not absolute
	return daemon.Intention{Run: k.run, Agent: cmp.Or(k.agent, agentCalled(call.ClientInfo())), Dir: dir, Command: in.Command}
}

func agentCalled(client *sdk.Implementation) string {
	for _, known := range adapters.All() {
		if client != nil && strings.Contains(strings.ToLower(client.Name), known.Name()) {
			return known.Name()
		}
	}
	return "generic"
}

func (k desk) check(ctx context.Context, call *sdk.CallToolRequest, in commandInput) (any, error) {
	return daemon.CheckIntention.Ask(ctx, k.daemon, k.intention(call, in))
}

func (k desk) seek(ctx context.Context, call *sdk.CallToolRequest, in commandInput) (any, error) {
	leave, err := daemon.SeekApproval.Ask(ctx, k.daemon, k.intention(call, in))
	return map[string]any{"may_run": leave.Given, "message": leave.Text}, err
}

func (k desk) outcome(ctx context.Context, _ *sdk.CallToolRequest, in outcomeInput) (any, error) {
	return daemon.ShowOutcome.Call(ctx, k.daemon, gate.Errand{ID: in.ID}, func(string) {})
}

func (k desk) gate(ctx context.Context, call *sdk.CallToolRequest, in outcomeInput) (any, error) {
	steps := 0.0
	return daemon.CheckWork.Call(ctx, k.daemon, gate.Checking{Errand: gate.Errand{ID: in.ID}}, func(text string) {
		if token := call.Params.GetProgressToken(); token != nil {
			steps++
			if err := call.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: steps, Message: text}); err != nil {
				fmt.Fprintln(os.Stderr, "writ:", err)
			}
		}
	})
}
