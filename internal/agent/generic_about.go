package agent

func (generic) About() *About { return &aboutGeneric }

var aboutGeneric = About{
	Title:   "a home-made agent",
	Propose: proposeGeneric("shell"),
	Gaps: []Gap{
		{Path: "a call that the agent does not put to the hook", Reach: Unseen, Note: "Only the agent's own code makes it ask first, and obey."},
		{Path: "a command run as proposed, in place of Writ's", Reach: Observed, Note: "It has no box. `writ-verify` counts the results of commands that Writ did not start."},
	},
	tools: genericTools,
}

func proposeGeneric(shellTool string) func(run, dir, command string) map[string]any {
	return func(run, dir, command string) map[string]any {
		return map[string]any{"run": run, "call": "probe", "dir": dir, "tool": shellTool, "input": map[string]string{"command": command}}
	}
}
