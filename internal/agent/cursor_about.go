package agent

func (cursor) About() *About { return &aboutCursor }

var aboutCursor = About{
	Title: "Cursor", Program: "cursor-agent",
	Propose: func(run, dir, command string) map[string]any {
		return map[string]any{
			"hook_event_name": "preToolUse", "conversation_id": run, "cursor_version": "0", "workspace_roots": []string{dir},
			"tool_name": "Shell", "tool_input": map[string]string{"command": command, "cwd": dir}, "tool_use_id": "probe",
		}
	},
	Gaps: []Gap{
		{Path: "@file attachments and open files", Reach: Unseen, Note: "Their content goes to the model with no tool call."},
		{Path: "the editor's index and semantic search", Reach: Unseen, Note: "They read every file that .cursorignore and .gitignore leave in."},
		{Path: "inline completion (Tab)", Reach: Unseen, Note: "It reads and edits files under hooks of its own, which Writ does not install."},
		{Path: "web search and fetch", Reach: Unseen, Note: "Cursor may run them on its servers. One that does reach the hook is put to a person."},
		{Path: "cloud agents", Reach: Unseen, Note: "They run on another machine, where your hooks are not."},
		{Path: "input typed into a running command", Reach: Observed, Note: "Writ decides the command that starts it, and not what is typed later."},
		{Path: "what the shell keeps between commands", Reach: Observed, Note: "Writ judges each command alone, without the variables and functions that earlier ones left."},
		{Path: "which server an MCP call goes to", Reach: Unseen, Note: "Cursor names only the tool, so an approval fits any server's tool of that name. Put the server behind `writ mcp`."},
		{Path: "the end of a --print run", Reach: Unseen, Note: "It is reported to fire no stop hook. Run `writ gate` afterwards."},
	},
	tools:   cursorTools,
	borrows: sentByCursor,
	maySkip: cursorMayIgnore,
	layout: layout{
		folder: ".cursor", hooks: "hooks.json",
		switches: []string{"hooks.json", "cli-config.json", "plugins"},
		managed: map[string][]string{
			"linux":   {"/etc/cursor"},
			"darwin":  {"/Library/Application Support/Cursor"},
			"windows": {`C:\ProgramData\Cursor`},
		},
		managedHooks: "hooks.json",
	},
}
