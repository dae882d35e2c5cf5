package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/verify/format"
)

const (
	day         = 24 * time.Hour
	maxValidity = 3650
	requestFile = "writ-request.json"
)

// A commissioning is an operator's wish for a new commission, and how to get it signed.
type commissioning struct {
	authority.Change
	signing
	custody, tenant string
	request         string // where to write it, for an offline root
}

// signing is the flags of whoever holds the root.
type signing struct {
	days           int
	passphraseFile string
}

func (s *signing) addFlags(flags *pflag.FlagSet) {
	flags.IntVar(&s.days, "days", int(authority.DefaultValidity/day), "how long the commission is valid")
	flags.StringVar(&s.passphraseFile, "passphrase-file", "", passphraseHelp)
}

func (s *signing) terms(custody format.Custody) (authority.Terms, error) {
	if s.days < 1 || s.days > maxValidity {
		return authority.Terms{}, fmt.Errorf("--days takes 1 to %d", maxValidity)
	}
	return authority.Terms{Custody: custody, Now: time.Now(), Validity: time.Duration(s.days) * day}, nil
}

func (c *commissioning) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&c.custody, "custody", "", "how to keep the root: file, passphrase or offline; a change makes a new root")
	flags.StringVar(&c.tenant, "tenant", "", "whose evidence this is, in the first commission (default \""+string(authority.DefaultTenant)+"\")")
	flags.StringVar(&c.request, "request", requestFile, "the `FILE` to write for an offline root")
	c.signing.addFlags(flags)
}

// settle checks the flags, and works out the custody from them and the commission in force, which may be nil.
func (c *commissioning) settle(current *authority.Brief) (terms authority.Terms, err error) {
	custody := format.File
	if current != nil {
		custody = current.Custody
	}
	if c.custody != "" {
		if err := oneOf("custody", []string{c.custody}, format.Custodies); err != nil {
			return terms, err
		}
		c.NewRoot, custody = c.NewRoot || custody != format.Custody(c.custody), format.Custody(c.custody)
	}
	if c.tenant != "" {
		if err := c.Tenant.UnmarshalText([]byte(c.tenant)); err != nil {
			return terms, fmt.Errorf("--tenant: %w", err)
		}
	}
	if c.passphraseFile != "" && custody != format.Passphrase {
		return terms, withHint(fmt.Errorf("a root in %s custody takes no passphrase here", custody), "--custody passphrase makes one that does.")
	}
	if c.Identity, err = daemon.OwnIdentity(); err != nil {
		return terms, err
	}
	return c.terms(custody)
}

// commissioned is how a commissioning ended: with a commission in force, or a request on its way to the root.
type commissioned struct {
	*authority.CommissionRecord
	Request string `json:"request,omitempty"`
}

func (a *app) commission(ctx context.Context, c *commissioning, terms authority.Terms) (commissioned, error) {
	request, err := a.daemon().Draft(ctx, c.Change)
	if err != nil {
		return commissioned{}, err
	}
	if terms.Custody == format.Offline {
		return commissioned{Request: c.request}, a.writeFile(c.request, request.File())
	}
	line, err := authority.Keyring(a.dirs.Authority()).Sign(request, terms, passphraseFrom(c.passphraseFile, request.NewRoot))
	if errors.Is(err, authority.ErrNoRoot) || errors.Is(err, authority.ErrPassphrase) {
		err = withHint(err, "If the root is lost, add --new-root. Those who verify your evidence will need the new anchor.")
	}
	if err != nil {
		return commissioned{}, err
	}
	record, err := a.daemon().Install(ctx, line)
	return commissioned{CommissionRecord: &record}, err
}

func (p *printer) commissioned(c commissioned) {
	if c.Request != "" {
		p.linef("Wrote the request to %s. Nothing changes until its commission is back:", c.Request)
		p.linef("  where the root is   writ root sign ROOT %s -o commission.json", c.Request)
		p.linef("  then here           writ authority install commission.json")
		return
	}
	p.linef("%s Commission %d is in force:", p.paint(green, "✓"), c.Serial)
	for _, change := range c.Changes {
		p.linef("  %s", change)
	}
	if c.NewAnchor && c.Serial > 1 {
		p.linef("The anchor has changed. Send `writ anchor` again to those who verify your evidence.")
	}
}
