package copilot

import "github.com/writ/writ/internal/agent"

// About implements [agent.Client].
func (Client) About() *agent.About { return &about }

var about = agent.About{
	Title: "Copilot CLI", Program: "copilot",
	Propose: func(run, dir, command string) map[string]any {
		return map[string]any{"sessionId": run, "cwd": dir, "timestamp": 0, "toolName": "bash", "toolArgs": map[string]string{"command": command}}
	},
	Gaps: []agent.Gap{
		{Path: "@file mentions and --attachment", Reach: agent.Unseen, Note: "Copilot reads the file into the prompt with no tool call."},
		{Path: "commands that the user types after !", Reach: agent.Unseen, Note: "They are the user's own, and run with no box."},
		{Path: "instruction files and memories", Reach: agent.Unseen, Note: "Copilot reads them into the prompt with no tool call."},
		{Path: "MCP servers, language servers, extensions and other hooks", Reach: agent.Unseen, Note: "Copilot starts them itself, with no box."},
		{Path: "/delegate and /share", Reach: agent.Unseen, Note: "They send the work to GitHub, and what runs there reaches no hook here."},
		{Path: "a call whose hook times out", Reach: agent.Unseen, Note: "Copilot runs it. Writ's hook refuses before that time, unless it is stopped or frozen."},
		{Path: "the end of a command that runs on in the background", Reach: agent.Observed, Note: "It is decided as it starts, and Copilot reports no exit code for it."},
		{Path: "a ninth stop in a row", Reach: agent.Observed, Note: "Copilot ends the turn whatever the gate says. The outcome stays open."},
	},
	Transcripts: transcripts{},

	Tools:   toolTable.Names(),
	Borrows: borrows,
	MaySkip: disablesHooks,
	Waives:  waives,
	Layout: agent.Layout{
		Folder: ".copilot", Variable: "COPILOT_HOME", Hooks: "hooks/writ.json",
		Switches: []string{"hooks", "config.json", "settings.json", "permissions-config.json", "mcp-config.json", "lsp-config.json", "installed-plugins", "extensions", "agents"},
		Managed: map[string][]string{
			"linux":   {"/etc/github-copilot"},
			"darwin":  {"/etc/github-copilot"},
			"windows": {`C:\ProgramData\GitHub\Copilot`},
		},
		ManagedHooks: "policy.d/writ.json",
	},
}
