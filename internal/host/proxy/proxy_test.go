package proxy_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/writ/writ/internal/host/proxy"
)

// A rig is a proxy whose whole outside world is two servers on loopback.
type rig struct {
	client *http.Client

	mu      sync.Mutex
	hosts   []string
	address string // what every name resolves to; never really dialled
	dials   int
	refused []string
}

func locked[T any](r *rig, get func() T) T {
	r.mu.Lock()
	defer r.mu.Unlock()
	return get()
}

func newRig(t *testing.T, address string, hosts ...string) *rig {
	echo := http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		fmt.Fprint(w, request.Host, " ", len(body), request.Header.Get("Proxy-Authorization"))
	})
	servers := map[uint16]*httptest.Server{80: httptest.NewServer(echo), 443: httptest.NewTLSServer(echo)}
	t.Cleanup(servers[80].Close)
	t.Cleanup(servers[443].Close)

	r := &rig{hosts: hosts, address: address}
	p := &proxy.Proxy{
		Hosts:   func() []string { return locked(r, func() []string { return r.hosts }) },
		Refused: func(host string) { locked(r, func() any { r.refused = append(r.refused, host); return nil }) },
		Resolve: func(context.Context, string) ([]netip.Addr, error) {
			return []netip.Addr{netip.MustParseAddr(r.address)}, nil
		},
		Dial: func(_ context.Context, to netip.AddrPort) (net.Conn, error) {
			locked(r, func() any { r.dials++; return nil })
			return net.Dial("tcp", servers[to.Port()].Listener.Addr().String())
		},
	}
	front, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { front.Close() })
	go func() {
		for conn, err := front.Accept(); err == nil; conn, err = front.Accept() {
			go p.Serve(conn)
		}
	}()
	transport := servers[443].Client().Transport.(*http.Transport)
	transport.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: front.Addr().String(), User: url.UserPassword("made", "up")})
	transport.DisableKeepAlives = true
	r.client = &http.Client{Transport: transport, Timeout: 10 * time.Second}
	return r
}

// post returns the server's answer, or "refused".
func (r *rig) post(address, body string) string {
	response, err := r.client.Post(address, "text/plain", strings.NewReader(body))
	if err != nil {
		return "refused"
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return "refused"
	}
	return string(answer)
}

const documentationAddress = "203.0.113.7"

func TestOnlyListedHostsAreReached(t *testing.T) {
	r := newRig(t, documentationAddress, "example.com", "*.files.test")
	large := strings.Repeat("x", 1<<20)
	for address, want := range map[string]string{
		"https://example.com/":      "example.com 1048576",
		"http://example.com/":       "example.com 1048576",
		"http://a.b.files.test/":    "a.b.files.test 1048576",
		"http://EXAMPLE.com./":      "EXAMPLE.com. 1048576",
		"http://files.test/":        "refused",
		"http://notfiles.test/":     "refused",
		"http://sub.example.com/":   "refused",
		"https://other.test/":       "refused",
		"https://example.com:8443/": "refused",
		"http://example.com:22/":    "refused",
	} {
		if got := r.post(address, large); got != want {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
	if refused := locked(r, func() []string { return r.refused }); !slices.Contains(refused, "other.test") {
		t.Errorf("heard only of %v", refused)
	}
}

func TestTheListIsAskedAtEachRequest(t *testing.T) {
	r := newRig(t, documentationAddress, "example.com")
	before := r.post("https://example.com/", "")
	locked(r, func() any { r.hosts = nil; return nil })
	if after := r.post("https://example.com/", ""); before == "refused" || after != "refused" {
		t.Errorf("got %q, then %q", before, after)
	}
}

func TestAListedNameNeverLeadsInward(t *testing.T) {
	for _, address := range []string{
		"127.0.0.1", "0.0.0.0", "10.1.2.3", "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1",
		"::1", "fe80::1%lo", "fd00::1", "::ffff:127.0.0.1", "64:ff9b::a00:1", "2002:a00:1::",
	} {
		r := newRig(t, address, "example.com")
		if r.post("http://example.com/", "") != "refused" || locked(r, func() int { return r.dials }) != 0 {
			t.Errorf("%s was dialled", address)
		}
	}
}

func TestATunnelCannotNameAnotherSite(t *testing.T) {
	r := newRig(t, documentationAddress, "example.com")
	r.client.Transport.(*http.Transport).TLSClientConfig = &tls.Config{ServerName: "other.test", InsecureSkipVerify: true}
	if got := r.post("https://example.com/", ""); got != "refused" {
		t.Errorf("got %q", got)
	}
}
