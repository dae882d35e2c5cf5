package link

import (
	"context"
	"crypto/rand"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/host/durable"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/verify/format"
)

// An Invitation is what the operator brings to a join.
type Invitation struct {
	URL         string `json:"url"`
	Token       string `json:"token"`
	Authorities string `json:"authorities,omitempty"` // PEM, for a hub whose certificate the system does not trust
}

// access is the file that holds what no record may.
type access struct {
	URL         string `json:"url"`
	Secret      string `json:"secret"`
	Authorities string `json:"authorities,omitempty"`
}

func (l *Link) readAccess() (a access, err error) {
	file, err := os.ReadFile(l.Guard.Dirs.Hub())
	if err == nil && json.Unmarshal(file, &a) != nil {
		err = errors.New(l.Guard.Dirs.Hub() + " is damaged")
	}
	return a, err
}

func (l *Link) dial(join *mandate.JoinRecord) (*wire.Client, error) {
	a, err := l.readAccess()
	if err != nil {
		return nil, err
	}
	client, err := wire.NewClient(a.URL, a.Authorities)
	if err == nil {
		client.Credential = wire.Credential{Tenant: join.Enrolment.Tenant, Machine: join.Enrolment.Machine, Secret: a.Secret}
	}
	return client, err
}

// Join enrols the machine. After a lost answer the same token works again, here only.
func (l *Link) Join(ctx context.Context, invitation Invitation) error {
	l.syncing.Lock()
	defer l.syncing.Unlock()
	token, tokenErr := wire.ParseToken(invitation.Token)
	client, urlErr := wire.NewClient(invitation.URL, invitation.Authorities)
	c, err := l.Guard.Charter()
	if err := errors.Join(tokenErr, urlErr, err); err != nil {
		return err
	} else if err := errors.Join(c.CanJoin(), l.Instance.Found()); err != nil {
		return err
	} else if hold := l.Instance.Hold(); hold != nil {
		return hold
	}
	commission := l.Instance.Commission()
	if commission.Tenant != format.LocalTenant && commission.Tenant != token.Tenant {
		return &mandate.Refusal{Why: "this ledger is the tenant " + string(commission.Tenant) + "'s, and the token is for " + string(token.Tenant)}
	}
	// A secret that one server has seen is never shown to another.
	a, err := l.readAccess()
	if err != nil || a.URL != invitation.URL {
		a = access{URL: invitation.URL, Secret: rand.Text()}
	}
	a.Authorities = invitation.Authorities
	if err := durable.WriteFile(l.Guard.Dirs.Hub(), format.Encode(a), 0o600); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	name, _ := os.Hostname()
	record, err := wire.Call[mandate.JoinRecord](ctx, client, wire.JoinPath, wire.Join{Token: token.String(), Secret: a.Secret, Ledger: commission.Ledger, Name: name})
	if _, unknown := errors.AsType[x509.UnknownAuthorityError](err); unknown {
		return fmt.Errorf("%w: give the certificate of the hub's authority with --ca FILE", err)
	} else if err != nil {
		return err
	}
	if !strings.HasPrefix(string(record.Key.ID()), token.Key) || record.Enrolment.Ledger != commission.Ledger || record.Enrolment.Tenant != token.Tenant {
		return &mandate.Refusal{Why: "the server that answered is not the hub that made the token: check its address"}
	}
	record.URL = invitation.URL
	return l.Guard.Join(record)
}

// Leave ends the team's rules here, whether or not a hub can be told. If one cannot, untold says why.
func (l *Link) Leave(ctx context.Context) (untold, err error) {
	l.syncing.Lock()
	defer l.syncing.Unlock()
	s, untold := l.current()
	if err := l.Guard.Leave(); err != nil || errors.Is(untold, ErrNoHub) {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if untold == nil {
		_, untold = l.forward(ctx, s)
	}
	if untold == nil {
		_, untold = wire.Call[struct{}](ctx, s.Client, wire.LeavePath, nil)
	}
	if refusal, refused := errors.AsType[*wire.Refusal](untold); refused && (refusal.Status == http.StatusUnauthorized || refusal.Status == http.StatusForbidden) {
		untold = nil // the hub has ended the enrolment itself, or has none
	}
	return untold, os.RemoveAll(l.Guard.Dirs.Hub())
}
