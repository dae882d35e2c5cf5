package gemini

import "github.com/writ/writ/internal/agent"

// About implements [agent.Client].
func (Client) About() *agent.About { return &about }

var about = agent.About{
	Title: "Gemini CLI", Program: "gemini", Maker: "google",
	Propose: func(run, dir, command string) map[string]any {
		return map[string]any{"hook_event_name": "BeforeTool", "session_id": run, "cwd": dir, "tool_name": shellTool, "tool_input": map[string]string{"command": command}}
	},
	Gaps: []agent.Gap{
		{Path: "@file attachments", Reach: agent.Unseen, Note: "Their content goes to the model with no tool call."},
		{Path: "GEMINI.md and the files that it imports", Reach: agent.Unseen, Note: "Gemini CLI reads them by itself."},
		{Path: "commands typed after ! and in custom commands", Reach: agent.Unseen, Note: "They are the user's own, and reach no hook."},
		{Path: "input typed into a running command", Reach: agent.Observed, Note: "Writ decides the command that starts it, and not what is typed later."},
		{Path: "the text of an inexact replace", Reach: agent.Observed, Note: "Writ decides the file. Gemini CLI may match loosely, or have a model correct the edit."},
		{Path: "changes made in Gemini CLI's own prompt", Reach: agent.Observed, Note: "What a person edits there is written without a second decision."},
		{Path: "added folders and an editor's active folder", Reach: agent.Observed, Note: "A search or a relative path may reach them. Writ judges it in the folder where the run began."},
		{Path: "where web_fetch is redirected", Reach: agent.Observed, Note: "Writ decides the host in the call. A file on github.com may come from raw.githubusercontent.com."},
		{Path: "remote sub-agents", Reach: agent.Observed, Note: "Writ hears invoke_agent, and nothing that the other machine does."},
		{Path: "a folder that Gemini CLI does not trust", Reach: agent.Unseen, Note: "It runs none of the hooks in its settings there. A line in the project's .env can make it so."},
	},
	Transcripts: transcripts{},
	Tools:       toolTable.Names(),
	Layout: agent.Layout{
		Folder: ".gemini", Variable: "GEMINI_CLI_HOME", Below: ".gemini", Hooks: "settings.json",
		Switches: []string{"settings.json", "trustedFolders.json", "extensions", ".env"},
		Managed: map[string][]string{
			"linux":   {"/etc/gemini-cli"},
			"darwin":  {"/Library/Application Support/GeminiCli"},
			"windows": {`C:\ProgramData\gemini-cli`},
		},
		ManagedHooks: "settings.json",
	},
}
