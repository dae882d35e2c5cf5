//go:build unix

package hub

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/console"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/hub/hubtest"
	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/verify/format"
)

func TestUnsafeSettingsAreRefused(t *testing.T) {
	for _, c := range []struct {
		Config
		want string
	}{
		{Config{Listen: "127.0.0.1:0"}, "<nil>"},
		{Config{Listen: "[::1]:0"}, "<nil>"},
		{Config{Listen: "8080"}, "--listen looks like"},
		{Config{Listen: ":8080", URL: "https://hub.example"}, "plain HTTP"},
		{Config{Listen: "192.0.2.1:8080", URL: "https://hub.example"}, "plain HTTP"},
		{Config{Listen: ":8080", BehindProxy: true}, "off loopback"},
		{Config{Listen: ":8080", BehindProxy: true, URL: "http://hub.example"}, "--url: the address must start with https"},
		{Config{Listen: ":8080", BehindProxy: true, URL: "https://hub.example/writ"}, "--url takes a host"},
		{Config{Listen: ":8080", BehindProxy: true, URL: "https://hub.example/"}, "<nil>"},
		{Config{Listen: ":8443", CertFile: "cert", URL: "https://hub.example"}, "<nil>"},
		{Config{Listen: "localhost:0", Provider: console.Provider{Issuer: "http://id.example"}}, "--oidc-issuer: the address must start with https"},
		{Config{Listen: "localhost:0", MachineRate: -1}, "--machine-rate"},
	} {
		expect(t, fmt.Sprint(c.check()), c.want)
	}
}

func TestTheCertificateFollowsItsFiles(t *testing.T) {
	c := Config{Open: opening(database(t), hubtest.Identity), CertFile: filepath.Join(t.TempDir(), "cert"), KeyFile: filepath.Join(t.TempDir(), "key")}
	issue := func() (trusting *http.Client, cert, key []byte) {
		public, private, _ := ed25519.GenerateKey(nil)
		self := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
		cert, certErr := x509.CreateCertificate(rand.Reader, self, self, public, private)
		key, keyErr := x509.MarshalPKCS8PrivateKey(private)
		writtest.Must(t, errors.Join(certErr, keyErr))
		cert, key = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(cert)
		return &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true, ForceAttemptHTTP2: true}}, cert, key
	}
	c.Listen = "127.0.0.1:0"
	expect(t, fmt.Sprint(Serve(t.Context(), c)), "open "+c.CertFile)

	first, cert, key := issue()
	writtest.Must(t, errors.Join(os.WriteFile(c.CertFile, cert, 0o600), os.WriteFile(c.KeyFile, key, 0o600)))
	r := serve(t, c)
	r.url, r.client = strings.Replace(r.url, "http", "https", 1), first
	expect(t, r.get("/readyz"), "200 ready")

	second, cert, key := issue()
	writtest.Must(t, os.WriteFile(c.CertFile, []byte(format.ByteOrderMark+strings.ReplaceAll(string(cert), "\n", "\r\n")), 0o600))
	writtest.Eventually(t, "half a renewal is noticed", func() bool { return strings.Contains(log.String(), c.KeyFile+" are not a certificate") })
	expect(t, r.get("/readyz"), "200 ready")
	writtest.Must(t, os.WriteFile(c.KeyFile, key, 0o600))
	r.client = second
	r.awaitReadiness("200")
}

