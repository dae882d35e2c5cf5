package hub

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"time"

	"github.com/writ/writ/internal/console"
	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/hub/wire"
)

// A Config is how a replica is run.
type Config struct {
	Open                  func(context.Context) (*team.Hub, error)
	Listen, MetricsListen string
	URL                   string // where people reach the hub
	CertFile, KeyFile     string
	BehindProxy           bool
	Provider              console.Provider
	MachineRate           float64
	Drain                 time.Duration
	WebhookPrivate        []netip.Prefix
}

// check refuses, before anything listens, settings under which secrets would travel in the clear or links would lead nowhere.
func (c *Config) check() error {
	if _, err := wire.ParseURL(c.Provider.Issuer); err != nil && c.Provider.Issuer != "" {
		return fmt.Errorf("--oidc-issuer: %w", err)
	}
	host, _, err := net.SplitHostPort(c.Listen)
	switch local := wire.IsLoopback(host); {
	case err != nil:
		return fmt.Errorf("--listen looks like 127.0.0.1:8080 or :8443: %w", err)
	case !local && c.CertFile == "" && !c.BehindProxy:
		return fmt.Errorf("plain HTTP on %s would show credentials to the network: give --tls-cert and --tls-key, or --behind-proxy if a proxy ends TLS", c.Listen)
	case !(c.MachineRate >= 0):
		return errors.New("--machine-rate is a number of calls a second, or 0 for no limit")
	case c.URL == "" && !local:
		return errors.New("off loopback the hub must be told its own address, for sign-in and links: give --url https://HOST")
	case c.URL == "":
		return nil
	}
	address, err := wire.ParseURL(c.URL)
	if err != nil {
		return fmt.Errorf("--url: %w", err)
	}
	origin := address.Scheme + "://" + address.Host
	if !strings.EqualFold(strings.TrimSuffix(c.URL, "/"), origin) {
		return fmt.Errorf("--url takes a host and nothing more, as in %s", origin)
	}
	c.URL = strings.ToLower(origin)
	return nil
}
