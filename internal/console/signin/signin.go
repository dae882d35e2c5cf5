// Package signin finds out from an OpenID Connect provider who is at a hub's console. It keeps
// nothing but in sealed cookies, so a sign-in that begins on one replica can end on another.
package signin

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/verify/format"
)

const (
	// Lifetime is how long a person stays signed in.
	Lifetime    = 12 * time.Hour
	attemptLife = 10 * time.Minute
	maxBack     = 1000 // so that an attempt fits a cookie
)

var (
	errNoProvider = &wire.Refusal{Status: http.StatusBadGateway, Why: "the identity provider cannot be reached: try again, or ask whoever runs the hub to read its log"}
	errNotBegun   = refuse("this sign-in was not begun in this browser, or took too long: begin again")
	errDeclined   = refuse("the identity provider did not sign you in: begin again")
	errNotVouched = refuse("the identity provider's answer was not accepted: begin again, or ask whoever runs the hub to read its log")
	errUnverified = refuse("the identity provider does not say that your e-mail address is verified: verify it there, and begin again")
)

func refuse(why string) error { return &wire.Refusal{Status: http.StatusUnauthorized, Why: why} }

// A Client is safe for concurrent use.
type Client struct {
	Jar
	Issuer, ID, ClientSecret string
	RedirectURL              string

	provider atomic.Pointer[oidc.Provider]
}

// An attempt is a sign-in that has begun.
type attempt struct{ State, Nonce, Verifier, Back string }

func (c *Client) attempt() Cookie[attempt] {
	return Cookie[attempt]{c.Jar, "writ-sign-in", attemptLife, c.Issuer}
}

// session does not outlast a change of provider.
func (c *Client) session() Cookie[format.Person] {
	return Cookie[format.Person]{c.Jar, "writ-session", Lifetime, c.Issuer + " " + c.ID}
}

// Person returns who is signed in, or "".
func (c *Client) Person(r *http.Request) format.Person {
	person, _ := c.session().Get(r)
	return person
}

// SignOut has the browser forget its session.
func (c *Client) SignOut(w http.ResponseWriter) { c.session().Clear(w) }

var impatient = &http.Client{Timeout: 10 * time.Second, Transport: &confidential{http.DefaultTransport}}

// confidential refuses plain HTTP off loopback, where the network could read the client's secret, and swap the keys that vouch for an admin.
// It sits under the client so that it also holds for redirects, and for the addresses that the provider names.
type confidential struct{ next http.RoundTripper }

func (c *confidential) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Scheme != "https" && !wire.IsLoopback(r.URL.Hostname()) {
		return nil, errors.New("an identity provider must be reached over https, unless it is on loopback")
	}
	return c.next.RoundTrip(r)
}

// discover waits until somebody signs in, so that a provider that is down stops nothing else.
func (c *Client) discover(ctx context.Context) (*oidc.Provider, *oauth2.Config, error) {
	provider := c.provider.Load()
	if provider == nil {
		var err error
		if provider, err = oidc.NewProvider(oidc.ClientContext(ctx, impatient), c.Issuer); err != nil {
			slog.Error("cannot reach the identity provider", "issuer", c.Issuer, "why", err)
			return nil, nil, errNoProvider
		}
		c.provider.Store(provider)
	}
	return provider, &oauth2.Config{
		ClientID: c.ID, ClientSecret: c.ClientSecret, Endpoint: provider.Endpoint(), RedirectURL: c.RedirectURL, Scopes: []string{oidc.ScopeOpenID, "email"},
	}, nil
}

// Begin sends the browser to the provider. [Client.End] will return back.
func (c *Client) Begin(w http.ResponseWriter, r *http.Request, back string) error {
	_, config, err := c.discover(r.Context())
	if err != nil {
		return err
	}
	a := attempt{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier()}
	if len(back) <= maxBack {
		a.Back = back
	}
	c.attempt().Set(w, a)
	http.Redirect(w, r, config.AuthCodeURL(a.State, oidc.Nonce(a.Nonce), oauth2.S256ChallengeOption(a.Verifier)), http.StatusSeeOther)
	return nil
}

// End signs in the browser that the provider has sent back.
func (c *Client) End(w http.ResponseWriter, r *http.Request) (back string, err error) {
	a, begun := c.attempt().Get(r)
	if !begun || subtle.ConstantTimeCompare([]byte(a.State), []byte(r.FormValue("state"))) != 1 {
		return "", errNotBegun
	}
	if c.attempt().Clear(w); r.FormValue("code") == "" {
		return a.Back, errDeclined
	}
	person, err := c.redeem(oidc.ClientContext(r.Context(), impatient), a, r.FormValue("code"))
	if err == nil {
		c.session().Set(w, person)
		slog.Info("signed in", "person", person)
	}
	return a.Back, err
}

// redeem trades a code for the address that the provider vouches for.
func (c *Client) redeem(ctx context.Context, a attempt, code string) (format.Person, error) {
	provider, config, err := c.discover(ctx)
	if err != nil {
		return "", err
	}
	var id *oidc.IDToken
	var claims struct {
		Email    string `json:"email"`
		Verified any    `json:"email_verified"` // which some providers send as a string
	}
	token, err := config.Exchange(ctx, code, oauth2.VerifierOption(a.Verifier))
	if err == nil {
		raw, _ := token.Extra("id_token").(string)
		id, err = provider.Verifier(&oidc.Config{ClientID: c.ID, Now: c.Now}).Verify(ctx, raw)
	}
	if err == nil {
		err = id.Claims(&claims)
	}
	switch {
	case err != nil:
		slog.Warn("a sign-in failed", "why", err)
		return "", errNotVouched
	case id.Nonce != a.Nonce:
		slog.Warn("a sign-in failed", "why", "the token has another sign-in's nonce")
		return "", errNotVouched
	case claims.Verified != true && claims.Verified != "true":
		return "", errUnverified
	}
	return team.ParsePerson(claims.Email)
}
