package agent

func (opencode) About() *About { return &aboutOpencode }

var aboutOpencode = About{
	Title: "OpenCode", Program: "opencode", Maker: "",
	Propose: proposeGeneric("bash"),
	tools:   opencodeTools,
	layout: layout{
		folder: ".config/opencode", variable: "XDG_CONFIG_HOME", below: "opencode", hooks: "plugins/writ.js",
		switches: []string{"plugin", "plugins", "opencode.json", "opencode.jsonc"},
		managed: map[string][]string{
			"linux":   {"/etc/opencode"},
			"darwin":  {"/Library/Application Support/opencode"},
			"windows": {`C:\ProgramData\opencode`},
		},
		managedHooks: "writ.js",
	},
}
