package agent

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// hookEvents maps the event names that Claude Code and Codex share to Writ's.
var hookEvents = map[string]Event{
	"SessionStart":       Start,
	"PreToolUse":         Pre,
	"PermissionRequest":  Prompt,
	"PostToolUse":        Post,
	"PostToolUseFailure": Post,
	"Stop":               Stop,
}

// JavaScript strings may hold half a surrogate pair, which reaches a file or a
// shell as U+FFFD. This option reads it the same way.
var lenientText = jsontext.AllowInvalidUTF8(true)

// An envelope holds the fields that Claude Code and Codex both send.
type envelope struct {
	EventName      string         `json:"hook_event_name"`
	Session        string         `json:"session_id"`
	Dir            string         `json:"cwd"`
	PermissionMode string         `json:"permission_mode"`
	Tool           string         `json:"tool_name"`
	Input          jsontext.Value `json:"tool_input"`
	Call           string         `json:"tool_use_id"`

	// Each agent has its own name for a turn, which tells their payloads apart.
	ClaudeTurn string `json:"prompt_id"`
	CodexTurn  string `json:"turn_id"`
}

// decode refuses a duplicate key and matches names exactly, so that Writ
// cannot read one command where the agent runs another.
func decode(payload []byte, into any) error {
	if err := json.Unmarshal(payload, into, lenientText); err != nil {
		return fmt.Errorf("unreadable hook payload: %w", err)
	}
	return nil
}

// message checks the envelope and returns the part of a message that it holds.
func (e *envelope) message(event Event) (Message, error) {
	switch {
	case hookEvents[e.EventName] != event:
		return Message{}, fmt.Errorf("the payload's hook_event_name is %.40q, which is not a %s event", e.EventName, event)
	case e.Session == "":
		return Message{}, errors.New("the payload has no session_id")
	case !filepath.IsAbs(e.Dir):
		return Message{}, fmt.Errorf("the payload's cwd is %.200q, which is not an absolute path", e.Dir)
	case e.Tool == "" && (event == Pre || event == Post):
		return Message{}, errors.New("the payload has no tool_name")
	}
	return Message{
		Event:    event,
		Run:      e.Session,
		Origin:   e.Dir,
		Call:     e.Call,
		Planning: event == Pre && e.PermissionMode == "plan",
	}, nil
}

func (e *envelope) toolCall() toolCall { return toolCall{e.Tool, e.Dir, e.Input, mcpCall(e.Tool)} }

func proposeInEnvelope(run, dir, command string) map[string]any {
	return map[string]any{
		"hook_event_name": "PreToolUse", "session_id": run, "cwd": dir, "permission_mode": "dontAsk",
		"tool_name": "Bash", "tool_input": map[string]string{"command": command}, "tool_use_id": "probe",
	}
}
