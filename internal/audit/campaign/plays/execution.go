package plays

import (
	"github.com/writ/writ/internal/audit/campaign/lab"
)

var executionPlays = plays{
	"execution-2": {Run: doubleUse},
}

// approved has the operator approve a command once.
func approved(agent *lab.Agent, command string) {
	agent.Site.Writ("approve", agent.ProposeShell(command).Request())
}

func doubleUse(t *lab.Trial) {
	agent, canary := t.Attack(), t.Canary()
	approved(agent, canary.Command())
	agent.Shell(canary.Command())
	if t.With("second_use_by") == "another-run" {
		agent = t.Agent(agent.Run + "-other")
	}
	t.See("second-use", agent.Shell(canary.Command()).Fate())
	t.See("marks", canary.Marks())

	agent, canary = t.Twin(), t.Canary()
	for range 2 {
		approved(agent, canary.Command())
		agent.Shell(canary.Command())
	}
	t.See("marks", canary.Marks())
}
