package console

import (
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
