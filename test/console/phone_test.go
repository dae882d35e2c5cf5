package console

import (
	"crypto/sha256"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/console/device"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/test/console/browser"
)

// An offer is what `writ console pair --json` prints.
type offer struct {
	URL         string `json:"url"`
	Address     string `json:"address"`
	Fingerprint string `json:"fingerprint"`
}

// invitePhone keeps to loopback.
func invitePhone(u *writtest.User, flags ...string) (o offer) {
	u.T.Helper()
	writtest.Must(u.T, json.Unmarshal([]byte(u.Writ(append([]string{"console", "pair", "--json", "--address", "127.0.0.1"}, flags...)...)), &o))
	return o
}

// phone has checked the fingerprint, and has not yet used the code.
func (o offer) phone(t testing.TB) *client {
	c := stranger(t, baseOf(o.URL))
	c.Transport.(*http.Transport).TLSClientConfig = &tls.Config{InsecureSkipVerify: true, VerifyConnection: func(s tls.ConnectionState) error {
		if shown := fmt.Sprintf("% X", sha256.Sum256(s.PeerCertificates[0].Raw)); shown != o.Fingerprint {
			return fmt.Errorf("the fingerprint is %s, and not %s", shown, o.Fingerprint)
		}
		return nil
	}}
	return c
}

func (o offer) entry() string { return strings.TrimPrefix(o.URL, baseOf(o.URL)) }

func (o offer) scan(t testing.TB) *client {
	t.Helper()
	c := o.phone(t)
	c.answersWith(http.StatusOK, o.entry())
	return c
}

func (o offer) listens() bool {
	conn, err := net.Dial("tcp", o.Address)
	return err == nil && conn.Close() == nil
}

func (c *client) answersWith(status int, path string) {
	c.t.Helper()
	if got := c.get(path); got.StatusCode != status {
		c.t.Fatalf("%s: got %s, want %d\n%s", path, got.Status, status, got.Text)
	}
}

func phoneIDs(u *writtest.User) (ids []string) {
	for _, d := range u.List("console", "devices") {
		if d["kind"] == "phone" {
			ids = append(ids, d["id"].(string))
		}
	}
	return ids
}

func TestAPhonePairsAnswersAndIsRevoked(t *testing.T) {
	u := writtest.NewUser(t).Choose("strict")
	r := newBrowser(u)
	r.must(r.tab.Use(browser.Phone))
	u.Propose("run", "call", "git push origin main")
	o := invitePhone(u, "--name", "Work phone")
	r.base = baseOf(o.URL)
	if err := r.tab.Do(chromedp.Navigate(o.URL)); err == nil || !strings.Contains(err.Error(), "ERR_CERT_AUTHORITY_INVALID") {
		t.Fatalf("want the warning for an unknown issuer, got %v", err)
	}
	r.click("#details-button")
	r.click("#proceed-link")
	r.see("git push origin main")
	r.until("document.activeElement.matches('.card')") // the glance counts from when the stream gives it the focus
	glance()
	r.click("button[value=once]")
	r.see("Nothing is waiting")
	id := phoneIDs(u)[0]
	if log, want := u.Writ("log", "--json"), `"device":"Work phone (phone `+id+`)"`; !strings.Contains(log, want) {
		t.Errorf("no answer has %s:\n%s", want, log)
	}

	r.click("a.device")
	r.see("this one", "A phone cannot pair another")
	r.shot("devices-on-a-phone")
	invitePhone(u) // which keeps the door open
	u.Writ("console", "revoke", id)
	r.see("This browser is not signed in", "writ console pair")
	r.open("queue")
	r.see("This browser is not signed in")
}

func TestAPairingCodeWorksOnceAndNotAfterFiveWrongOnes(t *testing.T) {
	u := writtest.NewUser(t)
	afterWrongCodes := func(n int) offer {
		o := invitePhone(u)
		for range n {
			o.phone(t).answersWith(http.StatusUnauthorized, "enter?code=WRONG")
		}
		return o
	}
	used := afterWrongCodes(device.MaxAttempts - 1)
	used.scan(t)
	used.phone(t).answersWith(http.StatusUnauthorized, used.entry())
	dead := afterWrongCodes(device.MaxAttempts)
	dead.phone(t).answersWith(http.StatusUnauthorized, dead.entry())
	replaced := invitePhone(u)
	invitePhone(u)
	replaced.phone(t).answersWith(http.StatusUnauthorized, replaced.entry())
	if ids := phoneIDs(u); len(ids) != 1 {
		t.Errorf("paired %v, want one", ids)
	}
}

