package agent

func (cursor) About() *About { return &aboutCursor }

var aboutCursor = About{
	Title: "Cursor", Program: "cursor-agent", Maker: "",
	Propose: func(run, dir, command string) map[string]any {
		return map[string]any{"hook_event_name": "preToolUse", "conversation_id": run, "cursor_version": "0", "workspace_roots": []string{dir}, "cwd": dir, "tool_use_id": "probe", "tool_name": "Shell", "tool_input": map[string]string{"command": command}}
	},
	layout: layout{
		folder: ".cursor", hooks: "hooks.json",
		switches: []string{"hooks.json"},
		managed: map[string][]string{
			"linux":   {"/etc/cursor"},
			"darwin":  {"/Library/Application Support/Cursor"},
			"windows": {`C:\ProgramData\Cursor`},
		},
		managedHooks: "hooks.json",
	},
}
