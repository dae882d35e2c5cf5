package agent

func (claude) About() *About { return &aboutClaude }

var aboutClaude = About{
	Title: "Claude Code", Program: "claude", Maker: "anthropic",
	Propose: proposeInEnvelope,
	Gaps: []Gap{
		{Path: "@file attachments", Reach: Unseen, Note: "A file that you name in a prompt goes to the model with no tool call."},
		{Path: "commands that you type with !", Reach: Unseen, Note: "They run with your powers, and the model reads their output."},
		{Path: "CLAUDE.md, memory and open files", Reach: Unseen, Note: "Claude Code reads them by itself, with the files that they import."},
		{Path: "commands inside a skill", Reach: Observed, Note: "The model's use of a skill is reviewed. Commands that expand its text reach no hook."},
		{Path: "what an MCP server does", Reach: Observed, Note: "Writ decides each call. The server runs outside the box, with your powers."},
		{Path: "plugins and other hooks", Reach: Unseen, Note: "They run by themselves, outside the box."},
		{Path: "ending the conversation", Reach: Unseen, Tool: "EndConversation", Note: "It changes nothing else."},
		{Path: "a run with --bare", Reach: Unseen, Note: "It loads no hooks but an administrator's. `writ init --managed` closes this."},
		{Path: "a run with a setting of the wrong type", Reach: Unseen, Note: "Claude Code then skips that whole file, hooks included."},
	},
	Transcripts: claudeTranscripts{},
	tools:       claudeTools,
	layout: layout{
		folder: ".claude", variable: "CLAUDE_CONFIG_DIR", hooks: "settings.json",
		switches: []string{"settings.json", "settings.local.json", "remote-settings.json", ".claude.json", "plugins"},
		beside:   []string{".claude.json"},
		managed: map[string][]string{
			"linux":   {"/etc/claude-code"},
			"darwin":  {"/Library/Application Support/ClaudeCode", "/Library/Managed Preferences"},
			"windows": {`C:\Program Files\ClaudeCode`},
		},
		managedHooks: "managed-settings.json",
	},
}
