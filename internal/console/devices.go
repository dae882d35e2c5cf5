package console

import (
	"errors"
	"fmt"
	"strings"

	"github.com/writ/writ/internal/console/device"
	"github.com/writ/writ/internal/console/qr"
)

func (r router) addDevices() {
	r.page("/devices", "devices", (*visit).devices)
	r.form("/devices/revoke", func(v *visit) (string, error) {
		id := v.PostFormValue("id")
		if v.device.Kind != device.Browser && id != v.device.ID { // or a lost one could sign out the browser that is to revoke it
			return "", refusal("A phone can sign out only itself. Run `writ console revoke` in your own terminal.")
		}
		revoked, err := r.Revoke(id)
		return fmt.Sprintf("Revoked %s.", revoked.Label()), err
	})
	r.form("/devices/pair", onThisMachine(func(v *visit) (string, error) {
		_, err := r.Pair(Pairing{Name: v.PostFormValue("name"), Address: v.PostFormValue("address"), Move: v.PostFormValue("move") != ""})
		return "", forPage(err)
	}))
	r.form("/devices/withdraw", onThisMachine(func(*visit) (string, error) {
		r.invitations.Withdraw(device.Phone)
		return "That code no longer works.", nil
	}))
}

// onThisMachine keeps a form from phones, so that a lost one cannot outlive its revocation through another.
func onThisMachine(act func(*visit) (string, error)) func(*visit) (string, error) {
	return func(v *visit) (string, error) {
		if v.device.Kind != device.Browser {
			return "", refusal("A phone cannot pair another. Run `writ console pair` in your own terminal.")
		}
		return act(v)
	}
}

func forPage(err error) error {
	if n, needs := errors.AsType[need](err); needs {
		return refusal(n.why + ": " + n.onPage)
	}
	return err
}

type devicesPage struct {
	All     []device.Device
	This    string        // an id
	Pairing *pairingPanel // nil on a phone
}

type pairingPanel struct {
	Offer   *Offer // nil unless a code is live
	Code    qr.Code
	Phones  int
	Address string // where the next phone is invited, unless the operator says otherwise
	Problem string // why there is no such address
	// Fingerprint is empty while nothing listens.
	Fingerprint string
}

func (pairingPanel) Advice() string { return FingerprintAdvice }
func (pairingPanel) MaxName() int   { return maxName }

func (v *visit) devices() (any, error) {
	all, err := v.console.Devices().All()
	page := devicesPage{All: all, This: v.device.ID}
	if err == nil && v.device.Kind == device.Browser {
		page.Pairing, err = v.console.pairingPanel()
	}
	return page, err
}

// pairingPanel draws the code from the invitation itself, so it is gone from the page once used, expired or withdrawn.
func (c *Console) pairingPanel() (*pairingPanel, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	phones, current, err := c.paired()
	if err != nil {
		return nil, err
	}
	panel := &pairingPanel{Phones: len(phones)}
	if d := c.doors[device.Phone]; d != nil {
		panel.Fingerprint = fingerprint(c.served)
		if invitation, open := c.invitations.Pending(device.Phone, c.Guard.Now()); open {
			panel.Offer = new(c.offer(d, invitation))
			panel.Code, err = qr.Encode(panel.Offer.URL)
			return panel, err
		}
	}
	if address, problem := chooseAddress("", current, attachments()); problem != nil {
		panel.Problem = sentence(forPage(problem))
	} else {
		panel.Address = strings.TrimSuffix(address.String(), ":0")
	}
	return panel, nil
}
