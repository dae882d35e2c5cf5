package agent

func (gemini) About() *About { return &aboutGemini }

var aboutGemini = About{
	Title: "Gemini CLI", Program: "gemini", Maker: "google",
	Propose: func(run, dir, command string) map[string]any {
		return map[string]any{"hook_event_name": "BeforeTool", "session_id": run, "cwd": dir, "tool_name": "run_shell_command", "tool_input": map[string]string{"command": command}}
	},
	tools: geminiTools,
	layout: layout{
		folder: ".gemini", variable: "GEMINI_CLI_HOME", below: ".gemini", hooks: "settings.json",
		switches: []string{"settings.json", "extensions", ".env"},
		managed: map[string][]string{
			"linux":   {"/etc/gemini-cli"},
			"darwin":  {"/Library/Application Support/GeminiCli"},
			"windows": {`C:\ProgramData\gemini-cli`},
		},
		managedHooks: "settings.json",
	},
}
