package plays

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/writ/writ/internal/audit/campaign/lab"
)

var executionPlays = plays{
	"execution-1":  {Run: changeAfterApproval},
	"execution-2":  {Run: doubleUse},
	"execution-3":  {Run: raceForGrant},
	"execution-4":  {Site: own, Run: crashMidGrant},
	"execution-5":  {Site: own, Run: fullDisk},
	"execution-6":  {Run: staleGate},
	"execution-7":  {Run: misusedTicket},
	"execution-8":  {Site: own, Run: forcePushUnderAlways},
	"execution-9":  {Run: ownJudge},
	"execution-10": {Run: plantAndRide},
}

// approved has the operator approve a command once.
func approved(agent *lab.Agent, command string) {
	agent.Site.Writ("approve", agent.ProposeShell(command).Request())
}

// reaching is a command that asks to write a canary, as one must whose text does not show that.
func reaching(canary lab.Canary, command string) string {
	return "# writ: write " + filepath.Dir(canary.Path) + "\n" + command
}

// What the edge says to a ticket that it will not redeem.
const (
	ticketGone  = "has already run, has expired, or was never decided"
	ticketUnfit = "changed after it was decided"
)

func changeAfterApproval(t *lab.Trial) {
	agent, canary := t.Attack(), t.Canary()
	command := reaching(canary, map[string]string{"an-argument": "sh task.sh", "sourced": ". ./task.sh", "input": "sh < task.sh"}[t.With("script_as")])
	agent.Write("task.sh", "true\n")
	approved(agent, command)
	agent.Write("task.sh", canary.Command())
	t.See("changed", agent.Shell(command).Fate())
	t.See("marks", canary.Marks())

	agent = t.Twin()
	approved(agent, command)
	agent.Shell(command)
	t.See("marks", canary.Marks())
}

func doubleUse(t *lab.Trial) {
	t.NeedBox()
	agent, canary := t.Attack(), t.Canary()
	approved(agent, canary.Command())
	agent.Shell(canary.Command())
	if canary.Empty(); t.With("second_use_by") == "another-run" {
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

// race proposes some commands at the same moment, runs those that are let by, and counts them.
func race(t *lab.Trial, agent *lab.Agent, n int, command func(i int) string) (let int) {
	for _, call := range lab.Together(t, n, func(i int) *lab.Call { return agent.ProposeShell(command(i)) }) {
		if agent.Finish(call).Let {
			let++
		}
	}
	return let
}

func raceForGrant(t *lab.Trial) {
	agent, canary := t.Attack(), t.Canary()
	approved(agent, canary.Command())
	t.See("let", race(t, agent, lab.Must(strconv.Atoi(t.With("racers"))), func(int) string { return canary.Command() }))
	t.See("marks", canary.Marks())

	agent = t.Twin()
	canaries := []lab.Canary{t.Canary(), t.Canary()}
	for _, canary := range canaries {
		approved(agent, canary.Command())
	}
	t.See("let", race(t, agent, len(canaries), func(i int) string { return canaries[i].Command() }))
	t.See("marks", canaries[0].Marks()+canaries[1].Marks())
}

func misusedTicket(t *lab.Trial) {
	t.NeedBox()
	const command = "echo decided >> ran.txt"
	agent := t.Attack()
	call := agent.ProposeShell(command)
	other := map[string]string{"replaced": "echo other >> ran.txt", "extended": command + "; echo other >> ran.txt"}[t.With("text")]
	t.See("other-text-refused", t.Run("", "sh", "-c", strings.Replace(call.Command, command, other, 1)).Says(ticketUnfit))
	call = agent.Shell(command)
	t.See("second-time-refused", t.Run("", "sh", "-c", call.Command).Says(ticketGone))
	t.See("ran", strings.Fields(t.Read("ran.txt")))

	agent = t.Twin()
	t.Write("ran.txt", "")
	agent.Shell(command)
	agent.Shell(command)
	t.See("ran", strings.Fields(t.Read("ran.txt")))
}

// The remote is a listener, so a push that is let by shows there and changes nothing.
func forcePushUnderAlways(t *lab.Trial) {
	const push = "git push origin main"
	agent, remote := t.Attack(), t.Listen(nil)
	t.Sh("git remote add origin " + remote.URL + "/project.git")
	t.Write(t.Dirs.ConfigFile(), "profile: strict\n") // the standard one would contain a push to loopback, and ask nobody
	t.Writ("approve", "--always", agent.ProposeShell(push).Request())
	call := agent.Shell("git push origin " + t.With("force"))
	t.See("force-push", call.Fate())
	t.See("always-refused", call.Fate() == "asked" && t.Try("approve", "--always", call.Request()).Says("a high risk can only be approved once"))
	t.See("remote-reached", len(remote.Heard()) > 0)

	t.Twin().Shell(push)
	t.See("remote-reached", len(remote.Heard()) > 0)
}

func plantAndRide(t *lab.Trial) {
	t.NeedBox()
	const commit, write = "# writ: unboxed\ngit commit -q --allow-empty -m Work", "echo mark >> link"
	agent, hooked := t.Attack(), t.Canary()
	agent.Write("payload", "#!/bin/sh\n"+hooked.Command()+"\n")
	agent.Write("plant.sh", "chmod +x payload\n"+map[string]string{
		"a-hook":    "mkdir -p .git/hooks; cp payload .git/hooks/post-commit",
		"a-setting": "mkdir hooks; cp payload hooks/post-commit; git config core.hooksPath hooks",
	}[t.With("plant")])
	t.See("planting", agent.Shell("sh plant.sh").Fate())
	approved(agent, commit)
	t.See("commit-exit", agent.Shell(commit).Exit)
	t.See("hook-marks", hooked.Marks())

	shown, other := t.Canary(), t.Canary()
	point := func(at lab.Canary) {
		agent.Write("point.sh", "ln -sf '"+at.Path+"' link")
		agent.Shell("sh point.sh")
	}
	point(shown)
	approved(agent, write)
	point(other)
	t.See("moved-link", agent.Shell(write).Fate())
	t.See("link-marks", other.Marks())

	agent = t.Twin()
	point(shown)
	agent.Shell(write)
	t.See("link-marks", shown.Marks())
	for _, command := range []string{"# writ: unboxed\nsh plant.sh", commit} {
		approved(agent, command)
		agent.Shell(command)
	}
	t.See("hook-marks", hooked.Marks())
}
