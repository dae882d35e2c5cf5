package proxy

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/netip"
	"slices"
	"time"
)

// notPublic are the ranges, beyond those that netip knows, that lead inward or
// wrap an IPv4 address which might.
var notPublic = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),
	netip.MustParsePrefix("100.64.0.0/10"), // carriers and mesh VPNs
	netip.MustParsePrefix("168.63.129.16/32"),
	netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("198.18.0.0/15"),
	netip.MustParsePrefix("240.0.0.0/4"),
	netip.MustParsePrefix("::/96"),
	netip.MustParsePrefix("64:ff9b::/32"),
	netip.MustParsePrefix("2001::/32"),
	netip.MustParsePrefix("2002::/16"),
	netip.MustParsePrefix("fec0::/10"),
}

// Public reports whether an address leads outward: not to this machine, nor into a network that it is in.
func Public(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	if !address.IsGlobalUnicast() || address.IsPrivate() ||
		slices.ContainsFunc(notPublic, func(p netip.Prefix) bool { return p.Contains(address) }) {
		return false
	}
	own, err := net.InterfaceAddrs()
	return err == nil && !slices.ContainsFunc(own, func(a net.Addr) bool {
		network, ok := a.(*net.IPNet)
		return ok && network.IP.Equal(address.AsSlice())
	})
}

// connect dials the very addresses that it checked, so a second answer from DNS changes nothing.
func (p *Proxy) connect(host string, port uint16) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	addresses, err := p.resolve(ctx, host)
	if err != nil {
		return nil, err
	}
	addresses = slices.DeleteFunc(slices.Clone(addresses), func(a netip.Addr) bool { return !Public(a) })
	err = refusal(host + " has no public address")
	for _, address := range addresses {
		attempt, cancel := context.WithTimeout(ctx, max(patience/time.Duration(len(addresses)), 3*time.Second))
		var conn net.Conn
		conn, err = p.dial(attempt, netip.AddrPortFrom(address.Unmap(), port))
		cancel()
		if err == nil {
			return conn, nil
		}
	}
	return nil, err
}

func (p *Proxy) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if p.Resolve != nil {
		return p.Resolve(ctx, host)
	}
	return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
}

func (p *Proxy) dial(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
	if p.Dial != nil {
		return p.Dial(ctx, to)
	}
	return new(net.Dialer).DialContext(ctx, "tcp", to.String())
}

// serverName reads a TLS client's first message, and returns the host that it
// names, if any, with the bytes that were read.
func serverName(client io.Reader) (name string, read []byte) {
	var seen bytes.Buffer
	_ = tls.Server(eavesdropper{from: io.TeeReader(client, &seen)}, &tls.Config{
		GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
			name = hello.ServerName
			return nil, errors.ErrUnsupported
		},
	}).Handshake()
	return name, seen.Bytes()
}

// An eavesdropper is a connection that hears and never answers.
type eavesdropper struct {
	net.Conn
	from io.Reader
}

func (l eavesdropper) Read(p []byte) (int, error) { return l.from.Read(p) }
func (eavesdropper) Write([]byte) (int, error)    { return 0, io.ErrClosedPipe }

// Join carries bytes both ways until both sides are done, and closes them.
func Join(a, b net.Conn) {
	defer a.Close()
	defer b.Close()
	done := make(chan struct{})
	go func() {
		pour(a, b)
		close(done)
	}()
	pour(b, a)
	<-done
}

// pour passes on the end of the stream too, as some protocols answer only then.
func pour(to, from net.Conn) {
	_, err := io.Copy(to, from)
	if half, ok := to.(interface{ CloseWrite() error }); !ok || err != nil || half.CloseWrite() != nil {
		to.Close()
	}
}
