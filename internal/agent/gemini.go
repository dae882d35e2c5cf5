package agent

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/guard/action"
)

// gemini is the adapter for Gemini CLI.
type gemini struct{}

const geminiShellTool = "run_shell_command"

var geminiEvents = map[Event]string{Start: "SessionStart", Pre: "BeforeTool", Post: "AfterTool", Stop: "AfterAgent"}

type geminiPayload struct {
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

func (gemini) Name() string { return "gemini" }

func (g gemini) Parse(event Event, payload []byte, from Process) (Message, error) {
	var p geminiPayload
	if err := decode(payload, &p); err != nil {
		return Message{}, err
	}
	m := Message{Event: event, Run: p.Session, Origin: p.Dir}
	switch {
	case p.EventName == "" || p.EventName != geminiEvents[event]:
		return Message{}, fmt.Errorf("the payload's hook_event_name is %.40q, which is not a %s event of Gemini CLI", p.EventName, event)
	case p.Session == "":
		return Message{}, errors.New("the payload has no session_id")
	case !filepath.IsAbs(p.Dir):
		return Message{}, fmt.Errorf("the payload's cwd is %.200q, which is not an absolute path", p.Dir)
	case event != Pre && event != Post:
		return m, nil
	case p.Tool == "":
		return Message{}, errors.New("the payload has no tool_name")
	}
	call := toolCall{Tool: p.Tool, Dir: p.Dir, Input: p.Input}
	if p.MCP != nil {
		call.MCP = action.CallMCP{Server: p.MCP.Server, Tool: p.MCP.Tool}
	}
	args := arguments{dir: p.Dir}
	_ = json.Unmarshal(p.Input, &args.values, lenientText) // at Pre the table reports a fault
	m.Likeness = geminiLikeness(p.Tool, &args)
	if event == Post {
		m.Result = p.result()
		return m, nil
	}
	var err error
	if m.Action, err = geminiTools.action(g.Name(), call, from); err != nil {
		return Message{}, err
	}
	if p.MCP != nil {
		m.Action.Through = fmt.Sprintf("%q", *p.MCP)
	}
	m.input = p.Input
	if _, isShell := m.Action.Op.(action.Shell); isShell {
		m.Action.Dir = resolve(p.Dir, args.optionalText("dir_path"))
		// The payload names no mode. Plan mode refuses a rewritten command by itself,
		// unless the user lets commands run there in a sandbox that cannot write.
		m.ModeUnknown = geminiSandboxesTools(p.Dir, from.Env)
		m.ReadOnly = m.ModeUnknown
	}
	return m, args.err
}

// geminiLikeness leaves out what may change before a call ends: a person can
// edit a proposed file, a search sets its own context, and Writ pins a path.
func geminiLikeness(tool string, args *arguments) Likeness {
	like := Likeness{Tool: tool}
	switch tool {
	case geminiShellTool:
		// Not only at the start, as a rewrite moves that into its quotes.
		like.Command = strings.ReplaceAll(withoutCR(geminiCommand(args)), geminiNoUnwrap, "")
		like.Rest = args.optionalText("dir_path")
	case "write_file", "replace":
		path := percentDecoded(resolve(args.dir, withoutNUL(args.optionalText("file_path"))))
		like.Rest = filepath.Clean(strings.ReplaceAll(path, "@", ""))
	default:
		delete(args.values, "context")
		rest, _ := json.Marshal(args.values, lenientText, json.Deterministic(true))
		like.Rest = string(rest)
	}
	return like
}

// geminiTrailer matches the lines that Gemini CLI puts after a command's
// output. A command can print more of them, but cannot take one away.
var geminiTrailer = regexp.MustCompile(`(?:\nExit Code: (\d+))?(\nSignal: \w+)?(?:\nBackground PIDs: [\d, ]+)?\nProcess Group PGID: \d+\n</untrusted_context>$`)

func (p *geminiPayload) result() Result {
	const longestTrailer = 512
	if p.Response.Error != nil {
		return Result{Status: "failed"}
	} else if p.Tool != geminiShellTool {
		return Result{Status: "ok"}
	}
	var text string
	_ = json.Unmarshal(p.Response.Content, &text, lenientText)
	_, text, finished := strings.Cut(text, "\n")
	trailer := geminiTrailer.FindStringSubmatch(text[max(0, len(text)-longestTrailer):])
	switch {
	case !finished || !strings.HasPrefix(text, "Output: ") || trailer == nil:
		return Result{Status: "unknown"} // it went to the background, was cancelled, or was summarized
	case trailer[1] != "" || trailer[2] != "":
		return Result{Status: "failed", ExitCode: leadingNumber(trailer[1], "")}
	}
	return Result{Status: "ok", ExitCode: new(0)}
}

// Reply never says "ask", on which a run without a terminal hangs, nor "allow", which skips no prompt.
func (gemini) Reply(to Message, answer Answer) Reply {
	switch {
	case to.Event == Start || to.Event == Post:
		return addContext(geminiEvents[to.Event], answer.Text)
	case to.Event != Pre:
		return tell(to.Event, answer.Text)
	case answer.Decision != Abstain && answer.Decision != Permit:
		return geminiRefusal(answer.Text)
	}
	name, value := "command", answer.Command
	if value == "" {
		if name, value = geminiPin(to); name == "" {
			return Reply{}
		}
	}
	// The new input replaces the whole of the old.
	var input map[string]jsontext.Value
	if json.Unmarshal(to.input, &input, lenientText) != nil || input[name] == nil {
		return geminiRefusal(notACommand)
	}
	input[name], _ = json.Marshal(value, lenientText)
	return Reply{Stdout: geminiLine(map[string]any{"hookSpecificOutput": map[string]any{"hookEventName": geminiEvents[Pre], "tool_input": input}})}
}

func geminiRefusal(reason string) Reply {
	reply := refuse(reason)
	reply.Stdout = geminiLine(map[string]any{"decision": "deny", "reason": strings.TrimSuffix(string(reply.Stderr), "\n")})
	return reply
}

func geminiLine(answer map[string]any) []byte {
	line, _ := json.Marshal(answer, lenientText, json.Deterministic(true)) // strings and parsed values cannot fail
	return append(line, '\n')
}
