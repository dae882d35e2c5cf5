package setup

import (
	"context"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/agent"
)

// longTimeout leaves a hook time to wait for an operator's answer, or for the gate.
const (
	longTimeout = 10 * time.Minute
	inSeconds   = int(longTimeout / time.Second)
)

// A dialect is what differs from one agent's settings to another's.
type dialect struct {
	format    format
	events    []event
	obstacles func(context.Context, Target, Hook) []Obstacle

	// These are for the administrator's settings.
	companion companion
	caveat    string
}

// A format is a kind of file that Writ adds to. Content is nil where there is no file.
type format interface {
	// with adds what is Writ's, and notes in the receipt what it found in its place.
	with(t Target, content []byte, hook Hook, r *receipt) ([]byte, error)
	without(t Target, content []byte, hook Hook, r receipt) ([]byte, error)
}

// An event pairs the agent's name for a moment with Writ's.
type event struct {
	name string
	is   agent.Event
}

// A handler is one hook in a settings file, with the keys of every agent.
type handler struct {
	Type       string         `json:"type,omitzero"`
	Command    string         `json:"command,omitzero"`
	Bash       string         `json:"bash,omitzero"`
	Timeout    int            `json:"timeout,omitzero"`
	TimeoutSec int            `json:"timeoutSec,omitzero"`
	OnFailure  string         `json:"onFailure,omitzero"`
	FailClosed bool           `json:"failClosed,omitzero"`
	LoopLimit  jsontext.Value `json:"loop_limit,omitzero"`
}

var blockOnFailure = map[agent.Event]handler{
	agent.Pre:  {Timeout: inSeconds, OnFailure: "block"},
	agent.Stop: {Timeout: inSeconds},
}

var dialects = map[string]dialect{
	"claude": {
		format: hookTable{grammar: grammar{bom: true}, grouped: true, typed: true, options: blockOnFailure},
		events: []event{
			{"SessionStart", agent.Start},
			{"PreToolUse", agent.Pre},
			{"PermissionRequest", agent.Prompt},
			{"PostToolUse", agent.Post},
			{"PostToolUseFailure", agent.Post},
			{"Stop", agent.Stop},
		},
		obstacles: claudeObstacles,
	},
	"codex": {
		format: hookTable{grouped: true, typed: true, options: blockOnFailure},
		events: []event{
			{"SessionStart", agent.Start},
			{"PreToolUse", agent.Pre},
			{"PostToolUse", agent.Post},
			{"Stop", agent.Stop},
		},
		obstacles: codexObstacles,
		companion: companion{name: "requirements.toml", format: requirements{}},
	},
	"gemini": {
		format: hookTable{
			grammar: grammar{comments: true}, grouped: true, typed: true, faultsRefuse: true,
			binding: []setting{{[]string{"hooksConfig", "enabled"}, "true"}},
			options: map[agent.Event]handler{
				agent.Pre:  {Timeout: int(longTimeout.Milliseconds())},
				agent.Stop: {Timeout: int(longTimeout.Milliseconds())},
			},
		},
		events: []event{
			{"SessionStart", agent.Start},
			{"BeforeTool", agent.Pre},
			{"AfterTool", agent.Post},
			{"AfterAgent", agent.Stop},
		},
		obstacles: geminiObstacles,
		caveat:    "They are not binding: a user or a project can still list them under hooksConfig.disabled.",
	},
	"copilot": {
		format: hookTable{
			versioned: true, typed: true, inBash: true, ownFile: true,
			options: map[agent.Event]handler{agent.Pre: {TimeoutSec: inSeconds}, agent.Stop: {TimeoutSec: inSeconds}},
		},
		// The spelling of an event picks the form of its payload.
		events: []event{
			{"sessionStart", agent.Start},
			{"preToolUse", agent.Pre},
			{"permissionRequest", agent.Prompt},
			{"postToolUse", agent.Post},
			{"postToolUseFailure", agent.Post},
			{"agentStop", agent.Stop},
		},
		obstacles: copilotObstacles,
	},
	"opencode": {
		format:    plugin{},
		obstacles: opencodeObstacles,
		companion: companion{name: "opencode.json", format: pluginList{}, loads: true},
		caveat:    "They are not binding: `opencode --pure` still skips every plugin.",
	},
	"cursor": {
		format: hookTable{
			versioned: true,
			options: map[agent.Event]handler{
				agent.Pre:  {Timeout: inSeconds, FailClosed: true},
				agent.Stop: {Timeout: inSeconds, LoopLimit: jsontext.Value("null")}, // Writ counts its own refusals
			},
		},
		events: []event{
			{"sessionStart", agent.Start},
			{"preToolUse", agent.Pre},
			{"postToolUse", agent.Post},
			{"postToolUseFailure", agent.Post},
			{"stop", agent.Stop},
		},
		obstacles: cursorObstacles,
		caveat:    "Writ has never been tried with Cursor, so they may not be binding.",
	},
}
