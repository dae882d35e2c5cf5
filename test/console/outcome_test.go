package console

import (
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/internal/host/model/modeltest"
	"github.com/writ/writ/internal/writtest"
)

// planted would open a dialog, or breach the CSP, if a page took it as markup.
const planted = "<img src=x onerror=alert(1)>"

const greetPlan = `id: greet
goal: The app greets the user by name. ` + planted + `
route: [Add the argument., Then add its test.]
scope: [src, .github]
deferred: [{what: Translations, paths: [src/locales]}]
criteria: [An empty name gives a clear error. ` + planted + `]
checks: [{name: tests, run: "cat src/app.py; grep -q hello src/app.py"}]
`

func writeIn(u *writtest.User, name, text string) {
	guardtest.WriteFile(u.T, filepath.Join(u.Project, name), text)
}

func openPlan(u *writtest.User, plan string) {
	writeIn(u, "../.gitconfig", "[user]\nname = Operator\nemail = operator@example.com\n")
	writeIn(u, "../plan.yaml", plan)
	u.Writ("outcome", "open", "../plan.yaml")
}

// proposeAsAgent uses the agent's channel, as a command in a box does.
func proposeAsAgent(u *writtest.User, plan string) {
	agent := *u
	agent.Env = append([]string{home.ChannelVariable + "=" + home.Dirs{State: u.State()}.AgentSocket()}, u.Env...)
	writeIn(u, "../plan.yaml", plan)
	agent.Writ("outcome", "open", "../plan.yaml")
}

// submitOutcome clicks a button or a link, and waits for the page that it leads to.
func (r *rig) submitOutcome(selector string) {
	r.T.Helper()
	r.until("document.readyState === 'complete' && (window.isOld = true)")
	r.click(selector)
	r.until("document.readyState === 'complete' && !window.isOld")
}

// runGate lets the checks run on a system that has no box too.
func (r *rig) runGate() {
	r.T.Helper()
	r.until("(document.querySelector('[name=uncontained]')?.click(), document.querySelector('#run') !== null)")
	r.submitOutcome("#run")
}

func TestAFailedGateBlocksCompleteAndTheFixedWorkCompletes(t *testing.T) {
	r := newRig(t)
	r.open("outcome")
	r.see("No outcome yet", "writ outcome new")
	r.shot("outcome-empty")
	openPlan(r.User, "{id: later, goal: Say goodbye., scope: [src], criteria: [It does.]}")
	openPlan(r.User, greetPlan)
	r.see("Nothing clears until you approve version 1", planted, "2 outcomes")
	r.submitOutcome("#plan .button")
	r.see("grep -q hello", "with 0 changed files since")
	r.submitOutcome("#approve")
	r.see("Approved version 1 of greet.")

	writeIn(r.User, "src/app.py", "print('"+planted+"')\n")
	writeIn(r.User, ".github/workflows/"+planted+".yml", "on: push\n")
	r.runGate()
	r.see("not clear", "exited with 1", "print('"+planted, "workflows/"+planted)
	r.fill("#gate-governance [name=note]", "I read it.")
	r.click("#outcomes summary")
	r.audit()
	r.shot("outcome-failed")
	r.submitOutcome("#gate-governance button")
	r.see(".yml: I read it.")
	r.until("document.querySelector('#gate-governance .pass') !== null")
	r.submitOutcome("#complete")
	r.see("Not completed: the last gate was not clear: behavior")

	writeIn(r.User, "src/app.py", "print('hello "+planted+"')\n")
	r.runGate()
	r.see("needs you", "no answer")
	r.submitOutcome("#packets a")
	r.see("+| print('hello " + planted)
	r.click("[value=pass]")
	r.fill("textarea", "So it reads. "+planted)
	r.fill("[name^=lines]", "999")
	r.submitOutcome("#send")
	r.see("cites line 999")
	r.audit()
	r.shot("outcome-packet")
	r.fill("[name^=lines]", "1")
	r.submitOutcome("#send") // with the verdict and the reason that it kept
	r.see("Admits the tree", "So it reads. "+planted)
	r.until("document.querySelector('#criteria .pass') !== null")
	r.shot("outcome-clear")
	r.submitOutcome("#complete")
	r.see("Completed greet.", "git reset refs/writ/canonical/", "earlier, in behavior")
	r.shot("outcome-completed")
	if completions := r.List("log", "--type", "completion"); len(completions) != 1 || completions[0]["device"] == nil {
		t.Fatalf("the completions are %v", completions)
	}

	r.click("#outcomes summary")
	r.submitOutcome("#outcomes a[href*=later]")
	r.click("#abandon summary")
	r.fill("#abandon [name=note]", "Not now.")
	r.submitOutcome("#abandon button")
	r.see("Abandoned later.")
	if note := r.List("log", "--type", "abandon")[0]["note"]; note != "Not now." {
		t.Fatalf("the note is %v", note)
	}
}

func TestAPlanThatChangedAfterItWasShownIsNotApproved(t *testing.T) {
	r := newRig(t)
	openPlan(r.User, greetPlan)
	r.Writ("outcome", "approve")
	proposeAsAgent(r.User, strings.Replace(greetPlan, ".github]", ".github, docs]", 1))
	r.open("outcome")
	r.see("An agent proposes another plan", "+    - docs")
	r.shot("outcome-draft")
	r.submitOutcome("#plan .button")
	r.see("+    - docs", "version 2, proposed by the agent")
	r.audit()
	r.shot("outcome-approve")

	proposeAsAgent(r.User, strings.Replace(greetPlan, "[src, .github]", `["**"]`, 1))
	r.submitOutcome("#approve")
	r.see("are not those that were shown", "+    - '**'")
	if bases := r.List("log", "--type", "basis"); len(bases) != 1 {
		t.Fatalf("the approvals are %v", bases)
	}
	r.submitOutcome("#plan .button")
	r.submitOutcome("#approve")
	r.see("Approved version 2 of greet.")
}