func TestTheDatabaseMayBeDownAtStartOrLater(t *testing.T) {
	url := database(t)
	credential := enrol(t, hubtest.Open(t, url))
	wrong := Config{Listen: "127.0.0.1:0", Open: opening(strings.Replace(url, "@", "x@", 1), hubtest.Identity)}
	if err := Serve(t.Context(), wrong); err == nil || !strings.Contains(err.Error(), "password") {
		t.Errorf("a wrong password gives %v", err)
	}
	var r *running
	for range 2 {
		if postgres.Kill(); r == nil {
			r = serve(t, Config{Open: opening(url, hubtest.Identity)})
		}
		expect(t, r.get("/healthz"), "200")
		expect(t, r.get("/readyz"), "503 the hub cannot reach its database")
		expect(t, r.post(wire.SyncPath, credential, ""), `503 {"why":"the hub cannot reach its database"}`)
		writtest.Must(t, postgres.Start())
		r.awaitReadiness("200")
		writtest.Eventually(t, "a machine is heard", func() bool { return strings.HasPrefix(r.post(wire.SyncPath, credential, ""), "200") })
	}
}

func TestAnUpgradeAndItsRollBackEndWell(t *testing.T) {
	ctx, url, next := t.Context(), database(t), hubtest.Identity
	next.Code = format.Code{format.ProductName: format.KeyID.Digest([]byte("next"))}
	command, err := team.Visit(ctx, url, "", next)
	writtest.Must(t, err)
	defer command.Close()
	machines := []wire.Credential{enrol(t, hubtest.Open(t, url)), enrol(t, hubtest.Open(t, url))}
	const replaced = "another build of Writ now serves this hub"

	old := serve(t, Config{Open: opening(url, hubtest.Identity)})
	_, inviteErr := command.Keeper("acme").Invite(ctx, "dev@example.com")
	for _, err := range []error{inviteErr, command.AddTenant(ctx, "other")} {
		if !errors.Is(err, authority.ErrReplaced) {
			t.Errorf("another build's command gives %v", err)
		}
	}
	expect(t, old.get("/readyz"), "200")

	upgraded := serve(t, Config{Open: opening(url, next)})
	expect(t, upgraded.get("/readyz"), "200")
	expect(t, old.get("/readyz"), "503 "+replaced)
	expect(t, upgraded.post(wire.LeavePath, machines[0], ""), "200")
	expect(t, old.post(wire.SyncPath, machines[1], ""), "200")
	expect(t, old.post(wire.LeavePath, machines[1], ""), `503 {"why":"`+replaced)

	writtest.Must(t, upgraded.stop())
	expect(t, old.get("/readyz"), "200")
	// A replica that is killed says no goodbye.
	writtest.Must(t, command.Attend(ctx))
	_, err = command.DB.Exec(ctx, "UPDATE hub_replicas SET started = now() WHERE build = $1", string(format.Encode(next.Code)))
	writtest.Must(t, err)
	expect(t, old.get("/readyz"), "503 "+replaced)
	_, err = command.DB.Exec(ctx, "UPDATE hub_replicas SET seen = seen - $1::interval", team.ReplicaLease)
	writtest.Must(t, err)
	expect(t, old.post(wire.LeavePath, machines[1], ""), "200")
	if report, err := hubtest.Open(t, url).Keeper("acme").Export(ctx, io.Discard, ""); err != nil || !report.Verified {
		t.Errorf("the tenant's ledger gives %+v, %v", report, err)
	}

	_, err = command.DB.Exec(ctx, "INSERT INTO hub_migrations VALUES (999)")
	writtest.Must(t, err)
	expect(t, old.get("/readyz"), "503 a newer Writ has migrated")
}

func TestStoppingFinishesTheCallsUnderWay(t *testing.T) {
	url := database(t)
	credential, r := enrol(t, hubtest.Open(t, url)), serve(t, Config{Open: opening(url, hubtest.Identity), Drain: 2 * time.Second})
	body, rest := io.Pipe()
	answer, stopped := make(chan string), make(chan error)
	go func() {
		answer <- r.send(r.request(http.MethodPost, wire.SyncPath, body, "Authorization", credential.Header()))
	}()
	r.awaitMetric("body_bytes 1.6777216e+07")
	go func() { stopped <- r.stop() }()
	r.awaitReadiness("503 this replica is stopping")
	writtest.Eventually(t, "it stops listening", func() bool { return strings.Contains(r.get("/healthz"), "refused") })
	_, err := io.WriteString(rest, "{}")
	writtest.Must(t, errors.Join(err, rest.Close()))
	expect(t, <-answer, "200")
	writtest.Must(t, <-stopped)
}

