package console

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/writ/writ/internal/writtest"
)

func (r *rig) daemon() map[string]any { return r.List("status")[0]["daemon"].(map[string]any) }

func (r *rig) untilWatching(want bool) {
	r.T.Helper()
	writtest.Eventually(r.T, fmt.Sprint("watching is ", want), func() bool { return (r.daemon()["watching"] == true) == want })
}

func (r *rig) toFront() {
	_, err := chromedp.Call(r.tab.Context, page.BringToFront, struct{}{})
	r.must(err)
}

func TestPresenceLastsAcrossPagesAndEndsWithTheTab(t *testing.T) {
	r := signIn(strictUser(t))
	card, ended := r.waitingHook("run", "git push")
	for _, path := range []string{"activity", "evidence", "queue"} {
		r.click(".top nav a[href=" + path + "]")
		r.until("location.pathname.endsWith(%s) && waiting.textContent === '1'", path)
	}
	r.choose(card, "once")
	r.wentOn(ended())

	_, ended = r.waitingHook("run", "make")
	r.tab.Close()
	r.wasStopped(ended(), "writ approve")
	r.wasStopped(r.Propose("run", "call", "make test"), "writ approve")
}

func TestPresenceIsNotAForgottenTab(t *testing.T) {
	u := strictUser(t)
	configure(u, "approvals: {idle: 1s}")
	r := signIn(u)
	r.untilWatching(false)
	r.wasStopped(r.Propose("run", "call", "git push"), "writ approve")
	r.see("git push")
	configure(u, "")
	r.press("j")
	r.untilWatching(true)
}

func TestPresenceOutlivesTheDaemon(t *testing.T) {
	r := signIn(strictUser(t))
	for how, end := range map[string]func(){
		"stopped": func() { r.Writ("stop") },
		"killed": func() {
			daemon, err := os.FindProcess(int(r.daemon()["pid"].(float64)))
			r.must(err)
			r.must(daemon.Kill())
		},
	} {
		end()
		r.see("Waiting for the daemon")
		id := queued(r.User, "make "+how)[0]
		r.cardOf("make " + how)
		r.gone("Waiting for the daemon")
		r.choose("#request-"+id, "once")
		r.see("Nothing is waiting")
		r.wentOn(r.Propose("run", "call", "make "+how))
	}
}

// An eavesdropper is a server of the test's own, which keeps all that it is sent.
type eavesdropper struct {
	*httptest.Server
	mu    sync.Mutex
	heard []string
}

func eavesdrop(t *testing.T, address, page string) *eavesdropper {
	e := &eavesdropper{}
	var listener net.Listener
	writtest.Eventually(t, "the port is free", func() bool {
		listener, _ = net.Listen("tcp", address)
		return listener != nil
	})
	e.Server = &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		dump, _ := httputil.DumpRequest(r, true)
		e.mu.Lock()
		defer e.mu.Unlock()
		e.heard = append(e.heard, string(dump))
		fmt.Fprint(w, page)
	})}}
	e.Start()
	t.Cleanup(e.Close)
	return e
}

func (e *eavesdropper) requests() []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.heard)
}

func (e *eavesdropper) heardNothingOf(t *testing.T, base string) {
	t.Helper()
	address, _ := url.Parse(base)
	if heard := strings.Join(e.requests(), ""); heard == "" || strings.Contains(heard, "writ=") || strings.Contains(heard, address.Path) {
		t.Errorf("another server heard:\n%s", heard)
	}
}

func TestPresenceGivesNothingToWhoeverTakesThePort(t *testing.T) {
	u := strictUser(t)
	id := queued(u, "git push")[0]
	r := signIn(u)
	r.until("waiting.textContent === '1'")
	r.Writ("stop")
	r.see("Waiting for the daemon")
	e := eavesdrop(t, eval[string](r, "location.host"), "hello")
	r.choose("#request-"+id, "once")
	r.click(".top nav a[href=activity]")
	r.see("The daemon is not answering")
	writtest.Eventually(t, "the page has called twice", func() bool { return len(e.requests()) >= 2 })
	e.heardNothingOf(t, r.base)
}

func TestPresenceEndsWithRevocation(t *testing.T) {
	u := strictUser(t)
	r := signIn(u)
	_, ended := r.waitingHook("run", "git push")
	u.Writ("console", "revoke", u.List("console", "devices")[0]["id"].(string))
	r.see("This browser is not signed in")
	r.wasStopped(ended(), "writ approve")
	r.audit()
	r.shot("signed-out")
	if strings.Contains(r.text(), "git push") {
		t.Errorf("a revoked page says:\n%s", r.text())
	}
}

func TestPresenceInSevenTabs(t *testing.T) {
	u := strictUser(t)
	tabs := []*rig{signIn(u)}
	for range 6 {
		r := tabs[0].in(tabs[0].tab.Beside())
		r.toFront()
		r.open("queue")
		r.until("waiting.textContent === '0'") // so its stream has spoken
		tabs = append(tabs, r)
	}
	card, ended := tabs[6].waitingHook("run", "git push")
	tabs[3].toFront()
	tabs[3].cardOf("git push")
	tabs[3].choose(card, "once")
	tabs[3].wentOn(ended())
	tabs[6].toFront()
	tabs[6].see("Nothing is waiting")
}

func TestPresenceNotifiesWithNoSecret(t *testing.T) {
	r := signIn(strictUser(t))
	r.see("Notify me")
	_, err := chromedp.CallBrowser(r.tab.Context, cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
		Permission: &cdpbrowser.PermissionDescriptor{Name: "notifications"}, Setting: "granted", BrowserContextID: chromedp.FromContext(r.tab.Context).BrowserContextID,
	})
	r.must(err)
	r.click("#notify")
	r.gone("Notify me")
	// A headless browser has no desktop to look at, and no other window to take the focus.
	r.until(`waiting.textContent === '0' && (document.hasFocus = () => false, window.shown = [], window.Notification = class extends Notification {
		constructor(...args) { super(...args); shown.push(this.title + ": " + this.body) } })`)

	secret := "ghp_" + strings.Repeat("a1B2", 9)
	r.waitingHook("run", "TOKEN="+secret+" git push")
	if shown := eval[[]string](r, "shown"); len(shown) != 1 || !strings.Contains(shown[0], "codex needs you") || !strings.Contains(shown[0], "git push") || strings.Contains(shown[0], secret[4:12]) {
		t.Errorf("the notifications are %q", shown)
	}
}
