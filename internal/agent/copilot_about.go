package agent

func (copilot) About() *About { return &aboutCopilot }

var aboutCopilot = About{
	Title: "Copilot CLI", Program: "copilot",
	Propose: func(run, dir, command string) map[string]any {
		return map[string]any{"sessionId": run, "cwd": dir, "timestamp": 0, "toolName": "bash", "toolArgs": map[string]string{"command": command}}
	},
	Gaps: []Gap{
		{Path: "@file mentions and --attachment", Reach: Unseen, Note: "Copilot reads the file into the prompt with no tool call."},
		{Path: "commands that the user types after !", Reach: Unseen, Note: "They are the user's own, and run with no box."},
		{Path: "instruction files and memories", Reach: Unseen, Note: "Copilot reads them into the prompt with no tool call."},
		{Path: "MCP servers, language servers, extensions and other hooks", Reach: Unseen, Note: "Copilot starts them itself, with no box."},
		{Path: "/delegate and /share", Reach: Unseen, Note: "They send the work to GitHub, and what runs there reaches no hook here."},
		{Path: "a call whose hook times out", Reach: Unseen, Note: "Copilot runs it. Writ's hook refuses before that time, unless it is stopped or frozen."},
		{Path: "the end of a command that runs on in the background", Reach: Observed, Note: "It is decided as it starts, and Copilot reports no exit code for it."},
		{Path: "a ninth stop in a row", Reach: Observed, Note: "Copilot ends the turn whatever the gate says. The outcome stays open."},
	},
	Transcripts: copilotTranscripts{},

	tools:   copilotTools,
	borrows: copilotBorrows,
	maySkip: copilotDisablesHooks,
	layout: layout{
		folder: ".copilot", variable: "COPILOT_HOME", hooks: "hooks/writ.json",
		switches: []string{"hooks", "config.json", "settings.json", "permissions-config.json", "mcp-config.json", "lsp-config.json", "installed-plugins", "extensions", "agents"},
		managed: map[string][]string{
			"linux":   {"/etc/github-copilot"},
			"darwin":  {"/etc/github-copilot"},
			"windows": {`C:\ProgramData\GitHub\Copilot`},
		},
		managedHooks: "policy.d/writ.json",
	},
}
