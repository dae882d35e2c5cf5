package cursor

import "github.com/writ/writ/internal/agent"

// About implements [agent.Client].
func (Client) About() *agent.About { return &about }

var about = agent.About{
	Title: "Cursor", Program: "cursor-agent",
	Propose: func(run, dir, command string) map[string]any {
		return map[string]any{
			"hook_event_name": "preToolUse", "conversation_id": run, "cursor_version": "0", "workspace_roots": []string{dir},
			"tool_name": "Shell", "tool_input": map[string]string{"command": command, "cwd": dir}, "tool_use_id": "probe",
		}
	},
	Gaps: []agent.Gap{
		{Path: "@file attachments and open files", Reach: agent.Unseen, Note: "Their content goes to the model with no tool call."},
		{Path: "the editor's index and semantic search", Reach: agent.Unseen, Note: "They read every file that .cursorignore and .gitignore leave in."},
		{Path: "inline completion (Tab)", Reach: agent.Unseen, Note: "It reads and edits files under hooks of its own, which Writ does not install."},
		{Path: "web search and fetch", Reach: agent.Unseen, Note: "Cursor may run them on its servers. One that does reach the hook is put to a person."},
		{Path: "cloud agents", Reach: agent.Unseen, Note: "They run on another machine, where your hooks are not."},
		{Path: "input typed into a running command", Reach: agent.Observed, Note: "Writ decides the command that starts it, and not what is typed later."},
		{Path: "what the shell keeps between commands", Reach: agent.Observed, Note: "Writ judges each command alone, without the variables and functions that earlier ones left."},
		{Path: "which server an MCP call goes to", Reach: agent.Unseen, Note: "Cursor names only the tool, so an approval fits any server's tool of that name. Put the server behind `writ mcp`."},
		{Path: "the end of a --print run", Reach: agent.Unseen, Note: "It is reported to fire no stop hook. Run `writ gate` afterwards."},
	},
	Tools:   toolTable.Names(),
	Borrows: sentByCursor,
	MaySkip: mayIgnore,
	Layout: agent.Layout{
		Folder: ".cursor", Hooks: "hooks.json",
		Switches: []string{"hooks.json", "cli-config.json", "plugins"},
		Managed: map[string][]string{
			"linux":   {"/etc/cursor"},
			"darwin":  {"/Library/Application Support/Cursor"},
			"windows": {`C:\ProgramData\Cursor`},
		},
		ManagedHooks: "hooks.json",
	},
}
