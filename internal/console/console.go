// Package console is the web console, which a daemon serves to its operator as a [Console] and a hub to its people
// as a [Team]. Like the command line it has no rules of its own: it calls the guard, the gate, the council and the team.
package console

import (
	"context"
	"crypto/x509"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/writ/writ/internal/console/device"
	"github.com/writ/writ/internal/council"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/gate"
	"github.com/writ/writ/internal/guard"
)

// A Console listens only while some device is signed in or invited. It is safe for concurrent use.
type Console struct {
	Guard    *guard.Guard
	Gate     *gate.Gate
	Council  *council.Council
	Instance *authority.Instance
	// Life ends when the daemon does.
	Life context.Context
	// IsRefusal tells a plain no from a fault.
	IsRefusal func(error) bool
	// Crashed logs a panic, and returns what to say of it.
	Crashed func() error

	invitations device.Invitations
	presence    presence
	notices     sync.Map // by device: what its next page should say
	openings    openings

	mu      sync.Mutex
	doors   map[device.Kind]*door
	served  *x509.Certificate // at the phones' door
	mux     *http.ServeMux
	closers []func()
	tidied  time.Time
	cutOff  bool // some device is signed in whose door would not open
}

// An Opening is the operator asking for a way in, from their terminal.
type Opening struct {
	Dir  string   `json:"dir"`           // whose workspace the pages start with
	Env  []string `json:"env,omitempty"` // for the gate's checks and seats, kept in memory only
	Port int      `json:"port,omitzero"`
}

// A Link is a one-time way in.
type Link struct {
	URL     string    `json:"url"`
	Expires time.Time `json:"expires"`
}

// ForArguments is the link less the door's secret. A browser keeps its arguments for as long as it runs, where any process can read them.
func (l Link) ForArguments() string {
	address, err := url.Parse(l.URL)
	if err != nil {
		return ""
	}
	address.Path = startPath
	return address.String()
}

// Devices returns those that are signed in.
func (c *Console) Devices() device.Register {
	return device.Register{Ledger: c.Guard.Ledger, Key: c.Guard.Key, Now: c.Guard.Now}
}

// Open returns a link that signs one browser in, on loopback.
func (c *Console) Open(opening Opening) (Link, error) {
	if hold := c.Instance.Hold(); hold != nil {
		return Link{}, hold // a sign-in could not be recorded
	}
	c.openings.add(opening)
	return c.invite(device.Browser, "", loopbackAt(opening.Port))
}

// invite opens the door for a kind of device: at an address, or with none where it last was.
func (c *Console) invite(kind device.Kind, name, address string) (Link, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	d, err := c.openDoor(kind, address)
	if err != nil {
		return Link{}, err
	}
	return d.link(c.invitations.Make(kind, name, c.Guard.Now())), nil
}

// Resume listens where the last daemon did, so that open pages catch up.
func (c *Console) Resume() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.reopen(); err != nil {
		slog.Error("cannot serve the console", "why", err)
	}
}

// reopen needs c.mu.
func (c *Console) reopen() (err error) {
	for _, kind := range []device.Kind{device.Browser, device.Phone} {
		if c.Devices().Any(kind) {
			_, openErr := c.openDoor(kind, "")
			err = errors.Join(err, openErr)
		}
	}
	c.cutOff = err != nil
	return err
}

// Revoke locks a device out at once, its open pages included.
func (c *Console) Revoke(id string) (device.Device, error) {
	defer c.Guard.Desk.Announce() // which makes each stream look at its credential
	revoked, err := c.Devices().Revoke(id)
	if revoked.Kind == device.Browser { // which may have seen a pairing code, and would come back by it
		c.invitations.Withdraw(device.Phone)
	}
	return revoked, err
}

// Tidy closes each door that nobody can come through, and tries again any that would not open, as when the network was down.
func (c *Console) Tidy() {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.Guard.Now()
	if now.Sub(c.tidied).Abs() < 5*time.Second {
		return
	}
	if c.tidied = now; c.cutOff {
		_ = c.reopen() // Resume has logged why
	}
	for kind, d := range c.doors {
		unused := !c.invitations.Any(kind, now) && !c.Devices().Any(kind)
		if unused && d.unused { // not at once, so that a revoked page can learn why
			_ = d.server.Close()
			delete(c.doors, kind)
		}
		d.unused = unused
	}
}

// Close stops serving, once the requests under way have ended.
func (c *Console) Close() {
	c.mu.Lock()
	doors, closers := c.doors, c.closers
	c.doors, c.closers = nil, nil
	c.mu.Unlock()
	grace, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	for _, d := range doors {
		if errors.Is(d.server.Shutdown(grace), context.DeadlineExceeded) {
			_ = d.server.Close()
		}
	}
	for _, release := range closers {
		release()
	}
}
