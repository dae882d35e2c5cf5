// Package gemini adapts Gemini CLI to Writ.
package gemini

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/internal/protocol"
	"github.com/writ/writ/internal/agent/internal/tools"
	"github.com/writ/writ/internal/guard/action"
)

// Client is the adapter for Gemini CLI.
type Client struct{}

const shellTool = "run_shell_command"

var events = map[agent.Event]string{agent.Start: "SessionStart", agent.Pre: "BeforeTool", agent.Post: "AfterTool", agent.Stop: "AfterAgent"}

type hookPayload struct {
	EventName string         `json:"hook_event_name"`
	Session   string         `json:"session_id"`
	Dir       string         `json:"cwd"`
	Tool      string         `json:"tool_name"`
	Input     jsontext.Value `json:"tool_input"`
	MCP       *struct {
		Server string `json:"server_name"`
		Tool   string `json:"tool_name"`
		// How the server is started or reached.
		Command string   `json:"command"`
		Args    []string `json:"args"`
		URL     string   `json:"url"`
	} `json:"mcp_context"`
	Response struct {
		Content jsontext.Value `json:"llmContent"`
		Error   any            `json:"error"`
	} `json:"tool_response"`
}

// Name implements [agent.Client].
func (Client) Name() string { return "gemini" }

// Parse implements [agent.Client].
func (c Client) Parse(event agent.Event, payload []byte, from agent.Process) (agent.Message, error) {
	var p hookPayload
	if err := protocol.Decode(payload, &p); err != nil {
		return agent.Message{}, err
	}
	m := agent.Message{Event: event, Run: p.Session, Origin: p.Dir}
	switch {
	case p.EventName == "" || p.EventName != events[event]:
		return agent.Message{}, fmt.Errorf("the payload's hook_event_name is %.40q, which is not a %s event of Gemini CLI", p.EventName, event)
	case p.Session == "":
		return agent.Message{}, errors.New("the payload has no session_id")
	case !filepath.IsAbs(p.Dir):
		return agent.Message{}, fmt.Errorf("the payload's cwd is %.200q, which is not an absolute path", p.Dir)
	case event != agent.Pre && event != agent.Post:
		return m, nil
	case p.Tool == "":
		return agent.Message{}, errors.New("the payload has no tool_name")
	}
	call := tools.Call{Tool: p.Tool, Dir: p.Dir, Input: p.Input}
	if p.MCP != nil {
		call.MCP = action.CallMCP{Server: p.MCP.Server, Tool: p.MCP.Tool}
	}
	args := tools.Arguments{Dir: p.Dir}
	_ = json.Unmarshal(p.Input, &args.Values, protocol.LenientText) // at Pre the table reports a fault
	m.Likeness = likeness(p.Tool, &args)
	if event == agent.Post {
		m.Result = p.result()
		return m, nil
	}
	var err error
	if m.Action, err = toolTable.Action(c.Name(), call, from); err != nil {
		return agent.Message{}, err
	}
	if p.MCP != nil {
		m.Action.Through = fmt.Sprintf("%q", *p.MCP)
	}
	m.Raw = p.Input
	if _, isShell := m.Action.Op.(action.Shell); isShell {
		m.Action.Dir = files.Resolve(p.Dir, args.OptionalText("dir_path"))
		// The payload names no mode. Plan mode refuses a rewritten command by itself,
		// unless the user lets commands run there in a sandbox that cannot write.
		m.ModeUnknown = sandboxesTools(p.Dir, from.Env)
		m.ReadOnly = m.ModeUnknown
	}
	return m, args.Err
}

// likeness leaves out what may change before a call ends: a person can
// edit a proposed file, a search sets its own context, and Writ pins a path.
func likeness(tool string, args *tools.Arguments) agent.Likeness {
	like := agent.Likeness{Tool: tool}
	switch tool {
	case shellTool:
		// Not only at the start, as a rewrite moves that into its quotes.
		like.Command = strings.ReplaceAll(protocol.WithoutCR(commandOf(args)), noUnwrap, "")
		like.Rest = args.OptionalText("dir_path")
	case "write_file", "replace":
		path := percentDecoded(files.Resolve(args.Dir, withoutNUL(args.OptionalText("file_path"))))
		like.Rest = filepath.Clean(strings.ReplaceAll(path, "@", ""))
	default:
		delete(args.Values, "context")
		rest, _ := json.Marshal(args.Values, protocol.LenientText, json.Deterministic(true))
		like.Rest = string(rest)
	}
	return like
}

// outputTrailer matches the lines that Gemini CLI puts after a command's
// output. A command can print more of them, but cannot take one away.
var outputTrailer = regexp.MustCompile(`(?:\nExit Code: (\d+))?(\nSignal: \w+)?(?:\nBackground PIDs: [\d, ]+)?\nProcess Group PGID: \d+\n</untrusted_context>$`)

func (p *hookPayload) result() agent.Result {
	const longestTrailer = 512
	if p.Response.Error != nil {
		return agent.Result{Status: "failed"}
	} else if p.Tool != shellTool {
		return agent.Result{Status: "ok"}
	}
	var text string
	_ = json.Unmarshal(p.Response.Content, &text, protocol.LenientText)
	_, text, finished := strings.Cut(text, "\n")
	trailer := outputTrailer.FindStringSubmatch(text[max(0, len(text)-longestTrailer):])
	switch {
	case !finished || !strings.HasPrefix(text, "Output: ") || trailer == nil:
		return agent.Result{Status: "unknown"} // it went to the background, was cancelled, or was summarized
	case trailer[1] != "" || trailer[2] != "":
		return agent.Result{Status: "failed", ExitCode: protocol.LeadingNumber(trailer[1], "")}
	}
	return agent.Result{Status: "ok", ExitCode: new(0)}
}

// Reply never says "ask", on which a run without a terminal hangs, nor "allow", which skips no prompt.
func (Client) Reply(to agent.Message, answer agent.Answer) agent.Reply {
	switch {
	case to.Event == agent.Start || to.Event == agent.Post:
		return protocol.AddContext(events[to.Event], answer.Text)
	case to.Event != agent.Pre:
		return protocol.Tell(to.Event, answer.Text)
	case answer.Decision != agent.Abstain && answer.Decision != agent.Permit:
		return refusal(answer.Text)
	}
	name, value := "command", answer.Command
	if value == "" {
		if name, value = pin(to); name == "" {
			return agent.Reply{}
		}
	}
	// The new input replaces the whole of the old.
	var input map[string]jsontext.Value
	if json.Unmarshal(to.Raw, &input, protocol.LenientText) != nil || input[name] == nil {
		return refusal(protocol.NotACommand)
	}
	input[name], _ = json.Marshal(value, protocol.LenientText)
	return protocol.Print(map[string]any{"hookSpecificOutput": map[string]any{"hookEventName": events[agent.Pre], "tool_input": input}})
}

func refusal(reason string) agent.Reply {
	reply := protocol.Refuse(reason)
	reply.Stdout = protocol.Print(map[string]any{"decision": "deny", "reason": strings.TrimSuffix(string(reply.Stderr), "\n")}).Stdout
	return reply
}
