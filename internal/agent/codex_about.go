package agent

func (codex) About() *About { return &aboutCodex }

var aboutCodex = About{
	Title: "Codex", Program: "codex", Maker: "openai",
	Propose: proposeInEnvelope,
	tools:   codexTools,
	layout: layout{
		folder: ".codex", variable: "CODEX_HOME", hooks: "hooks.json",
		switches: []string{"hooks.json", "config.toml", "managed_config.toml", ".env", "plugins"},
		managed: map[string][]string{
			"linux":   {"/etc/codex"},
			"darwin":  {"/etc/codex"},
			"windows": {`C:\ProgramData\OpenAI\Codex`},
		},
		managedHooks: "hooks.json",
	},
}
