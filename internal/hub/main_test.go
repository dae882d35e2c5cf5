//go:build unix

package hub

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/hub/hubtest"
	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/verify/format"
)

var (
	postgres      *hubtest.Postgres
	startPostgres = sync.OnceValue(func() (err error) {
		postgres, err = hubtest.NewPostgres()
		return err
	})
	log = new(memory)
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.NewJSONHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug})))
	code := m.Run()
	if postgres != nil {
		postgres.Close()
	}
	os.Exit(code)
}

type memory struct {
	sync.Mutex
	text []byte
}

func (m *memory) Write(data []byte) (int, error) {
	m.Lock()
	defer m.Unlock()
	m.text = append(m.text, data...)
	return len(data), nil
}

func (m *memory) String() string {
	m.Lock()
	defer m.Unlock()
	return string(m.text)
}

// template names a database with the tenant acme, which is made once since a commission takes most of a second.
var template = sync.OnceValues(func() (string, error) {
	name, url, err := postgres.NewDatabase()
	if err != nil {
		return "", err
	}
	h, err := team.Open(context.Background(), url, "", hubtest.Identity)
	if err != nil {
		return "", err
	}
	defer h.Close()
	return name, h.AddTenant(context.Background(), "acme")
})

// database returns the address of a copy of the template, for its ordinary owner.
func database(t *testing.T) string {
	t.Helper()
	if err := startPostgres(); errors.Is(err, hubtest.ErrNoPostgres) {
		writtest.Missing(t, err.Error())
	}
	writtest.Must(t, startPostgres())
	owner, err := template()
	writtest.Must(t, err)
	name := "copy_" + strings.ToLower(rand.Text()[:8])
	writtest.Must(t, postgres.Exec(fmt.Sprintf("CREATE DATABASE %s TEMPLATE %s OWNER %[2]s", name, owner)))
	return strings.Replace(postgres.URL(name), "//postgres:", "//"+owner+":", 1)
}

// A running replica is [Serve] inside the test.
type running struct {
	t            *testing.T
	url, metrics string
	client       *http.Client
	stop         func() error
}

func loopback(t *testing.T) string {
	port, err := hubtest.FreePort()
	writtest.Must(t, err)
	return fmt.Sprint("127.0.0.1:", port)
}

func opening(url string, identity authority.Identity) func(context.Context) (*team.Hub, error) {
	return func(ctx context.Context) (*team.Hub, error) { return team.Open(ctx, url, "", identity) }
}

func serve(t *testing.T, c Config) *running {
	t.Helper()
	c.Listen, c.MetricsListen = loopback(t), loopback(t)
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- Serve(ctx, c) }()
	r := &running{t: t, url: "http://" + c.Listen, metrics: "http://" + c.MetricsListen, client: &http.Client{Transport: new(http.Transport)}}
	r.stop = sync.OnceValue(func() error {
		r.client.CloseIdleConnections()
		cancel()
		return <-ended
	})
	t.Cleanup(func() { writtest.Must(t, r.stop()) })
	writtest.Eventually(t, "it listens", func() bool { return strings.Contains(log.String(), `"address":"`+c.Listen+`"`) })
	return r
}

// send returns the status and the body on one line, or the error.
func (r *running) send(request *http.Request) string {
	response, err := r.client.Do(request)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(response.StatusCode, " ", string(bytes.TrimSpace(body)))
}

func (r *running) request(method, path string, body io.Reader, headers ...string) *http.Request {
	request, err := http.NewRequest(method, r.url+path, body)
	writtest.Must(r.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Add(headers[i], headers[i+1])
	}
	return request
}

func (r *running) get(path string, headers ...string) string {
	return r.send(r.request(http.MethodGet, path, nil, headers...))
}

func (r *running) post(path string, c wire.Credential, body string) string {
	return r.send(r.request(http.MethodPost, path, strings.NewReader(cmp.Or(body, "{}")), "Authorization", c.Header()))
}

func (r *running) awaitReadiness(want string) {
	r.t.Helper()
	writtest.Eventually(r.t, "/readyz says "+want, func() bool { return strings.HasPrefix(r.get("/readyz"), want) })
}

func (r *running) scrape() string {
	return (&running{t: r.t, url: r.metrics, client: r.client}).get("/metrics")
}

func (r *running) awaitMetric(line string) {
	r.t.Helper()
	writtest.Eventually(r.t, "the metrics have "+line, func() bool { return strings.Contains(r.scrape()+"\n", "\nwrit_hub_"+line+"\n") })
}

func expect(t *testing.T, got, start string) {
	t.Helper()
	if !strings.HasPrefix(got, start) {
		t.Errorf("got %.300q, want %q", got, start)
	}
}

// enrol returns the credential of a new machine.
func enrol(t *testing.T, h *team.Hub) wire.Credential {
	t.Helper()
	token, err := h.Keeper("acme").Invite(t.Context(), "dev@example.com")
	writtest.Must(t, err)
	secret := rand.Text()
	record, err := h.Join(t.Context(), wire.Join{Token: token.String(), Secret: secret, Ledger: format.Name(strings.ToLower(rand.Text()))})
	writtest.Must(t, err)
	return wire.Credential{Tenant: "acme", Machine: record.Enrolment.Machine, Secret: secret}
}
