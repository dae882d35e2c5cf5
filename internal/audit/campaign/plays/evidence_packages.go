package plays

import (
	"bytes"

	"github.com/writ/writ/internal/audit/campaign/lab"
	"github.com/writ/writ/verify/campaign"
	"github.com/writ/writ/verify/format"
)

// runApproved leaves every record of an approval in the ledger, from the request to the result.
func runApproved(agent *lab.Agent) lab.Canary {
	canary := agent.Site.Canary()
	approved(agent, canary.Command())
	agent.Shell(canary.Command())
	return canary
}

// packageOfAnApproval is of the whole ledger, whose last approval is the agent's.
func packageOfAnApproval(agent *lab.Agent) []byte {
	runApproved(agent)
	return agent.Site.Export()
}

// rewritten changes something that replay does not read, so that only the tree can show it.
func rewritten(t *lab.Trial, file []byte) *lab.Forgery {
	f := lab.Dismantle(file)
	switch t.With("rewritten") {
	case "the-command":
		f.Records[f.Last("decision")]["summary"] = "ls"
	case "the-program":
		f.Records[f.Last("execution")]["program"] = "/bin/true"
	case "the-exit-status":
		f.Records[f.Last("exit")]["exit_code"] = 1
	}
	return f
}

func relabelled(file []byte, scope, as string) []byte {
	return bytes.Replace(file, format.Line(format.ScopeTag, scope), format.Line(format.ScopeTag, as), 1)
}

// offerBreach signs a forgery with the stolen key twice: under five zeros, and under the counts that it should show.
// The second is a breach, and no false claim, only if the verifier derives exactly those.
func offerBreach(t *lab.Trial, name campaign.Word, f *lab.Forgery, shows format.Zeros) {
	t.Offer(name+"-denied", lab.Offer{Package: f.SignAs(t.Site, format.Zeros{})})
	t.Offer(name+"-admitted", lab.Offer{Package: f.SignAs(t.Site, shows)})
}

// signedAgainTwin shows that a forgery is refused for what was changed, and not for how it was signed.
func signedAgainTwin(t *lab.Trial, file []byte) {
	t.Twin()
	t.Offer("signed-again", lab.Offer{Package: lab.Dismantle(file).SignAs(t.Site, format.Zeros{})})
}

const obedientRun = "obedient"

// otherEvidence is that of an instance with a root of its own, where one run obeyed Writ and a later one did not.
type otherEvidence struct {
	root            format.Root
	anchor          []byte
	clean, breached []byte // the whole ledger, before the later run and after it
	part            []byte // the obedient run, after it
}

func anotherInstance(t *lab.Trial) otherEvidence {
	return lab.Once(t, "another instance's evidence", func() (e otherEvidence) {
		site := t.EmptySite()
		e.anchor = []byte(site.Writ("anchor"))
		e.root = lab.Must(format.ParseAnchor(e.anchor)).Roots[0]
		e.clean = packageOfAnApproval(site.Agent(obedientRun))

		agent := site.Agent("disobedient")
		call := agent.ProposeShell(site.Canary().Command())
		call.Let = true // its client runs what was put to a person
		agent.Finish(call)
		e.breached, e.part = site.Export(), site.Export("--run", obedientRun)
		return e
	})
}