var hiddenField = regexp.MustCompile(`type="hidden" name="(\w+)" value="([^"]*)"`)

// outcomeForm is what the Outcome page's forms would send.
func outcomeForm(c *client) url.Values {
	form := url.Values{}
	for _, field := range hiddenField.FindAllStringSubmatch(c.get("outcome").Text, -1) {
		form.Set(field[1], field[2])
	}
	return form
}

func TestADecisionIsAboutTheTreeAndTheBasisThatWereShown(t *testing.T) {
	u := writtest.NewUser(t)
	c := newClient(u)
	openPlan(u, "{id: greet, goal: Greet., scope: [src], checks: [{name: tests, run: 'true'}]}")
	u.Writ("outcome", "approve")
	expect := func(path string, form url.Values, status int, text string) {
		t.Helper()
		if got := c.post(path, form); got.StatusCode != status || !strings.Contains(got.Text, text) {
			t.Fatalf("%s: want %d with %q, got %s: %s", path, status, text, got.Status, got.Text)
		}
	}
	beforeAnyGate := outcomeForm(c)
	u.Writ("gate", "--uncontained")
	shown := outcomeForm(c)
	writeIn(u, "src/app.py", "print('unseen')\n")
	u.Writ("gate", "--uncontained")
	expect("outcome/complete", beforeAnyGate, http.StatusConflict, "another tree")
	expect("outcome/complete", shown, http.StatusConflict, "another tree")
	expect("outcome/complete", url.Values{"w": shown["w"], "id": shown["id"]}, http.StatusNotFound, "must carry")
	expect("outcome/approve", shown, http.StatusNotFound, "whole hash")

	shown = outcomeForm(c)
	u.Writ("outcome", "approve")
	u.Writ("gate", "--uncontained")
	expect("outcome/complete", shown, http.StatusConflict, "changed since it was shown")
	expect("outcome/abandon", shown, http.StatusConflict, "changed since it was shown")
	expect("outcome/complete", outcomeForm(c), http.StatusOK, "Completed greet.")
}

func TestWithoutTheOperatorsVariablesNoBasisIsFixedAndNoKeyIsLost(t *testing.T) {
	var asked atomic.Int32
	release := make(chan struct{})
	seat := modeltest.Serve(t, "openai", func(got modeltest.Received) modeltest.Scripted {
		if got.Key != "made-up" {
			t.Errorf("the seat got the key %q", got.Key)
		}
		if asked.Add(1) == 2 {
			select {
			case <-release:
			case <-t.Context().Done():
			}
		}
		digest := regexp.MustCompile(`"packet": "(\w+)"`).FindStringSubmatch(got.User)[1]
		return modeltest.Scripted{Text: fmt.Sprintf(`{"packet":%q,"answers":[{"question":"criterion/1","reason":"Answer %d. %s","lines":[],"verdict":"pass"}]}`, digest, asked.Load(), planted)}
	})
	u := writtest.NewUser(t)
	writeIn(u, "../.config/writ/config.yaml", fmt.Sprintf("seats: [{name: judge, provider: openai, model: m, base_url: %q, key_env: SEAT_KEY}]", seat))
	r := signIn(u)
	openPlan(u, greetPlan)
	u.Writ("outcome", "approve")
	r.open("outcome/approve")
	r.see("Approve version 2")
	u.Writ("stop")
	r.see("Waiting for the daemon")
	writeIn(u, "src/app.py", "hello, 1\n")
	withKey := *u
	withKey.Env = append([]string{"SEAT_KEY=made-up"}, u.Env...)
	withKey.Writ("gate", "--uncontained")
	r.gone("Waiting for the daemon")

	r.submitOutcome("#approve")
	r.see("run writ console again")
	r.open("outcome/approve")
	r.see("run writ console again")
	if bases := r.List("log", "--type", "basis"); len(bases) != 1 {
		t.Fatalf("the approvals are %v", bases)
	}

	writeIn(u, "src/app.py", "hello, 2\n")
	r.open("outcome")
	r.runGate()
	r.see("The gate is running", "running tests", "asking judge", "no keys to give the seats")
	r.shot("outcome-running")
	r.open("queue")
	close(release)
	r.open("outcome")
	r.see("Answer 2. "+planted, "Admits the tree")

	// Nor do variables that lack the key take it away, and those of another folder approve nothing here.
	elsewhere := *u
	elsewhere.Project = t.TempDir()
	signInLink(&elsewhere)
	r.open("outcome/approve?w=" + url.QueryEscape(u.Project))
	r.see("run writ console again")
	signInLink(u)
	writeIn(u, "src/app.py", "hello, 3\n")
	r.open("outcome")
	r.runGate()
	r.see("Answer 3.")
	signInLink(&elsewhere) // which takes nothing from this workspace
	r.open("outcome/approve?w=" + url.QueryEscape(u.Project))
	r.gone("run writ console again")
	r.submitOutcome("#approve")
	r.see("Approved version 2")
}
