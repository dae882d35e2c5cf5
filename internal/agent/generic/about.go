package generic

import "github.com/writ/writ/internal/agent"

// About implements [agent.Client].
func (Client) About() *agent.About { return &about }

var about = agent.About{
	Title:   "a home-made agent",
	Propose: Propose("shell"),
	Gaps: []agent.Gap{
		{Path: "a call that the agent does not put to the hook", Reach: agent.Unseen, Note: "Only the agent's own code makes it ask first, and obey."},
		{Path: "a command run as proposed, in place of Writ's", Reach: agent.Observed, Note: "It has no box. `writ-verify` counts the results of commands that Writ did not start."},
	},
	Tools: toolTable.Names(),
}

// Propose returns the [agent.About.Propose] of an agent whose shell tool has this name.
func Propose(shellTool string) func(run, dir, command string) map[string]any {
	return func(run, dir, command string) map[string]any {
		return map[string]any{"run": run, "call": "probe", "dir": dir, "tool": shellTool, "input": map[string]string{"command": command}}
	}
}
