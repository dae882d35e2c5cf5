// Package proxy is an HTTP proxy that reaches only the public hosts on a list.
// It adds nothing to a request, and does not look inside TLS.
package proxy

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"time"
)

const (
	patience  = 30 * time.Second // for a request's head, and for connecting
	maxHeader = 64 << 10
)

// A Proxy serves connections from a box.
type Proxy struct {
	// Hosts lists exact names and *.suffix patterns. It is asked at each request.
	Hosts func() []string
	// Refused, if set, hears of each host that was asked for and is not listed.
	Refused func(host string)

	// Resolve and Dial stand in for the real network when they are set.
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, to netip.AddrPort) (net.Conn, error)
}

// A refusal is the proxy's own decision, where other errors are the network's.
type refusal string

func (r refusal) Error() string { return string(r) }

// Serve answers one request or carries one tunnel, and closes the connection.
func (p *Proxy) Serve(client net.Conn) {
	defer client.Close()
	limited := &io.LimitedReader{R: client, N: maxHeader}
	buffered := bufio.NewReader(limited)
	_ = client.SetReadDeadline(time.Now().Add(patience))
	request, err := http.ReadRequest(buffered)
	if err != nil {
		reply(client, http.StatusBadRequest, err)
		return
	}
	server, err := p.open(request)
	if _, refused := errors.AsType[refusal](err); refused {
		reply(client, http.StatusForbidden, err)
		return
	} else if err != nil {
		reply(client, http.StatusBadGateway, err)
		return
	}
	defer server.Close()

	if request.Method == http.MethodConnect {
		_, _ = io.WriteString(client, "HTTP/1.1 200 Connection established\r\n\r\n")
		_ = client.SetReadDeadline(time.Now().Add(patience))
		// One address often serves many sites, and the name in the handshake picks among them.
		name, hello := serverName(buffered)
		if p.admit(name) != nil {
			return
		}
		pending, _ := buffered.Peek(buffered.Buffered())
		if _, err := server.Write(append(hello, pending...)); err == nil {
			_ = client.SetReadDeadline(time.Time{})
			Join(client, server)
		}
		return
	}
	limited.N = math.MaxInt64
	_ = client.SetReadDeadline(time.Time{})
	forward(request, client, server)
}

// open connects to the host that a request names: HTTPS by tunnel, HTTP in the clear.
func (p *Proxy) open(request *http.Request) (net.Conn, error) {
	host := request.URL.Hostname()
	if err := p.admit(host); err != nil {
		return nil, err
	}
	switch port := cmp.Or(request.URL.Port(), "80"); {
	case request.Method == http.MethodConnect && port == "443":
		return p.connect(host, 443)
	case request.URL.Scheme == "http" && port == "80":
		return p.connect(host, 80)
	}
	return nil, refusal("only HTTP on port 80 and HTTPS on port 443 are let through")
}

func (p *Proxy) admit(host string) error {
	if Listed(p.Hosts(), host) {
		return nil
	}
	if p.Refused != nil && host != "" {
		p.Refused(host)
	}
	return refusal(fmt.Sprintf("%q is not among the hosts that this box may reach", host))
}

// Listed reports whether a host is one of the names, or lies below a *.suffix.
func Listed(patterns []string, host string) bool {
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	for _, pattern := range patterns {
		suffix, wild := strings.CutPrefix(strings.ToLower(pattern), "*.")
		if wild && strings.HasSuffix(host, "."+suffix) || !wild && host != "" && host == suffix {
			return true
		}
	}
	return false
}

// forward sends one request and no more, since the next could name another host.
func forward(request *http.Request, client, server net.Conn) {
	for _, header := range []string{"Connection", "Keep-Alive", "Upgrade", "Expect", "Proxy-Connection", "Proxy-Authorization"} {
		request.Header.Del(header)
	}
	request.Close = true
	if request.Write(server) != nil {
		return
	}
	go func() {
		// A client that has gone must not leave the proxy waiting on a silent server.
		_, _ = io.Copy(io.Discard, client)
		server.Close()
	}()
	_, _ = io.Copy(client, server)
}

// Banner begins the body of each answer that the proxy makes itself.
const Banner = "writ proxy: "

func reply(client io.Writer, status int, why error) {
	body := Banner + why.Error() + "\n"
	fmt.Fprintf(client, "HTTP/1.1 %d %s\r\nContent-Type: text/plain\r\nContent-Length: %d\r\nConnection: close\r\n\r\n%s",
		status, http.StatusText(status), len(body), body)
}
