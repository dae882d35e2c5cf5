package setup

import (
	"context"

	"github.com/writ/writ/internal/agent"
)

// A dialect is what differs from one agent's settings to another's.
type dialect struct {
	title     string
	file      string // in the agent's settings folder
	skipsBOM  bool   // the agent can read a file that starts with a byte order mark
	events    []event
	obstacles func(context.Context, Target, Hook) []Obstacle
}

// An event pairs the agent's name for a moment with Writ's.
type event struct {
	name string
	is   agent.Event
}

var dialects = map[string]dialect{
	"claude": {
		title:    "Claude Code",
		file:     "settings.json",
		skipsBOM: true,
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
		title: "Codex",
		file:  "hooks.json",
		events: []event{
			{"SessionStart", agent.Start},
			{"PreToolUse", agent.Pre},
			{"PostToolUse", agent.Post},
			{"Stop", agent.Stop},
		},
		obstacles: codexObstacles,
	},
}
