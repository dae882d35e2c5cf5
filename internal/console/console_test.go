package console

import (
	"net/http"
	"net/http/httptest"
	"testing"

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
