package agent

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/guard/action"
)

// A tool is one row of an agent's tool table.
type tool struct {
	// op says what a call asks for, or returns nil if Writ cannot tell.
	op func(*arguments) action.Op

	// cosmetic names the arguments that cannot affect what runs. The list is
	// per tool: to an MCP server, a "description" may be the very thing written.
	cosmetic []string
	// switches are off unless given, so a retry that spells out false is the same action.
	switches []string
}

// A toolTable holds an agent's built-in tools by name.
type toolTable map[string]tool

// inert is the row of a tool that has no effect outside the conversation.
var inert = tool{op: func(*arguments) action.Op { return action.Inert{} }}

// A toolCall is the part of a payload that says what would run.
type toolCall struct {
	Tool, Dir string
	Input     jsontext.Value
	MCP       action.Op // set if the agent says that the tool is an MCP server's
}

// action translates a tool call.
func (table toolTable) action(agent string, call toolCall, from Process) (action.Action, error) {
	act := action.Action{Agent: agent, Tool: call.Tool, Dir: call.Dir}
	if len(call.Input) == 0 {
		return act, errors.New("the payload has no arguments for the tool")
	}
	var err error
	if row, known := table[call.Tool]; known && call.MCP == nil {
		act.Op, act.Input, err = row.read(call, from)
	} else {
		act.Op = call.MCP
		act.Input, err = json.Marshal(call.Input, lenientText)
	}
	if err != nil {
		return action.Action{}, fmt.Errorf("%.80s call: %w", call.Tool, err)
	}
	return act, nil
}

func (t tool) read(call toolCall, from Process) (op action.Op, input []byte, err error) {
	args := arguments{dir: call.Dir, env: from.Env}
	if call.Input.Kind() != '{' {
		return nil, nil, errors.New("the arguments are not an object")
	}
	if err := json.Unmarshal(call.Input, &args.values, lenientText); err != nil {
		return nil, nil, err
	}
	if op = t.op(&args); args.err != nil {
		return nil, nil, args.err
	}
	for _, name := range t.cosmetic {
		delete(args.values, name)
	}
	for _, name := range t.switches {
		if string(args.values[name]) == "false" {
			delete(args.values, name)
		}
	}
	input, err = json.Marshal(args.values, lenientText, json.Deterministic(true))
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

// arguments gives typed access to a tool's input. It keeps the first fault, so
// that a row of the table need not check each field in turn.
type arguments struct {
	values map[string]jsontext.Value
	dir    string
	env    map[string]string
	err    error
}

func (a *arguments) fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

func (a *arguments) has(name string) bool {
	value, present := a.values[name]
	return present && value.Kind() != 'n'
}

// text returns a string that must be present, though it may be empty.
func (a *arguments) text(name string) string {
	if !a.has(name) {
		a.fail(fmt.Errorf("%s is missing", name))
	}
	return a.optionalText(name)
}

// nonEmpty returns a string that names something, such as a path or a URL.
func (a *arguments) nonEmpty(name string) string {
	text := a.text(name)
	if text == "" {
		a.fail(fmt.Errorf("%s is empty", name))
	}
	return text
}

func (a *arguments) optionalText(name string) (text string) {
	if a.has(name) && json.Unmarshal(a.values[name], &text, lenientText) != nil {
		a.fail(fmt.Errorf("%s is not a string", name))
	}
	return text
}

func (a *arguments) flag(name string) (set bool) {
	if a.has(name) && json.Unmarshal(a.values[name], &set) != nil {
		a.fail(fmt.Errorf("%s is neither true nor false", name))
	}
	return set
}
