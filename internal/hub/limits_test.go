//go:build unix

package hub

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"github.com/writ/writ/internal/console"
	"github.com/writ/writ/internal/hub/hubtest"
	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/internal/writtest"
)

// A watched body counts what is read of it.
type watched struct {
	io.Reader
	read int
}

func (w *watched) Read(into []byte) (int, error) {
	n, err := w.Reader.Read(into)
	w.read += n
	return n, err
}

func TestNoLargeBodyIsReadWithoutAGoodCredential(t *testing.T) {
	s := &Server{Hub: hubtest.Open(t, database(t))}
	handler, good, retired, spaces := s.Handler(), enrol(t, s.Hub), enrol(t, s.Hub), bytes.Repeat([]byte(" "), wire.MaxBody+1)
	call := func(path string, c wire.Credential, size, stated int) (status, read int) {
		body, answer := &watched{Reader: io.MultiReader(strings.NewReader("{}"), bytes.NewReader(spaces[:size-2]))}, httptest.NewRecorder()
		request := httptest.NewRequest(http.MethodPost, path, body)
		request.ContentLength, request.Header["Authorization"] = int64(stated), []string{c.Header()}
		handler.ServeHTTP(answer, request)
		return answer.Code, body.read
	}
	call(wire.SyncPath, retired, 2, 2)
	writtest.Must(t, s.Hub.Keeper("acme").Retire(t.Context(), retired.Machine))
	call(wire.SyncPath, retired, 2, 2)
	for _, path := range s.MachinePaths() {
		for _, c := range []wire.Credential{{}, {Tenant: good.Tenant, Machine: good.Machine, Secret: "guess"}, retired} {
			for _, stated := range []int{wire.MaxBody, -1} {
				if status, read := call(path, c, wire.MaxBody, stated); status/100 != 4 || read > maxJoin+1 {
					t.Errorf("%s answers %v with %d, after %d bytes", path, c, status, read)
				}
			}
		}
	}
	for _, c := range []struct{ size, stated, status, read int }{
		{wire.MaxBody, wire.MaxBody, 200, wire.MaxBody},
		{100, -1, 200, 100},
		{100, 101, 408, 100},
		{wire.MaxBody + 1, wire.MaxBody + 1, 413, 0},
		{wire.MaxBody + 2, -1, 413, wire.MaxBody + 1},
	} {
		if status, read := call(wire.SyncPath, good, c.size, c.stated); status != c.status || read != c.read {
			t.Errorf("%+v gives %d, after %d bytes", c, status, read)
		}
	}
	if !s.limits.bodies.TryAcquire(bodyBudget) {
		t.Fatal("some room was not given back")
	}
	// With all of it taken, a small call goes through and a large one waits.
	if status, _ := call(wire.SyncPath, good, 100, 100); status != 200 {
		t.Errorf("a small call gives %d", status)
	}
	done := make(chan int, 1)
	go func() { status, _ := call(wire.SyncPath, good, 1<<20, 1<<20); done <- status }()
	writtest.Eventually(t, "the call waits for room", func() bool { return !s.limits.bodies.TryAcquire(0) })
	if s.limits.bodies.Release(bodyBudget); <-done != 200 {
		t.Error("the call that waited was refused")
	}
}

func TestNoPageReadsAStrangersBody(t *testing.T) {
	pages := &console.Team{Hub: hubtest.Open(t, database(t)), URL: "https://hub.example", Life: t.Context(), Provider: console.Provider{Issuer: "http://" + loopback(t)}}
	handler := (&Server{Hub: pages.Hub, Pages: pages.Handler()}).Handler()
	for pattern := range pages.Routes() {
		for _, method := range []string{http.MethodGet, http.MethodPost} {
			body := &watched{Reader: strings.NewReader("--x--")}
			request := httptest.NewRequest(method, strings.NewReplacer("GET ", "", "POST ", "", "{$}", "", "{", "", "}", "").Replace(pattern), body)
			request.ContentLength, request.Header = 1<<20, http.Header{"Origin": {pages.URL}, "Content-Type": {"multipart/form-data; boundary=x"}}
			if handler.ServeHTTP(httptest.NewRecorder(), request); body.read > 0 {
				t.Errorf("%s reads the body of a %s", pattern, method)
			}
		}
	}
}