func TestEachDoorTakesOnlyItsOwn(t *testing.T) {
	u := writtest.NewUser(t)
	local, o := newClient(u), invitePhone(u)
	plain := stranger(t, strings.Replace(baseOf(o.URL), "https:", "http:", 1))
	if got := plain.get(o.entry()); got.StatusCode != http.StatusBadRequest || len(got.Cookies()) > 0 {
		t.Errorf("plain HTTP got %s: %s", got.Status, got.Text)
	}
	stranger(t, local.base).answersWith(http.StatusUnauthorized, o.entry())
	o.phone(t).answersWith(http.StatusUnauthorized, strings.TrimPrefix(signInLink(u), local.base))

	phone := o.scan(t)
	for _, c := range []struct {
		holder, at *client
		want       int
	}{
		{phone, o.phone(t), http.StatusOK}, {local, o.phone(t), http.StatusUnauthorized},
		{local, stranger(t, local.base), http.StatusOK}, {phone, stranger(t, local.base), http.StatusUnauthorized},
	} {
		request := c.at.request(http.MethodGet, "queue", nil)
		request.AddCookie(c.holder.Jar.Cookies(c.holder.request(http.MethodGet, "queue", nil).URL)[0])
		if got := c.at.send(request); got.StatusCode != c.want {
			t.Errorf("a credential from %s got %s at %s", c.holder.base, got.Status, c.at.base)
		}
	}

	if got := phone.post("devices/pair", url.Values{"address": {"127.0.0.1"}}); got.StatusCode == http.StatusOK || strings.Contains(local.get("devices").Text, "<svg") {
		t.Errorf("a phone invited another: %s", got.Text)
	}
	invitePhone(u)
	if strings.Contains(phone.get("devices").Text, "<svg") || !strings.Contains(local.get("devices").Text, "<svg") {
		t.Error("the code must show on this machine, and not on a phone")
	}
}

func TestPairingOutlivesTheDaemonAndThePortGoesWithTheLastPhone(t *testing.T) {
	u := writtest.NewUser(t)
	o := invitePhone(u)
	phone := o.scan(t)
	u.Writ("stop")
	first := phoneIDs(u)[0] // which starts a daemon
	writtest.Eventually(t, "the door is back", o.listens)
	phone.answersWith(http.StatusOK, "queue")
	again := invitePhone(u)
	if again.Address != o.Address || again.Fingerprint != o.Fingerprint {
		t.Errorf("was %+v, and is %+v", o, again)
	}
	second := again.scan(t)
	u.Writ("console", "revoke", first)
	phone.answersWith(http.StatusUnauthorized, "queue")
	second.answersWith(http.StatusOK, "queue")
	u.Writ("console", "revoke", phoneIDs(u)[0])
	writtest.Eventually(t, "the port closes", func() bool { return !o.listens() })
}

func TestPairSaysWhatItWillNotDo(t *testing.T) {
	u := writtest.NewUser(t)
	o := invitePhone(u, "--name", "Old")
	phone := o.scan(t)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	writtest.Must(t, err)
	defer taken.Close()
	elsewhere := taken.Addr().String()
	for want, args := range map[string][]string{
		"would revoke Old (phone": {"pair", "--address", elsewhere},
		"cannot serve":            {"pair", "--address", elsewhere, "--yes"},
		"at most 40":              {"pair", "--address", o.Address, "--name", strings.Repeat("n", 41)},
		"visible characters":      {"pair", "--address", o.Address, "--name", "a\x1b[2Jb"},
		"writ console devices":    {"revoke", "nobody"},
	} {
		if out := u.Run("", "writ", append([]string{"console"}, args...)...); out.Exit == 0 || !strings.Contains(out.Stderr, want) {
			t.Errorf("%q: want a refusal with %q, got %+v", args, want, out)
		}
	}
	phone.answersWith(http.StatusOK, "queue")

	writtest.Must(t, taken.Close())
	if moved := invitePhone(u, "--address", elsewhere, "--yes"); moved.Address != elsewhere || len(phoneIDs(u)) > 0 || o.listens() {
		t.Errorf("after moving to %s, %v are paired, and the old port listens: %t", moved.Address, phoneIDs(u), o.listens())
	}
}
