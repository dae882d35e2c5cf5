// Package tools turns a tool call into an action, by a table of the agent's tools.
package tools

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/protocol"
	"github.com/writ/writ/internal/guard/action"
)

// A Row is one row of an agent's tool table.
type Row struct {
	// Op says what a call asks for, or returns nil if Writ cannot tell.
	Op func(*Arguments) action.Op

	// Cosmetic names the arguments that cannot affect what runs. The list is
	// per tool: to an MCP server, a "description" may be the very thing written.
	Cosmetic []string
	// Switches are off unless given, so a retry that spells out false is the same action.
	Switches []string
}

// A Table holds an agent's built-in tools by name.
type Table map[string]Row

// Names lists the tools in order.
func (table Table) Names() []string { return slices.Sorted(maps.Keys(table)) }

// Inert is the row of a tool that has no effect outside the conversation.
var Inert = Row{Op: func(*Arguments) action.Op { return action.Inert{} }}

// A Call is the part of a payload that says what would run.
type Call struct {
	Tool, Dir string
	Input     jsontext.Value
	MCP       action.Op // set if the agent says that the tool is an MCP server's
}

// Action translates a tool call.
func (table Table) Action(agentName string, call Call, from agent.Process) (action.Action, error) {
	act := action.Action{Agent: agentName, Tool: call.Tool, Dir: call.Dir}
	if len(call.Input) == 0 {
		return act, errors.New("the payload has no arguments for the tool")
	}
	var err error
	if row, known := table[call.Tool]; known && call.MCP == nil {
		act.Op, act.Input, err = row.read(call, from)
	} else {
		act.Op = call.MCP
		act.Input, err = json.Marshal(call.Input, protocol.LenientText)
	}
	if err != nil {
		return action.Action{}, fmt.Errorf("%.80s call: %w", call.Tool, err)
	}
	return act, nil
}

func (r Row) read(call Call, from agent.Process) (op action.Op, input []byte, err error) {
	args := Arguments{Dir: call.Dir, Env: from.Env}
	if call.Input.Kind() != '{' {
		return nil, nil, errors.New("the arguments are not an object")
	}
	if err := json.Unmarshal(call.Input, &args.Values, protocol.LenientText); err != nil {
		return nil, nil, err
	}
	if op = r.Op(&args); args.Err != nil {
		return nil, nil, args.Err
	}
	for _, name := range r.Cosmetic {
		delete(args.Values, name)
	}
	for _, name := range r.Switches {
		if string(args.Values[name]) == "false" {
			delete(args.Values, name)
		}
	}
	input, err = json.Marshal(args.Values, protocol.LenientText, json.Deterministic(true))
	return op, input, err
}

// mcpCall reads a name of the form mcp__SERVER__TOOL, and returns nil for any other.
func mcpCall(name string) action.Op {
	rest, isMCP := strings.CutPrefix(name, "mcp__")
	server, tool, _ := strings.Cut(rest, "__")
	if !isMCP || server == "" || tool == "" {
		return nil
	}
	return action.CallMCP{Server: server, Tool: tool}
}

// CallIn returns the call that an envelope holds.
func CallIn(e *protocol.Envelope) Call { return Call{e.Tool, e.Dir, e.Input, mcpCall(e.Tool)} }
