package console

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/writ/writ/internal/council/counciltest"
	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/host/model/modeltest"
	"github.com/writ/writ/internal/writtest"
)

const (
	wrongPool   = "The pool holds 16 connections."
	modelMarkup = `</p></blockquote><img src=x id=planted><script>alert(1)</script> [a](javascript:alert(2))`
)

// seatCouncil gives each model a seat that is named after its wire format.
func seatCouncil(u *writtest.User, models ...*counciltest.Model) {
	settings := []byte("profile: strict\nseats:\n")
	for i, m := range models {
		provider := []string{"anthropic", "openai", "gemini"}[i]
		settings = fmt.Appendf(settings, "  - {name: %s, provider: %[1]s, model: m, base_url: %q}\n", provider, modeltest.Serve(u.T, provider, m.Script))
	}
	guardtest.WriteFile(u.T, strings.TrimSpace(u.Writ("config", "path")), string(settings))
}

func TestASittingIsFollowedFromItsQuestionToItsVerdicts(t *testing.T) {
	r := newRig(t)
	read := make(chan struct{})
	goOn := sync.OnceFunc(func() { close(read) })
	defer goOn()
	seatCouncil(r.User,
		&counciltest.Model{Answer: wrongPool + "\nIt is safe to share, as `Get` takes a lock."},
		&counciltest.Model{Answer: wrongPool + "\n" + modelMarkup + "\u202e"},
		&counciltest.Model{
			Answer: "It blocks when it is full.", Knows: map[string]string{wrongPool: "It holds 8. " + modelMarkup},
			Twist: func(call counciltest.Call, _ *modeltest.Scripted) {
				if call.Stage == sitting.Checking {
					<-read
				}
			},
		})
	r.open("council")
	r.see("writ council QUESTION")
	r.shot("council-empty")

	asking := r.Command("writ", "council", "How large is the pool? <b id=planted>")
	r.must(asking.Start())
	r.click(".sittings a")
	r.see("still running", "3 of 3 seats answered")
	r.shot("council-running")
	goOn()
	r.must(asking.Wait())
	r.see("gemini corrects it", "It holds 8. "+modelMarkup)
	r.gone("still running")
	r.audit()
	r.shot("council-summary")

	r.click("a.id")
	r.until("document.querySelector(':target')?.innerText.includes('I worked it out')")
	r.shot("council-checks")
	page := "council/" + r.List("council", "list")[0]["id"].(string)
	for view, want := range map[string]string{
		"": modelMarkup, "answers": modelMarkup + "‹U+202E›", "critiques": "Judged place", "claims": modelMarkup, "checks": modelMarkup,
		"synthesis": modelMarkup, "verdicts": modelMarkup,
	} {
		r.open(page + "?view=" + view)
		r.see(want)
		if eval[bool](r, "!!document.querySelector('#planted, main script, main [href^=javascript]')") {
			t.Errorf("markup took effect in the view %q", view)
		}
	}

	r.open(page + "?view=verdicts&author=openai")
	r.see("Showing 2 of 4 claims")
	r.audit()
	r.shot("council-verdicts")
	eval[string](r, "document.querySelector('[name=verdict]').value = 'refuted'")
	r.click(".claim-filters button")
	r.see("Showing 1 of 4 claims", wrongPool)
	r.open("council")
	r.see("answered", "<b id=planted>")
	r.audit()
	r.shot("council-list")

	c := newClient(r.User)
	for ending, format := range map[string]string{"md": "markdown", "html": "html", "json": "json"} {
		got := c.get(page + "/" + ending)
		if !strings.HasPrefix(got.Header.Get("Content-Disposition"), "attachment") || !strings.Contains(got.Text, wrongPool) ||
			format != "json" && got.Text != r.Writ("council", "show", "--format", format) {
			t.Errorf("as %s: %v\n%s", format, got.Header, got.Text)
		}
	}
	for _, missing := range []string{"council/zz", "council/zz/md", page + "/pdf"} {
		if got := c.get(missing); got.StatusCode != http.StatusNotFound {
			t.Errorf("%s: %s", missing, got.Status)
		}
	}
	r.Writ("council", "compare", "--sitting", strings.TrimPrefix(page, "council/"))
	r.open("council")
	r.click(".sittings a")
	r.see("the self-checked verdict changed", "Checks")
}

func TestALoneSeatsVerdictsAreAllMarked(t *testing.T) {
	r := newRig(t)
	seatCouncil(r.User, &counciltest.Model{Answer: wrongPool})
	r.Writ("council", "How large is the pool?")
	for _, view := range []string{"", "verdicts", "claims", "checks", "synthesis"} {
		r.open("council/" + r.List("council", "list")[0]["id"].(string) + "?view=" + view)
		page := eval[string](r, "document.querySelector('main').textContent")
		if marked := strings.Count(page, "supported, self-checked"); marked == 0 || marked != strings.Count(page, "supported") {
			t.Errorf("the view %q:\n%s", view, page)
		}
	}
}
