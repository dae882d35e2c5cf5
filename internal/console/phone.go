package console

import (
	"crypto/tls"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/writ/writ/internal/console/device"
	"github.com/writ/writ/internal/host/terminal"
)

// maxName is how many characters a device's name may have.
const maxName = 40

// FingerprintAdvice goes with each fingerprint that is shown.
const FingerprintAdvice = "When the phone's browser warns of the certificate, view it, and go on only if its SHA-256 fingerprint is this one."

// A Pairing is the operator asking for a phone to be let in.
type Pairing struct {
	Name    string `json:"name,omitempty"`    // by default, what kind of browser it is
	Address string `json:"address,omitempty"` // an IP address, with or without a port
	// Move consents to revoking the phones that are paired at another address.
	Move bool `json:"move,omitzero"`
}

// An Offer is a phone's way in.
type Offer struct {
	Link
	Address     string `json:"address"`
	Fingerprint string `json:"fingerprint"` // of the certificate, by SHA-256
}

// Pair invites one phone, in place of any that was invited before.
func (c *Console) Pair(pairing Pairing) (Offer, error) {
	name := strings.TrimSpace(pairing.Name)
	if utf8.RuneCountInString(name) > maxName || terminal.Line(name) != name {
		return Offer{}, refusal(fmt.Sprintf("a device's name is at most %d visible characters on one line: choose another", maxName))
	} else if hold := c.Instance.Hold(); hold != nil {
		return Offer{}, hold // the pairing could not be recorded
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	phones, current, err := c.paired()
	if err != nil {
		return Offer{}, err
	}
	address, err := chooseAddress(strings.TrimSpace(pairing.Address), current, attachments())
	if err != nil {
		return Offer{}, err
	} else if len(phones) > 0 && address != current && !pairing.Move {
		return Offer{}, needConsent(phones)
	}
	c.invitations.Withdraw(device.Phone)
	if err := c.renew(address, len(phones) > 0); err != nil {
		return Offer{}, err
	}
	d, err := c.openDoor(device.Phone, address.String())
	if err != nil {
		return Offer{}, needAddress("%v", err)
	}
	return c.offer(d, c.invitations.Make(device.Phone, name, c.Guard.Now())), nil
}

func needConsent(phones []device.Device) error {
	labels := make([]string, len(phones))
	for i, phone := range phones {
		labels[i] = phone.Label()
	}
	return need{
		"moving to another address would revoke " + strings.Join(labels, ", "),
		"add --yes to go ahead, or leave out --address", "tick the box to go ahead, or leave the address empty",
	}
}

// offer needs c.mu.
func (c *Console) offer(d *door, invitation device.Invitation) Offer {
	return Offer{d.link(invitation), d.Address, fingerprint(c.served)}
}

// paired returns the phones, and the address that they know, if there are any. It needs c.mu.
func (c *Console) paired() (phones []device.Device, at netip.AddrPort, err error) {
	all, err := c.Devices().All()
	if phones = slices.DeleteFunc(all, func(d device.Device) bool { return d.Kind != device.Phone }); len(phones) == 0 {
		return nil, at, err
	}
	last := c.doors[device.Phone]
	if last == nil {
		last, err = c.lastDoor(device.Phone)
	}
	at, _ = netip.ParseAddrPort(last.Address)
	return phones, at, err
}

// renew discards what the next phone should not inherit, so that the door opens with new ones. It needs c.mu.
func (c *Console) renew(address netip.AddrPort, inUse bool) error {
	var stale []string
	if !inUse {
		stale = append(stale, c.doorPath(device.Phone)) // revoked phones know its secret
	}
	// A certificate is replaced here, where its fingerprint is shown, and so never runs out on a paired phone.
	path, needed := c.certificatePath(), c.Guard.Now().Add(device.CodeLifetime+device.Lifetime)
	if kept, err := tls.LoadX509KeyPair(path, path); err != nil || kept.Leaf.NotAfter.Before(needed) {
		stale = append(stale, path)
	}
	if open := c.doors[device.Phone]; open != nil && len(stale) > 0 && open.Address == address.String() {
		_ = open.server.Close()
		delete(c.doors, device.Phone)
	}
	for _, path := range stale {
		if err := discard(path); err != nil {
			return err
		}
	}
	return nil
}
