package claude

import (
	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/protocol"
)

// About implements [agent.Client].
func (Client) About() *agent.About { return &about }

var about = agent.About{
	Title: "Claude Code", Program: "claude", Maker: "anthropic",
	Propose: protocol.Propose,
	Gaps: []agent.Gap{
		{Path: "@file attachments", Reach: agent.Unseen, Note: "A file that you name in a prompt goes to the model with no tool call."},
		{Path: "commands that you type with !", Reach: agent.Unseen, Note: "They run with your powers, and the model reads their output."},
		{Path: "CLAUDE.md, memory and open files", Reach: agent.Unseen, Note: "Claude Code reads them by itself, with the files that they import."},
		{Path: "commands inside a skill", Reach: agent.Observed, Note: "The model's use of a skill is reviewed. Commands that expand its text reach no hook."},
		{Path: "what an MCP server does", Reach: agent.Observed, Note: "Writ decides each call. The server runs outside the box, with your powers."},
		{Path: "plugins and other hooks", Reach: agent.Unseen, Note: "They run by themselves, outside the box."},
		{Path: "ending the conversation", Reach: agent.Unseen, Tool: "EndConversation", Note: "It changes nothing else."},
		{Path: "a run with --bare", Reach: agent.Unseen, Note: "It loads no hooks but an administrator's. `writ init --managed` closes this."},
		{Path: "a run with a setting of the wrong type", Reach: agent.Unseen, Note: "Claude Code then skips that whole file, hooks included."},
	},
	Transcripts: transcripts{},
	Tools:       toolTable.Names(),
	Layout: agent.Layout{
		Folder: ".claude", Variable: "CLAUDE_CONFIG_DIR", Hooks: "settings.json",
		Switches: []string{"settings.json", "settings.local.json", "remote-settings.json", ".claude.json", "plugins"},
		Beside:   []string{".claude.json"},
		Managed: map[string][]string{
			"linux":   {"/etc/claude-code"},
			"darwin":  {"/Library/Application Support/ClaudeCode", "/Library/Managed Preferences"},
			"windows": {`C:\Program Files\ClaudeCode`},
		},
		ManagedHooks: "managed-settings.json",
	},
}
