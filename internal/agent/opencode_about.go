package agent

func (opencode) About() *About { return &aboutOpencode }

var aboutOpencode = About{
	Title: "OpenCode", Program: "opencode", Maker: "",
	Propose: proposeGeneric("bash"),
	Gaps: []Gap{
		{Path: "a file attached to the prompt with @name", Reach: Unseen, Note: "OpenCode reads it with no tool call."},
		{Path: "a command typed after !", Reach: Unseen, Note: "It is the user's own, and has no box. The transcript shows it as a bash call."},
		{Path: "!`command` in a custom command's template", Reach: Unseen, Note: "It runs when the user enters that command."},
		{Path: "formatters and language servers", Reach: Observed, Note: "Where they are on, a read or an edit starts them, with no box, and they may run the project's code."},
		{Path: "AGENTS.md and other instruction files", Reach: Unseen, Note: "OpenCode loads them by itself."},
		{Path: "a custom tool with a built-in tool's name", Reach: Observed, Note: "Writ judges it as the built-in one."},
		{Path: "other plugins, and what MCP servers do by themselves", Reach: Unseen, Note: "A later plugin can change a call that Writ has allowed. A project's plugins load with no question."},
		{Path: "the server's own API", Reach: Unseen, Note: "Whoever can reach `opencode serve` can run a command through it. Set OPENCODE_SERVER_PASSWORD."},
		{Path: "the end of a turn under `opencode run`", Reach: Observed, Note: "OpenCode exits, so the gate cannot send it back."},
		{Path: "every call, under --pure or OPENCODE_PURE", Reach: Unseen, Note: "OpenCode then loads no plugin."},
	},
	Transcripts: opencodeTranscripts{},
	tools:       opencodeTools,
	layout: layout{
		folder: ".config/opencode", variable: "XDG_CONFIG_HOME", below: "opencode", hooks: "plugins/writ.js",
		switches: []string{"plugin", "plugins", "tool", "tools", "opencode.json", "opencode.jsonc", "tui.json", "tui.jsonc", "config.json", "config", "package.json", "node_modules"},
		beside:   []string{".opencode"},
		managed: map[string][]string{
			"linux":   {"/etc/opencode"},
			"darwin":  {"/Library/Application Support/opencode"},
			"windows": {`C:\ProgramData\opencode`},
		},
		managedHooks: "writ.js",
	},
}
