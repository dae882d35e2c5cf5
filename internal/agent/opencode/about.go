package opencode

import (
	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/generic"
)

// About implements [agent.Client].
func (Client) About() *agent.About { return &about }

var about = agent.About{
	Title: "OpenCode", Program: "opencode", Maker: "",
	Propose: generic.Propose("bash"),
	Gaps: []agent.Gap{
		{Path: "a file attached to the prompt with @name", Reach: agent.Unseen, Note: "OpenCode reads it with no tool call."},
		{Path: "a command typed after !", Reach: agent.Unseen, Note: "It is the user's own, and has no box. The transcript shows it as a bash call."},
		{Path: "!`command` in a custom command's template", Reach: agent.Unseen, Note: "It runs when the user enters that command."},
		{Path: "formatters and language servers", Reach: agent.Observed, Note: "Where they are on, a read or an edit starts them, with no box, and they may run the project's code."},
		{Path: "AGENTS.md and other instruction files", Reach: agent.Unseen, Note: "OpenCode loads them by itself."},
		{Path: "a custom tool with a built-in tool's name", Reach: agent.Observed, Note: "Writ judges it as the built-in one."},
		{Path: "other plugins, and what MCP servers do by themselves", Reach: agent.Unseen, Note: "A later plugin can change a call that Writ has allowed. A project's plugins load with no question."},
		{Path: "the server's own API", Reach: agent.Unseen, Note: "Whoever can reach `opencode serve` can run a command through it. Set OPENCODE_SERVER_PASSWORD."},
		{Path: "the end of a turn under `opencode run`", Reach: agent.Observed, Note: "OpenCode exits, so the gate cannot send it back."},
		{Path: "every call, under --pure or OPENCODE_PURE", Reach: agent.Unseen, Note: "OpenCode then loads no plugin."},
	},
	Transcripts: transcripts{},
	Tools:       toolTable.Names(),
	Layout: agent.Layout{
		Folder: ".config/opencode", Variable: "XDG_CONFIG_HOME", Below: "opencode", Hooks: "plugins/writ.js",
		Switches: []string{"plugin", "plugins", "tool", "tools", "opencode.json", "opencode.jsonc", "tui.json", "tui.jsonc", "config.json", "config", "package.json", "node_modules"},
		Beside:   []string{".opencode"},
		Managed: map[string][]string{
			"linux":   {"/etc/opencode"},
			"darwin":  {"/Library/Application Support/opencode"},
			"windows": {`C:\ProgramData\opencode`},
		},
		ManagedHooks: "writ.js",
	},
}