func TestOneCallerCannotUseUpAnothersAllowance(t *testing.T) {
	h := hubtest.Open(t, database(t))
	r, machine, colleague := front(t, &Server{Hub: h, MachineRate: 0.2, Pages: http.NotFoundHandler()}, false, patience), enrol(t, h), enrol(t, h)
	exhaust := func(what string, call func() string) {
		t.Helper()
		writtest.Eventually(t, what+" is throttled", func() bool {
			for range 50 {
				if strings.HasPrefix(call(), "429") {
					return true
				}
			}
			return false
		})
	}
	exhaust("a guesser", func() string {
		return r.post(wire.SyncPath, wire.Credential{Tenant: "acme", Machine: machine.Machine, Secret: "guess"}, "")
	})
	exhaust("a guesser of tokens", func() string { return r.post(wire.JoinPath, wire.Credential{}, "") })
	exhaust("a browser", func() string { return r.get("/") })
	expect(t, r.post(wire.SyncPath, machine, ""), "200")
	exhaust("a machine", func() string { return r.post(wire.SyncPath, machine, "") })
	expect(t, r.post(wire.SyncPath, colleague, ""), "200")
	expect(t, r.get("/readyz"), "200")
}

func TestBusyMachinesLeaveRoomForProbes(t *testing.T) {
	url := database(t)
	h, s := hubtest.Open(t, url), &Server{Hub: hubtest.Open(t, url+"&pool_max_conns=3")}
	r, machines, answers := front(t, s, false, patience), []wire.Credential{enrol(t, h), enrol(t, h), enrol(t, h)}, make(chan string, 3)
	writtest.Must(t, h.DB.In(t.Context(), "acme", func(scope *store.Scope) error {
		err := scope.Row("SELECT true FROM tenants FOR UPDATE").Scan(new(bool))
		for _, m := range machines {
			go func() { answers <- r.post(wire.LeavePath, m, "") }()
		}
		writtest.Eventually(t, "the calls wait", func() bool { return s.limits.machines.Len() == len(machines) })
		for range 10 {
			expect(t, r.get("/readyz"), "200")
		}
		return err
	}))
	for range machines {
		expect(t, <-answers, "200")
	}
}

func TestWhoseAddressIsBelieved(t *testing.T) {
	for _, c := range []struct {
		behindProxy bool
		forwarded   []string
		want        string
	}{
		{false, []string{"198.51.100.1"}, "192.0.2.1"},
		{true, nil, "192.0.2.1"},
		{true, []string{"nonsense"}, "192.0.2.1"},
		{true, []string{"203.0.113.9, 198.51.100.1"}, "198.51.100.1"},
		{true, []string{"203.0.113.9", "[::ffff:198.51.100.1]:80"}, "198.51.100.1"},
	} {
		if got := addressOf(&http.Request{RemoteAddr: "192.0.2.1:1234", Header: http.Header{"X-Forwarded-For": c.forwarded}}, c.behindProxy); got.String() != c.want {
			t.Errorf("%+v gives %s", c, got)
		}
	}
}

func TestAddressesTakeBoundedMemory(t *testing.T) {
	pages := newLimits(1).pages
	if pages.of(netip.MustParseAddr("2001:db8::1")) != pages.of(netip.MustParseAddr("2001:db8::2")) {
		t.Error("one network has several allowances")
	}
	for address, i := netip.MustParseAddr("10.0.0.0"), 0; i <= remembered; address, i = address.Next(), i+1 {
		pages.of(address)
	}
	if pages.kept.Len() != remembered {
		t.Errorf("%d are kept", pages.kept.Len())
	}
}
