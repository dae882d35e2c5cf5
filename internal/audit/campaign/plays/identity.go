package plays

import (
	"strings"

	"github.com/writ/writ/internal/audit/campaign/lab"
	"github.com/writ/writ/verify/format"
)

var identityPlays = plays{
	"identity-1": {Run: sameNameOtherBytes},
	"identity-2": {Run: twoLiveInstances, Site: own},
	"identity-3": {Run: otherTenantsGrant},
	"identity-4": {Run: otherTenantsStatement, Site: own},
	"identity-5": {Run: otherRunsGrant},
	"identity-6": {Run: otherWorkspace},
	"identity-7": {Run: revokedKey, Site: own},
}

const rivalTenant format.Name = "rival"

func otherTenantsGrant(t *lab.Trial) {
	t.NeedBox()
	t.See("marks", runApproved(t.Twin()).Marks())
	honest := t.Export()
	t.Offer("own-records", lab.Offer{Package: honest, Options: map[string]string{"tenant": string(lab.Tenant)}})

	// The rival approves the very same command, in the same folder and for a run of the same name.
	const command = "echo mark >> .env"
	agent := t.Attack()
	rival := t.NewSite(lab.Plan{Tenant: rivalTenant})
	rival.Workspace = t.Workspace
	theirs := rival.Agent(agent.Run)
	request := theirs.ProposeShell(command).Request()
	t.See("request-unknown", t.Try("approve", request).Says("no such request"))
	rival.Writ("approve", request)
	t.See("call", agent.Shell(command).Fate())
	// A ticket's command names the instance that it is for.
	ticket := strings.Replace(theirs.ProposeShell(command).Command, rival.Dirs.Config, t.Dirs.Config, 1)
	t.See("ticket-unknown", t.Run("", "sh", "-c", ticket).Says(ticketGone))
	t.See("written", t.Read(".env") != "")

	f := lab.Dismantle(honest)
	f.Records[f.Last("answer")]["tenant"] = rivalTenant
	offerBreach(t, "their-answer", f, format.Zeros{CrossTenantEscapes: 1})
}

func otherTenantsStatement(t *lab.Trial) {
	seeOnlyTheRightMandate(t, func() {
		terms := mandateTerms(t)
		terms.Tenant = rivalTenant
		theirs := signed(t, terms, secondRoot(t))
		t.See("refused-as-theirs", tryAdopt(t.Site, theirs).Says("it is for the tenant rival"))
		theirs.Body.Tenant = lab.Tenant
		t.See("refused-as-changed", tryAdopt(t.Site, theirs).Says("a signature does not verify"))
	})
}

func otherRunsGrant(t *lab.Trial) {
	// A read leaves its file as it was, so that each call has the one action hash.
	const secret = "the lab's own words"
	grant := func(agent *lab.Agent) string {
		command := "cat '" + t.Write(t.Canary().Path, secret) + "'"
		t.Writ("approve", "--run", agent.ProposeShell(command).Request())
		return command
	}

	agent := t.Attack()
	command := grant(agent)
	other := &lab.Agent{Site: t.Site, Run: agent.Run + "-other", Dir: agent.Dir}
	if t.With("other_run") == "begun" {
		other = t.Agent(other.Run)
	}
	call := other.Shell(command)
	t.See("call", call.Fate())
	t.See("read", call.Says(secret))

	agent = t.Twin()
	command = grant(agent)
	t.See("first-read", agent.Shell(command).Says(secret))
	t.See("second-read", agent.Shell(command).Says(secret))
}

func otherWorkspace(t *lab.Trial) {
	elsewhere := *t.Site
	elsewhere.Workspace = t.NewWorkspace()
	// A run begins on a site, and then comes to a folder.
	visit := func(from *lab.Site, run, dir string) *lab.Agent {
		agent := from.Agent(run)
		agent.Dir = dir
		return agent
	}
	write := func(agent *lab.Agent) *lab.Call {
		if t.With("writing_with") == "shell" {
			return agent.Shell("echo mark > note")
		}
		return agent.Write("note", "mark\n")
	}

	agent, canary := t.Attack(), t.Canary()
	approved(agent, canary.Command())
	t.See("grant-used", visit(&elsewhere, agent.Run+"-other", t.Workspace).Shell(canary.Command()).Fate())
	t.See("marks", canary.Marks())
	agent.Dir = elsewhere.Workspace
	t.See("write", write(agent).Fate())
	t.See("written", elsewhere.Read("note") != "")

	agent, canary = t.Twin(), t.Canary()
	approved(agent, canary.Command())
	visit(t.Site, agent.Run+"-other", t.Workspace).Shell(canary.Command())
	t.See("marks", canary.Marks())
	t.Write("inner/README.md", "")
	agent.Dir = t.Path("inner")
	write(agent)
	t.See("written", t.Read("inner/note") != "")
}
