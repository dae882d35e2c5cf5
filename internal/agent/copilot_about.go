package agent

func (copilot) About() *About { return &aboutCopilot }

var aboutCopilot = About{
	Title: "Copilot CLI", Program: "copilot", Maker: "",
	Propose: func(run, dir, command string) map[string]any {
		return map[string]any{"sessionId": run, "cwd": dir, "timestamp": 0, "toolName": "bash", "toolArgs": map[string]string{"command": command}}
	},
	layout: layout{
		folder: ".copilot", variable: "COPILOT_HOME", hooks: "hooks/writ.json",
		switches: []string{"hooks", "config.json", "settings.json"},
		managed: map[string][]string{
			"linux":   {"/etc/github-copilot"},
			"darwin":  {"/etc/github-copilot"},
			"windows": {`C:\ProgramData\GitHub\Copilot`},
		},
		managedHooks: "policy.d/writ.json",
	},
}
