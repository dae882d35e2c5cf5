package console

import (
	"strings"
	"testing"
)

func TestTheMatrixIsReadByKeyboard(t *testing.T) {
	r := newRig(t)
	r.open("strategy")
	r.see("The matrix is empty", "writ matrix set")
	r.shot("strategy-empty")
	for _, edit := range [][]string{
		{"api", "tests", "--gap", "No test of paging", "--gap", "No test of errors", "--weight", "5"},
		{"api", "docs & help", "--state", "partial", "--gap", "No example " + planted, "--evidence", "The reference is written."},
		{"storage", "security", "--gap", "Backups are not encrypted", "--weight", "9"},
		{"storage", "tests", "--state", "done"},
		{planted, "speed", "--state", "not-applicable"},
	} {
		r.Writ(append([]string{"matrix", "set"}, edit...)...)
	}
	openPlan(r.User, greetPlan+"advances: [{area: api, concern: tests, closes: [g1]}]")
	r.open("strategy")
	r.see("4 open gaps", "2 gaps, under way", planted)
	candidates := eval[[]string](r, `[...document.querySelectorAll("#candidates tbody tr")].map(row => row.cells[1].firstChild.data.trim())`)
	if got := strings.Join(candidates, "; "); got != "Backups are not encrypted; No test of errors; No example "+planted {
		t.Fatalf("the candidates are %s", got)
	}
	r.until("document.querySelector('#cell h2').innerText === 'storage / security'")

	r.until("(document.querySelector('#cell-0-0').focus(), true)")
	r.press("\t\r")
	r.until("document.activeElement.id === 'cell' && document.activeElement.innerText.includes('The reference is written.')")
	r.see("writ matrix set api 'docs & help' --gap")
	// What the pane offers for a plan is one that Writ takes.
	openPlan(r.User, "id: examples\ngoal: Examples.\nscope: [docs]\ncriteria: [There is one.]\n"+eval[string](r, "document.querySelector('#cell pre').innerText"))
	r.see("examples is to close g1")
	r.click("#cell header a")
	r.until("document.activeElement.id === 'cell-0-1'")

	r.click("#cell-0-0")
	r.see("greet is to close g1")
	r.audit()
	r.shot("strategy")
	r.click("#cell li a")
	r.see("The app greets the user by name.")
}
