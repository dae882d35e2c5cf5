package model

import (
	"bytes"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/net/http/httpproxy"

	"github.com/writ/writ/internal/host/environ"
)

// newNetwork takes its proxy from env, where http.DefaultTransport would take the process's.
func newNetwork(env []string) *http.Transport {
	proxyFor := (&httpproxy.Config{
		HTTPSProxy: environ.Get(env, "HTTPS_PROXY", "https_proxy"),
		HTTPProxy:  environ.Get(env, "HTTP_PROXY", "http_proxy"),
		NoProxy:    environ.Get(env, "NO_PROXY", "no_proxy"),
	}).ProxyFunc()
	return &http.Transport{
		Proxy:                  func(r *http.Request) (*url.URL, error) { return proxyFor(r.URL) },
		DialContext:            (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
		TLSHandshakeTimeout:    30 * time.Second,
		ForceAttemptHTTP2:      true,
		MaxResponseHeaderBytes: 1 << 20,
	}
}

// A checkedTransport lets an SDK see only whole, bounded, successful responses. So no redirect is ever followed,
// and failures are read in one place, with the headers that Google's SDK would drop.
type checkedTransport struct{ next http.RoundTripper }

func (t checkedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Header.Get(geminiKeyHeader) == geminiNoKey {
		request = request.Clone(request.Context())
		request.Header.Del(geminiKeyHeader)
	}
	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, &networkError{err}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, MaxReply+1))
	switch {
	case response.StatusCode/100 != 2:
		return nil, &statusError{code: response.StatusCode, header: response.Header, body: body}
	case err != nil:
		return nil, &networkError{err}
	case len(body) > MaxReply:
		return nil, errTooLarge
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

// A networkError is a request that got no whole response.
type networkError struct{ error }

// passing is true of a connection that broke, and false of one that could not be made or trusted.
func (e *networkError) passing() bool {
	if op, ok := errors.AsType[*net.OpError](e.error); ok && (op.Op == "dial" || op.Op == "proxyconnect") {
		return false
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](e.error)
	return !untrusted
}
