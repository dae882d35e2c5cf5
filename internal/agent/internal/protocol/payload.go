// Package protocol holds the hook payloads and replies that several agents have in common, most of them Claude Code's.
package protocol

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/agent"
)

// Events maps the event names that Claude Code and Codex share to Writ's.
var Events = map[string]agent.Event{
	"SessionStart":       agent.Start,
	"PreToolUse":         agent.Pre,
	"PermissionRequest":  agent.Prompt,
	"PostToolUse":        agent.Post,
	"PostToolUseFailure": agent.Post,
	"Stop":               agent.Stop,
}

// LenientText reads half a surrogate pair, which a JavaScript string may hold,
// as the U+FFFD with which it reaches a file or a shell.
var LenientText = jsontext.AllowInvalidUTF8(true)

// An Envelope holds the fields that Claude Code and Codex both send.
type Envelope struct {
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

// Decode refuses a duplicate key and matches names exactly, so that Writ
// cannot read one command where the agent runs another.
func Decode(payload []byte, into any) error {
	if err := json.Unmarshal(payload, into, LenientText); err != nil {
		return fmt.Errorf("unreadable hook payload: %w", err)
	}
	return nil
}

// Message checks the envelope and returns the part of a message that it holds.
func (e *Envelope) Message(event agent.Event) (agent.Message, error) {
	switch {
	case Events[e.EventName] != event:
		return agent.Message{}, fmt.Errorf("the payload's hook_event_name is %.40q, which is not a %s event", e.EventName, event)
	case e.Session == "":
		return agent.Message{}, errors.New("the payload has no session_id")
	case !filepath.IsAbs(e.Dir):
		return agent.Message{}, fmt.Errorf("the payload's cwd is %.200q, which is not an absolute path", e.Dir)
	case e.Tool == "" && (event == agent.Pre || event == agent.Post):
		return agent.Message{}, errors.New("the payload has no tool_name")
	}
	return agent.Message{
		Event:    event,
		Run:      e.Session,
		Origin:   e.Dir,
		Call:     e.Call,
		Planning: event == agent.Pre && e.PermissionMode == "plan",
	}, nil
}

// Propose is the [agent.About.Propose] of an agent that sends an [Envelope].
func Propose(run, dir, command string) map[string]any {
	return map[string]any{
		"hook_event_name": "PreToolUse", "session_id": run, "cwd": dir, "permission_mode": "dontAsk",
		"tool_name": "Bash", "tool_input": map[string]string{"command": command}, "tool_use_id": "probe",
	}
}

// LeadingNumber returns N from a text that starts with the label and then N.
func LeadingNumber(text, label string) *int {
	var n int32 // a longer one is no exit code, and a record could not hold it
	if _, err := fmt.Sscanf(text, label+"%d", &n); err != nil {
		return nil
	}
	return new(int(n))
}

// WithoutCR lets a command be found again in its rewritten form, where a shell parser reads CRLF as LF.
func WithoutCR(command string) string { return strings.ReplaceAll(command, "\r", "") }
