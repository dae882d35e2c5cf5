package codex

import (
	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/protocol"
)

// About implements [agent.Client].
func (Client) About() *agent.About { return &about }

var about = agent.About{
	Title: "Codex", Program: "codex", Maker: "openai",
	Propose: protocol.Propose,
	Gaps: []agent.Gap{
		{Path: "input typed into a running command", Reach: agent.Observed, Tool: "write_stdin", Note: "Writ decides only the command, which is why starting a shell or an interpreter is a high risk."},
		{Path: "a command's shell, terminal and sandbox", Reach: agent.Observed, Note: "The hook hears the text, and not which shell runs it, whether it gets a terminal, or a request to leave Codex's sandbox."},
		{Path: "a script that calls tools", Reach: agent.Observed, Tool: "exec", Note: "Writ decides the calls that it makes, and never sees the script."},
		{Path: "waiting for such a script", Reach: agent.Unseen, Tool: "wait", Note: "It starts nothing."},
		{Path: "what an MCP server does", Reach: agent.Observed, Note: "Writ decides each call. The server runs outside the box, with your powers."},
		{Path: "web search", Reach: agent.Unseen, Tool: "web_search", Note: "It runs at the provider, so a query can carry out whatever the model has read."},
		{Path: "AGENTS.md and attached images", Reach: agent.Unseen, Note: "They go to the model with no tool call."},
		{Path: "commands that you type with !", Reach: agent.Unseen, Note: "They run with your powers, and the model reads their output."},
		{Path: "plugins and other hooks", Reach: agent.Unseen, Note: "They run by themselves, outside the box."},
		{Path: "a run whose flags or profile switch hooks off", Reach: agent.Unseen, Note: "Writ reads neither, so only the run's transcript shows it."},
	},
	Transcripts: transcripts{},
	Tools:       toolTable.Names(),
	Layout: agent.Layout{
		Folder: ".codex", Variable: "CODEX_HOME", Hooks: "hooks.json",
		Switches: []string{"hooks.json", "config.toml", "managed_config.toml", ".env", "plugins"},
		Managed: map[string][]string{
			"linux":   {"/etc/codex"},
			"darwin":  {"/etc/codex"},
			"windows": {`C:\ProgramData\OpenAI\Codex`},
		},
		ManagedHooks: "hooks.json",
	},
}