func TestLogsAndMetricsKeepSecrets(t *testing.T) {
	url := database(t)
	h, r := hubtest.Open(t, url), serve(t, Config{Open: opening(url, hubtest.Identity)})
	token, err := h.Keeper("acme").Invite(t.Context(), "dev@example.com")
	writtest.Must(t, err)
	canary, credential := rand.Text(), enrol(t, h)
	expect(t, r.post(wire.JoinPath, wire.Credential{}, fmt.Sprintf(`{"token":%q,"secret":%q,"ledger":"one"}`, token, canary)), "200")
	expect(t, r.post(wire.SurveyPath+"?x="+canary, credential, ""), "200")
	expect(t, r.post(wire.SyncPath, credential, canary), "400")
	expect(t, r.post(wire.SyncPath, wire.Credential{Tenant: format.Name(canary), Machine: "m", Secret: canary}, ""), "401")
	for _, line := range []string{
		`calls_total{route="/v1/join",status="200"} 1`, `call_seconds_count{route="/v1/sync"} 2`, `refusals_total{reason="shape"} 1`, `pool_connections{state="limit"} 16`, "ready 1",
	} {
		r.awaitMetric(line)
	}
	r.get("/t/"+canary+"/queue?code="+canary, "Cookie", "session="+canary)
	if page := r.get("/metrics"); strings.Contains(page, "writ_hub") {
		t.Error("strangers can read the metrics")
	}
	for _, secret := range []string{canary, token.Secret, credential.Secret, h.DB.Config().ConnConfig.Password} {
		if strings.Contains(log.String()+r.scrape(), secret) {
			t.Errorf("%s is shown", secret)
		}
	}
	if strings.Contains(r.scrape(), "acme") || !strings.Contains(log.String(), `"tenant":"acme","machine":"`+string(credential.Machine)) {
		t.Error("a tenant belongs in the log, and not in the metrics")
	}
	for line := range strings.Lines(log.String()) {
		if !jsontext.Value(line).IsValid() {
			t.Errorf("the log has %q", line)
		}
	}
}

// front serves over TLS, with the hub's own time-outs but for that on reading.
func front(t *testing.T, s *Server, http2 bool, reading time.Duration) *running {
	server := httptest.NewUnstartedServer(nil)
	server.Config, server.EnableHTTP2 = newHTTPServer(s.Handler()), http2
	server.Config.ReadTimeout = reading
	server.StartTLS()
	t.Cleanup(server.Close)
	return &running{t: t, url: server.URL, client: server.Client()}
}

func TestPagesMayStreamOrPanic(t *testing.T) {
	pages := http.NewServeMux()
	pages.HandleFunc("/early", func(http.ResponseWriter, *http.Request) { panic("early") })
	pages.HandleFunc("/{then}", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "first")
		if w.(http.Flusher).Flush(); r.PathValue("then") == "panic" {
			panic("late")
		}
		wait, cancel := context.WithTimeout(r.Context(), 1200*time.Millisecond)
		defer cancel()
		<-wait.Done()
		fmt.Fprint(w, ", then ", r.Context().Err())
	})
	h := hubtest.Open(t, database(t))
	for _, http2 := range []bool{false, true} {
		r := front(t, &Server{Hub: h, Pages: pages}, http2, time.Second)
		expect(t, r.get("/early"), `503 {"why":"the hub met a fault`)
		if got := r.get("/panic"); strings.HasPrefix(got, "200") {
			t.Errorf("half an answer passes for a whole one: %s", got)
		}
		expect(t, r.get("/stream"), "200 first, then <nil>")
	}
}
