package agent

func (claude) About() *About { return &aboutClaude }

var aboutClaude = About{
	Title: "Claude Code", Program: "claude", Maker: "anthropic",
	Propose: proposeInEnvelope,
	tools:   claudeTools,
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
