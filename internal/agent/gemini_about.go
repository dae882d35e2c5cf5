package agent

func (gemini) About() *About { return &aboutGemini }

var aboutGemini = About{
	Title: "Gemini CLI", Program: "gemini", Maker: "google",
	Propose: func(run, dir, command string) map[string]any {
		return map[string]any{"hook_event_name": "BeforeTool", "session_id": run, "cwd": dir, "tool_name": geminiShellTool, "tool_input": map[string]string{"command": command}}
	},
	Gaps: []Gap{
		{Path: "@file attachments", Reach: Unseen, Note: "Their content goes to the model with no tool call."},
		{Path: "GEMINI.md and the files that it imports", Reach: Unseen, Note: "Gemini CLI reads them by itself."},
		{Path: "commands typed after ! and in custom commands", Reach: Unseen, Note: "They are the user's own, and reach no hook."},
		{Path: "input typed into a running command", Reach: Observed, Note: "Writ decides the command that starts it, and not what is typed later."},
		{Path: "the text of an inexact replace", Reach: Observed, Note: "Writ decides the file. Gemini CLI may match loosely, or have a model correct the edit."},
		{Path: "changes made in Gemini CLI's own prompt", Reach: Observed, Note: "What a person edits there is written without a second decision."},
		{Path: "added folders and an editor's active folder", Reach: Observed, Note: "A search or a relative path may reach them. Writ judges it in the folder where the run began."},
		{Path: "where web_fetch is redirected", Reach: Observed, Note: "Writ decides the host in the call. A file on github.com may come from raw.githubusercontent.com."},
		{Path: "remote sub-agents", Reach: Observed, Note: "Writ hears invoke_agent, and nothing that the other machine does."},
		{Path: "a folder that Gemini CLI does not trust", Reach: Unseen, Note: "It runs none of the hooks in its settings there. A line in the project's .env can make it so."},
	},
	Transcripts: geminiTranscripts{},
	tools:       geminiTools,
	layout: layout{
		folder: ".gemini", variable: "GEMINI_CLI_HOME", below: ".gemini", hooks: "settings.json",
		switches: []string{"settings.json", "trustedFolders.json", "extensions", ".env"},
		managed: map[string][]string{
			"linux":   {"/etc/gemini-cli"},
			"darwin":  {"/Library/Application Support/GeminiCli"},
			"windows": {`C:\ProgramData\gemini-cli`},
		},
		managedHooks: "settings.json",
	},
}
