package console

import (
	"net/http"
	"strings"
	"testing"

	"github.com/writ/writ/internal/console/qr"
)

func TestTheDevicesPagePairsRevokesAndSignsOut(t *testing.T) {
	r := newRig(t)
	r.open("devices")
	r.see("Chrome on", "this one", "expires in 30 days")
	r.shot("devices-empty")
	r.fill("[name=address]", "127.0.0.1:port")
	r.press("\r")
	r.see("is not an IP address")
	r.fill("[name=address]", "127.0.0.1")
	r.press("\r")
	r.see("SHA-256 fingerprint", "It works once")
	if at := eval[string](r, "location.href"); at != r.base+"devices" {
		t.Errorf("the page is at %s", at)
	}
	r.click("[action$=withdraw] button")
	r.see("That code no longer works", "Show the code")

	const name = "<img src=x onerror=alert(1)>\"'"
	o := invitePhone(r.User, "--name", name)
	code, err := qr.Encode(o.URL)
	r.must(err)
	r.open("devices")
	r.see(o.Fingerprint, o.Address)
	r.until("document.querySelector('.qr path').getAttribute('d') === %s", code.Path())
	if _, secret, _ := strings.Cut(o.URL, "code="); strings.Contains(eval[string](r, "document.documentElement.outerHTML"), secret) {
		t.Error("the page has the code as text")
	}
	r.audit()
	r.shot("devices-code")

	phone := o.scan(t)
	r.see(name)
	r.until("!document.querySelector('.qr, main img')")
	r.audit()
	r.shot("devices")
	invitePhone(r.User) // which keeps the door open
	r.open("devices")
	r.click(".devices .danger")
	r.see("Revoked " + name)
	phone.answersWith(http.StatusUnauthorized, "queue")

	r.click(".devices button")
	r.see("This browser is not signed in")
	if left := r.List("console", "devices"); len(left) > 0 {
		t.Errorf("still signed in: %v", left)
	}
}
