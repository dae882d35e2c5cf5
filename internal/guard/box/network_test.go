package box_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync/atomic"
	"testing"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/host/proxy"
	"github.com/writ/writ/internal/writtest"
)

func portOf(address string) int { return int(netip.MustParseAddrPort(address).Port()) }

func TestTheHostsLoopbackIsReachedOnlyByNeedOrGrant(t *testing.T) {
	f := newFixture(t)
	address, other := f.listen("tcp", "127.0.0.1:0"), f.listen("tcp", "127.0.0.1:0")
	call := "writ call tcp " + address
	f.fails(call, fmt.Sprintf("port %d", portOf(address)))
	f.equal(f.works(call, network), "host")
	f.fails(call, "")

	f.job.Needs.Ports = []int{portOf(address)}
	f.equal(f.works(call), "host")
	f.fails("writ call tcp "+other, "")
	f.job.Needs.Ports = nil
	f.fails(call, "")
}

func TestAServerLastsForTheRunAndCanBePublished(t *testing.T) {
	f := newFixture(t)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	writtest.Must(t, err)
	address := free.Addr().String()
	free.Close()
	fromHost := func() string {
		conn, err := net.Dial("tcp", address)
		if err != nil {
			return "refused"
		}
		defer conn.Close()
		text, _ := io.ReadAll(conn)
		return string(text)
	}

	f.works("writ answer tcp " + address + " >/dev/null 2>&1 &")
	writtest.Eventually(t, "the server answers", func() bool { return f.run("writ call tcp "+address).output == "box" })
	f.equal(fromHost(), "refused")
	f.job.Needs.Publish = []int{portOf(address)}
	f.works("true")
	f.equal(fromHost(), "box")

	f.pool.End("run")
	f.equal(fromHost(), "refused")
}

func TestHostsAreReachedThroughTheProxy(t *testing.T) {
	f := newFixture(t)
	writtest.Need(t, "curl")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Host) }))
	defer server.Close()
	f.pool.SetOutside(proxy.Proxy{
		Resolve: func(context.Context, string) ([]netip.Addr, error) {
			return []netip.Addr{netip.MustParseAddr("203.0.113.7")}, nil
		},
		Dial: func(context.Context, netip.AddrPort) (net.Conn, error) {
			return net.Dial("tcp", server.Listener.Addr().String())
		},
	})
	var opened atomic.Bool
	f.pool.Hosts = func(string) []string {
		if opened.Load() {
			return []string{"timed.test"}
		}
		return nil
	}
	f.equal(f.works("env | grep -i _proxy= || true"), "")
	f.fails("echo 'curl: (6) Could not resolve host: listed.test'; exit 6", "# writ: network")

	f.job.Needs = config.Needs{Hosts: []string{"listed.test"}}
	f.equal(f.works("curl -fsS http://listed.test/"), "listed.test")
	f.fails("curl -fsS http://timed.test/", "may not reach timed.test")
	opened.Store(true)
	f.equal(f.works("curl -fsS http://timed.test/"), "timed.test")
}

func TestDeclaredEnvFilesAreReadOnly(t *testing.T) {
	f := newFixture(t)
	f.write(".env.production", "canary")
	f.host("ln -s .env.production .env.link")
	f.job.Needs.EnvFiles = []string{".env", ".env.link"}
	f.equal(f.works("cat .env"), "SECRET_KEY=canary")
	f.fails("echo x > .env", "")
	f.fails("cat .env.link", "")
}
