package console

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/console/device"
	"github.com/writ/writ/internal/writtest"
)

func TestAPairingCodeEndsWithABrowserThatCouldHaveSeenIt(t *testing.T) {
	r := newPairingRig(t)
	browser, _, err := r.Devices().Admit(device.Browser, "Lost")
	writtest.Must(t, err)
	offer := r.offer()
	_, err = r.Revoke(browser.ID)
	writtest.Must(t, err)
	if admitted, _ := r.scan(offer); admitted {
		t.Error("a revoked browser can come back as a phone")
	}
}

// Any process can read a browser's arguments. If it could use them and leave them working, it would learn the door's secret unnoticed.
func TestTheLinkInABrowsersArgumentsIsAnsweredOnce(t *testing.T) {
	r := newPairingRig(t)
	link, err := r.Open(Opening{})
	writtest.Must(t, err)
	for _, want := range []int{http.StatusSeeOther, http.StatusUnauthorized} {
		got := httptest.NewRecorder()
		r.doors[device.Browser].server.Handler.ServeHTTP(got, httptest.NewRequest(http.MethodGet, link.ForArguments(), nil))
		if got.Code != want {
			t.Errorf("got %d, want %d", got.Code, want)
		}
	}
}

func TestPhonesAreServedOnceTheirAddressIsBack(t *testing.T) {
	r := newPairingRig(t)
	offer := r.offer()
	r.scan(offer)
	r.Close()
	taken, err := net.Listen("tcp", offer.Address)
	writtest.Must(t, err)
	r.Resume()
	writtest.Must(t, taken.Close())
	r.pass(time.Minute)
	r.Tidy()
	if d := r.doors[device.Phone]; d == nil || !strings.HasPrefix(offer.URL, d.origin()+d.base()) || !r.Devices().Any(device.Phone) {
		t.Errorf("the phone is still cut off: its door is %+v", d)
	}
}

func TestAPageClaimsNoRecordThatCameWhileItWasMade(t *testing.T) {
	r := newPairingRig(t)
	link, err := r.Open(Opening{})
	writtest.Must(t, err)
	_, credential, err := r.Devices().Admit(device.Browser, "Reader")
	writtest.Must(t, err)
	r.router(r.mux).page("/slow", "failure", func(*visit) (any, error) {
		_, _, err := r.Devices().Admit(device.Browser, "Latecomer")
		return "Nothing yet.", err
	})
	before := r.records()
	request, page := httptest.NewRequest(http.MethodGet, link.URL[:strings.LastIndex(link.URL, "/")]+"/slow", nil), httptest.NewRecorder()
	request.AddCookie(&http.Cookie{Name: cookieName, Value: credential})
	r.doors[device.Browser].server.Handler.ServeHTTP(page, request)
	if want := fmt.Sprintf(`data-records="%d"`, before); !strings.Contains(page.Body.String(), want) {
		t.Errorf("want %s in:\n%s", want, page.Body)
	}
}
