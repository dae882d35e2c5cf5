package wire

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Client calls one hub.
type Client struct {
	Credential Credential

	base *url.URL
	http *http.Client
}

// NewClient trusts the system's certificate authorities or, if there are any, only those in a PEM text.
func NewClient(address, authorities string) (*Client, error) {
	base, err := ParseURL(address)
	if err != nil {
		return nil, err
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	if authorities != "" {
		transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM([]byte(authorities)) {
			return nil, errors.New("the certificate authority's file holds no certificate in PEM")
		}
	}
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{base: base, http: &http.Client{Transport: transport, CheckRedirect: stay}}, nil
}

// Call sends a value and then any lines. A no is a [*Refusal].
func Call[Out any](ctx context.Context, c *Client, path string, in any, lines ...[]byte) (out Out, err error) {
	first, err := json.Marshal(in, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return out, err
	}
	body := bytes.Join(append([][]byte{first}, lines...), []byte("\n"))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.base.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return out, err
	}
	request.Header.Set("Authorization", c.Credential.Header())
	request.Header["Idempotency-Key"] = nil // lets the transport try again on a connection that a replica has closed
	response, err := c.http.Do(request)
	if err != nil {
		return out, fmt.Errorf("the hub at %s cannot be reached: %w", c.base.Host, errors.Unwrap(err))
	}
	defer response.Body.Close()
	// A survey of ten thousand mandates is the largest answer.
	answer := io.LimitReader(response.Body, 4*MaxBody)
	if response.StatusCode == http.StatusOK {
		if err := json.UnmarshalRead(answer, &out); err != nil {
			return out, fmt.Errorf("%s did not answer as a hub does: %w", c.base.Host, err)
		}
		return out, nil
	}
	refusal := &Refusal{Status: response.StatusCode}
	if json.UnmarshalRead(answer, refusal) != nil || refusal.Why == "" {
		return out, fmt.Errorf("%s answered with the status %d, and not as a hub does: its address is https://HOST, with no path", c.base.Host, response.StatusCode)
	} else if response.StatusCode >= http.StatusInternalServerError {
		return out, errors.New(refusal.Why)
	}
	return out, refusal
}
