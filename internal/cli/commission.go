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
)

// A commissioning is an operator's wish for a new commission, and how to get it signed.
type commissioning struct {
	authority.Change
	signing
	custody, tenant string
}

// signing is the flags of whoever holds the root.
type signing struct {
	days           int
	passphraseFile string
}

func (s *signing) addFlags(flags *pflag.FlagSet) {
	flags.IntVar(&s.days, "days", int(authority.DefaultValidity/day), "make the commission valid for `N` days")
	flags.StringVar(&s.passphraseFile, "passphrase-file", "", passphraseHelp)
}

func (s *signing) terms(custody format.Custody) (authority.Terms, error) {
	if s.days < 1 || s.days > maxValidity {
		return authority.Terms{}, fmt.Errorf("--days takes 1 to %d", maxValidity)
	}
	return authority.Terms{Custody: custody, Now: time.Now(), Validity: time.Duration(s.days) * day}, nil
}

func (c *commissioning) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&c.custody, "custody", "", "the root's `CUSTODY`: file, passphrase or offline; a change makes a new root")
	flags.StringVar(&c.tenant, "tenant", "", "the `NAME` of whose evidence this is, in the first commission (default \""+string(format.LocalTenant)+"\")")
	c.signing.addFlags(flags)
}

// settle checks the flags. custody is the one to keep unless they change it.
func (c *commissioning) settle(custody format.Custody) (terms authority.Terms, err error) {
	if c.custody != "" {
		if err := oneOf("custody", []string{c.custody}, format.Custodies); err != nil {
			return terms, err
		}
		custody = format.Custody(c.custody)
	}
	if c.Custody = custody; custody == format.Offline && time.Duration(c.days)*day != authority.DefaultValidity {
		return terms, withHint(errors.New("an offline root chooses the validity"), "Give --days to `writ root sign`.")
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
	Request   string `json:"request,omitempty"` // its file
	RequestID string `json:"request_id,omitempty"`
}

func (a *app) commission(ctx context.Context, c *commissioning, terms authority.Terms) (commissioned, error) {
	request, err := a.daemon().Draft(ctx, c.Change)
	if err != nil {
		return commissioned{}, err
	}
	keyring := authority.Keyring(a.dirs.Authority())
	if terms.Custody == format.Offline {
		return commissioned{Request: keyring.RequestFile(), RequestID: request.ID()}, nil
	}
	line, err := keyring.Sign(request, terms, passphraseFrom(c.passphraseFile, request.NewRoot))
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
		p.linef("Take %s to the root. Nothing changes until its commission is back.", c.Request)
		p.linef("  where the root is   writ root sign ROOT request.json --id %s -o commission.json", c.RequestID)
		p.linef("  then here           writ authority install commission.json")
		return
	}
	p.linef("%s Commission %d is in force:", p.paint(green, "✓"), c.Serial)
	for _, change := range c.Changes {
		p.linef("  %s", change)
	}
	if c.NewAnchor {
		p.linef("The anchor is new. Send `writ anchor` to those who verify your evidence.")
	}
}
