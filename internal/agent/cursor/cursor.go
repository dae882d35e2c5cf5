// Package cursor adapts Cursor to Writ.
package cursor

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/protocol"
	"github.com/writ/writ/internal/guard/action"
)

// Client is the adapter for Cursor. It follows the documentation, and has never met the client.
type Client struct{}

type hookPayload struct {
	EventName    string         `json:"hook_event_name"`
	Version      jsontext.Value `json:"cursor_version"`
	Conversation string         `json:"conversation_id"`
	Roots        []string       `json:"workspace_roots"`
	Dir          string         `json:"cwd"`
	Tool         string         `json:"tool_name"`
	Input        jsontext.Value `json:"tool_input"`
	Call         string         `json:"tool_use_id"`

	Output     jsontext.Value `json:"tool_output"`
	DurationMS float64        `json:"duration"`
	Failure    string         `json:"failure_type"`
	Error      string         `json:"error_message"`
	Status     string         `json:"status"`
}

// events leaves out beforeShellExecution and its like, which fire for a call that preToolUse has already decided.
var events = map[string]agent.Event{
	"sessionStart": agent.Start, "preToolUse": agent.Pre, "postToolUse": agent.Post, "postToolUseFailure": agent.Post, "stop": agent.Stop,
}

// Name implements [agent.Client].
func (Client) Name() string { return "cursor" }

// decode takes off the byte order mark that Cursor sends on Windows.
func decode(payload []byte) (p hookPayload, err error) {
	err = protocol.Decode(bytes.TrimPrefix(payload, []byte("\uFEFF")), &p)
	return p, err
}

func sentByCursor(payload []byte, _ agent.Process) bool {
	p, err := decode(payload)
	return err == nil && p.Version != nil
}

// mayIgnore knows a symbolic link, which Cursor is reported not to follow.
func mayIgnore(file string, _ agent.Process) bool {
	_, err := os.Readlink(file)
	return err == nil
}

// Parse implements [agent.Client].
func (c Client) Parse(event agent.Event, payload []byte, from agent.Process) (agent.Message, error) {
	p, err := decode(payload)
	if err != nil {
		return agent.Message{}, err
	}
	// The hook's own folder says nothing: Cursor starts it beside the settings.
	origin := cmp.Or(from.Env["CURSOR_PROJECT_DIR"], p.Dir)
	if len(p.Roots) > 0 {
		origin = p.Roots[0]
	}
	m := agent.Message{Event: event, Run: p.Conversation, Origin: withoutURISlash(origin), Call: p.Call}
	switch {
	case events[p.EventName] != event:
		return agent.Message{}, fmt.Errorf("the payload's hook_event_name is %.40q, which is not the %s event that Writ takes from Cursor", p.EventName, event)
	case p.Conversation == "":
		return agent.Message{}, errors.New("the payload has no conversation_id")
	case !filepath.IsAbs(m.Origin):
		return agent.Message{}, fmt.Errorf("the workspace root is %.200q, which is not an absolute path; open a folder in Cursor", m.Origin)
	case p.Tool == "" && (event == agent.Pre || event == agent.Post):
		return agent.Message{}, errors.New("the payload has no tool_name")
	// A refused call has no result, and a turn that was cut short is not sent back.
	case event == agent.Post && p.Failure == "permission_denied", event == agent.Stop && (p.Status == "aborted" || p.Status == "error"):
		m.Event = agent.Aside
	case event == agent.Post:
		m.Result = p.result()
	case event == agent.Pre:
		call, err := p.toolCall(m.Origin)
		if err == nil {
			m.Action, err = toolTable.Action(c.Name(), call, from)
		}
		if err != nil {
			return agent.Message{}, err
		}
		if _, isShell := m.Action.Op.(action.Shell); isShell {
			m.Raw = call.Input
		}
	}
	return m, nil
}

// withoutURISlash turns /c:/project into c:/project, where the system has drives.
func withoutURISlash(path string) string {
	if rest, found := strings.CutPrefix(path, "/"); found && filepath.IsAbs(rest) && !strings.HasPrefix(rest, "/") {
		return rest
	}
	return path
}

// objectInString returns the JSON object that a string holds, and any other value as it is.
func objectInString(value jsontext.Value) jsontext.Value {
	var text string
	if value.Kind() == '"' && json.Unmarshal(value, &text, protocol.LenientText) == nil {
		if inner := jsontext.Value(text); inner.Kind() == '{' && inner.IsValid(protocol.LenientText) {
			return inner
		}
	}
	return value
}

// result takes an exit code only from a command. Another tool's output could claim anything.
func (p *hookPayload) result() agent.Result {
	result := agent.Result{Status: "ok", Duration: time.Duration(p.DurationMS * float64(time.Millisecond))}
	var output struct {
		ExitCode *int32 `json:"exitCode"`
	}
	switch failed := p.EventName == "postToolUseFailure"; {
	case failed && p.Tool == "Shell":
		result.Status, result.ExitCode = "failed", protocol.LeadingNumber(p.Error, "Command failed with exit code ")
	case failed:
		result.Status = "failed"
	case p.Tool != "Shell":
	case protocol.Decode(objectInString(p.Output), &output) != nil || output.ExitCode == nil:
		result.Status = "unknown"
	default:
		if result.ExitCode = new(int(*output.ExitCode)); *output.ExitCode != 0 {
			result.Status = "failed"
		}
	}
	return result
}
