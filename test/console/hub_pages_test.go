//go:build unix

package console

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/writ/writ/internal/hub/hubtest"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/internal/writtest"
)

// review audits a page, and saves its pictures if they are wanted.
func (r *rig) review(name string) {
	r.T.Helper()
	r.audit()
	r.shot("hub-" + name)
}

func (s *hubScene) testQuorum(t *testing.T) {
	const transfer = "bank transfer --amount 60 --memo '<img src=x onerror=alert(1)>'"
	first := s.browser(t, approver, "queue")
	first.see("Nothing is waiting")
	request := s.ask(t, transfer)
	card := first.cardOf(transfer)
	first.see("for "+owner, "transfer of 60", "no yes so far", "the machine's word")

	onlooker := s.browser(t, viewer, "queue?only="+request.Key())
	if onlooker.cardOf(transfer); eval[bool](onlooker, "!!document.querySelector('.card :is(button, input)')") {
		t.Error("a viewer has buttons")
	}
	own := s.client(t, owner)
	if page := own.get("t/acme/queue").Text; strings.Contains(page, `value="once"`) || !strings.Contains(page, "someone other than") {
		t.Errorf("the owner is offered a yes:\n%s", page)
	}
	if got := own.post("t/acme/queue/answer", yesTo(request)); got.StatusCode != http.StatusConflict || !strings.Contains(got.Text, "someone other than") {
		t.Errorf("the owner's yes: %s %s", got.Status, got.Text)
	}
	stale := yesTo(request)
	stale.Set("hash", strings.Repeat("0", len(request.ActionHash)))
	if got := s.client(t, admin).post("t/acme/queue/answer", stale); !strings.Contains(got.Text, "has changed") {
		t.Errorf("a yes to another hash: %s %s", got.Status, got.Text)
	}

	second := s.browser(t, admin, "queue")
	second.fill(card+" [name=note]", "for the rent")
	first.choose(card, "once")
	first.see("waits for another", "You have approved it already")
	onlooker.see("yes so far from " + approver)
	second.see("yes so far from " + approver)
	second.until("document.activeElement.value === 'for the rent'")
	second.review("queue")

	s.machine.Writ("sync")
	if page := newClient(s.machine).get("queue").Text; strings.Contains(page, `value="once"`) || strings.Contains(page, `value="run"`) ||
		!strings.Contains(page, `value="reject"`) || !strings.Contains(page, "transfer of 60") || !strings.Contains(page, "yes so far from "+approver) {
		t.Errorf("the machine's own console shows:\n%s", page)
	}

	second.choose(card, "once")
	second.see("Approved to run once")
	onlooker.see("no longer waits")
	s.machine.Writ("sync")
	first.wentOn(s.machine.Propose("run", "granted", transfer))

	s.ask(t, transfer) // once was once
	card = second.cardOf(transfer)
	second.fill(card+" [name=note]", "paid already")
	second.choose(card, "reject")
	second.see("Rejected")
	s.machine.Writ("sync")
	first.wasStopped(s.machine.Propose("run", "refused", transfer), "paid already")

	writtest.Must(t, s.acme.SetRole(t.Context(), viewer, ""))
	onlooker.see("has no role in acme")
	writtest.Must(t, s.acme.SetRole(t.Context(), viewer, "viewer"))
}

func (s *hubScene) testPages(t *testing.T) {
	// After the 60 that has gone, 10 can be in flight, and then 30 would break the floor.
	s.client(t, approver).post("t/acme/queue/answer", yesTo(s.ask(t, "purse pay --amount 10")))
	s.machine.Writ("sync")
	request, own := s.ask(t, "purse pay --amount 30"), newClient(s.machine)
	if page := own.get("queue").Text; !strings.Contains(page, `value="once"`) || strings.Contains(page, `value="run"`) || strings.Contains(page, `value="always"`) {
		t.Errorf("a draw can be approved only once, and the machine's own console shows:\n%s", page)
	}
	yes := yesTo(request)
	yes.Set("id", request.ID)
	if got := own.post("queue/answer", yes); got.StatusCode != http.StatusConflict || !strings.Contains(got.Text, "Held.") || !strings.Contains(got.Text, "floor of 25") {
		t.Errorf("approving a draw that is held: %s %s", got.Status, got.Text)
	}
	s.machine.Writ("sync")
	writtest.Must(t, s.acme.Adopt(t.Context(), s.mandateFor(t, "agent:codex")))

	r := s.browser(t, admin, "registry")
	r.see("canary-account", "floor of 25", "In flight", "Conflicts", "agent:codex")
	r.review("registry")
	r.click("[href='registry/history']")
	r.see("yes from " + approver)
	r.review("history")

	r.press("1")
	r.see("Nothing is waiting")
	s.fork(t, "<b>laptop</b>")
	r.see("ledger has forked")
	r.click("#forks a")
	r.see("1 forked ledger", "<b>laptop</b>", "ledger has forked")
	r.review("machines")
	r.click(".panel:not(.forked) .rows a")
	r.see("purse pay --amount 30", "Checkpoint")
	r.click("#retire summary")
	r.review("machine")

	r.open("machines")
	r.fill("[name=owner]", "new@example.com\r")
	r.see("It is not shown again")
	token, err := wire.ParseToken(eval[string](r, "document.querySelector('.secret').textContent"))
	if r.must(err); strings.Contains(eval[string](r, "location.href"), token.Secret) {
		t.Error("the token is in the address")
	}
	r.review("token")

	r.open("machines")
	r.click(".forked .rows a")
	r.click("#retire summary")
	r.click("#retire button")
	r.see("Retired the machine")
	r.gone("ledger has forked")

	r.open("people")
	r.fill("#give [name=person]", "new@example.com\r")
	r.see("new@example.com now has the role of viewer")
	r.review("people")

	r.click(".person button")
	r.see("Which team?")
	r.review("front")
	r.fill("[name=tenant]", "Acme\r")
	r.see("Sign in to see this page")
	r.review("outside")
	r.must(r.tab.Do(chromedp.Navigate(s.url + "/nowhere")))
	r.see("There is no such page")
}

// testTheProgram signs in at `writ hub serve` itself, which must not wait for an open page when it stops.
func (s *hubScene) testTheProgram(t *testing.T) {
	port, err := hubtest.FreePort()
	writtest.Must(t, err)
	address := fmt.Sprint("127.0.0.1:", port)
	serve := s.machine.Command("writ", "hub", "serve", "--database", s.database, "--listen", address, "--oidc-issuer", s.provider.Issuer(), "--oidc-client-id", s.provider.ClientID)
	serve.Env = append(slices.Clone(serve.Env), "WRIT_HUB_OIDC_SECRET="+s.provider.ClientSecret)
	writtest.Must(t, serve.Start())
	defer func() { _, _ = serve.Process.Kill(), serve.Wait() }()
	c := stranger(t, "http://"+address+"/")
	writtest.Eventually(t, "the hub is ready", func() bool {
		response, err := c.Get(c.base + "readyz")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
	s.next(viewer)
	if got := c.get("sign-in?back=t/acme/machines"); !strings.Contains(got.Text, owner) {
		t.Fatalf("%s\n%s", got.Status, got.Text)
	}
	events, err := c.Get(c.base + "t/acme/events")
	writtest.Must(t, err)
	defer events.Body.Close()
	writtest.Must(t, serve.Process.Signal(syscall.SIGTERM))
	if heard, err := io.ReadAll(events.Body); err != nil || !strings.Contains(string(heard), "event: ") {
		t.Errorf("the stream did not end cleanly: %v\n%s", err, heard)
	}
}
