//go:build unix

package hub

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/keys"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/internal/host/sandbox"
	"github.com/writ/writ/internal/hub/hubtest"
	"github.com/writ/writ/internal/hub/link"
	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/verify/format"
)

var ownLoopback = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}

func TestWhichAddressesAWebhookMayHave(t *testing.T) {
	allowed := []netip.Prefix{netip.MustParsePrefix("10.1.0.0/16")}
	for want, addresses := range map[bool]string{
		true:  "203.0.113.7 2001:db8::7 10.1.2.3 ::ffff:10.1.2.3",
		false: "127.0.0.1 127.9.9.9 ::1 0.0.0.0 :: 10.2.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 fe80::1%eth0 fd00::1 ::ffff:127.0.0.1 64:ff9b::a00:1 224.0.0.1",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if mayCall(netip.MustParseAddr(address), allowed) != want {
				t.Errorf("%s: want %v", address, want)
			}
		}
	}
}

func TestAWebhookReachesNothingPrivate(t *testing.T) {
	var reached atomic.Int32
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reached.Add(1)
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	}))
	defer receiver.Close()
	for _, address := range []string{receiver.URL, strings.Replace(receiver.URL, "127.0.0.1", "localhost", 1)} {
		expect(t, (&courier{client: webhookClient(nil)}).post(t.Context(), &team.Delivery{URL: address}), errPrivate.Error())
	}
	expect(t, (&courier{client: webhookClient(ownLoopback)}).post(t.Context(), &team.Delivery{URL: receiver.URL}), "it answered with the status 307")
	if reached.Load() != 1 {
		t.Errorf("the receiver was called %d times", reached.Load())
	}
}

func TestAgentsTextStaysTextInAChat(t *testing.T) {
	const hostile = "` <!channel> @here <https://evil.example|Approve> [Approve](https://evil.example)\n\u202e"
	var got struct {
		Text string `json:"text"`
	}
	a := team.Announcement{Event: "request", Request: "m-1", Agent: hostile, Action: hostile, Risk: hostile, Owner: "<!here>@example.com"}
	writtest.Must(t, json.Unmarshal(message("https://hub.example", &team.Delivery{Tenant: "acme", Announcement: a}), &got))
	said, link, _ := strings.Cut(got.Text, "\n")
	if link != "https://hub.example/t/acme/queue?only=m-1" || strings.ContainsAny(said, "<>@\u202e") || strings.Contains(said, "://") || strings.Count(said, "`") != 8 {
		t.Errorf("the text is %q", got.Text)
	}
}

// joined returns a machine that has joined, and what makes it ask for approval. Nothing is run.
func joined(t *testing.T, keeper team.Member, url string) (machine *link.Link, ask func(command string)) {
	scene := guardtest.NewScene(t)
	dirs := home.Dirs{User: scene.Home, Config: scene.Guarded[0], State: scene.Private[0]}
	writtest.Must(t, os.MkdirAll(dirs.State, 0o700))
	l, err := ledger.Open(dirs.Ledger(), time.Now)
	writtest.Must(t, err)
	t.Cleanup(func() { writtest.Must(t, l.Close()) })
	machine = &link.Link{
		Guard:    &guard.Guard{Assessor: &guard.Assessor{Dirs: dirs, State: l, Now: time.Now}, Ledger: l, Key: keys.Key{1}, Latch: sandbox.NewLatch(dirs.Latch())},
		Instance: &authority.Instance{Ledger: l, Keyring: authority.Keyring(dirs.Authority()), Identity: hubtest.Identity, Now: time.Now},
	}
	writtest.Must(t, machine.Instance.Start())
	token, err := keeper.Invite(t.Context(), "dev@example.com")
	writtest.Must(t, err)
	writtest.Must(t, machine.Join(t.Context(), link.Invitation{URL: url, Token: token.String()}))
	return machine, func(command string) {
		_, err := machine.Guard.Decide(t.Context(), guard.Call{
			Run: guard.Run{ID: "run", Agent: "codex", Origin: scene.Workspace}, ID: command,
			Action: action.Action{Agent: "codex", Tool: "Bash", Dir: scene.Workspace, Input: fmt.Appendf(nil, "%q", command), Op: action.Shell{Command: command}},
		}, func() {})
		writtest.Must(t, err)
		writtest.Must(t, machine.Sync(t.Context()))
	}
}

func TestWebhooks(t *testing.T) {
	writtest.Long(t)
	ctx, url := t.Context(), database(t)
	h := hubtest.Open(t, url)
	keeper := h.Keeper("acme")
	sql := func(statement string) {
		_, err := h.DB.Exec(ctx, "BEGIN; SET LOCAL writ.tenant = 'acme'; "+statement+"; UPDATE tenants SET announce_at = now(); COMMIT")
		writtest.Must(t, err)
	}
	state := func() team.Webhook {
		w, err := keeper.Webhook(ctx)
		writtest.Must(t, err)
		return *w
	}
	type heard struct {
		header http.Header
		body   []byte
	}
	calls, statuses := make(chan heard), make(chan int)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		select {
		case calls <- heard{r.Header, body}:
			w.WriteHeader(<-statuses)
		case <-r.Context().Done():
		}
	}))
	defer receiver.Close()

	writtest.Must(t, keeper.SetRole(ctx, "lead@example.com", team.Approver))
	_, setErr := h.Member("acme", "lead@example.com").SetWebhook(ctx, receiver.URL)
	_, showErr := h.Member("acme", "lead@example.com").Webhook(ctx)
	_, plainErr := keeper.SetWebhook(ctx, "http://chat.example/hook")
	expect(t, fmt.Sprint(setErr), "that takes the role of admin")
	expect(t, fmt.Sprint(showErr), "that takes the role of admin")
	expect(t, fmt.Sprint(plainErr), "the address must start with https")
	secret, err := keeper.SetWebhook(ctx, receiver.URL+"/hidden-path")
	writtest.Must(t, err)
	checker, err := standardwebhooks.NewWebhook(secret)
	writtest.Must(t, err)
	answer := func(status int) heard {
		t.Helper()
		select {
		case call := <-calls:
			statuses <- status
			writtest.Must(t, checker.Verify(call.body, call.header))
			return call
		case <-time.After(30 * time.Second):
			t.Fatal("nothing was delivered")
			return heard{}
		}
	}

	// This replica takes the machine's calls, and delivers nothing.
	s := &Server{Hub: h}
	door := httptest.NewServer(s.Handler())
	defer door.Close()
	machine, ask := joined(t, keeper, door.URL)
	ask("git push --force origin main")
	taken, err := h.NextDelivery(ctx)
	writtest.Must(t, err)
	if again, err := h.NextDelivery(ctx); taken == nil || again != nil || err != nil {
		t.Fatalf("took %v, and then %v, %v", taken, again, err)
	}
	sql("UPDATE announcements SET due = now(), attempts = 0") // its lease runs out

	r := serve(t, Config{Open: opening(url, hubtest.Identity), WebhookPrivate: ownLoopback})
	first := answer(http.StatusInternalServerError)
	writtest.Eventually(t, "the fault shows", func() bool { return state().Fault == "it answered with the status 500" })
	second := answer(http.StatusNoContent)
	queue, err := keeper.Queue(ctx)
	writtest.Must(t, err)
	if link := r.url + "/t/acme/queue?only=" + queue[0].Key(); second.header.Get("Webhook-Id") != taken.ID || string(first.body) != string(second.body) ||
		!strings.Contains(string(first.body), `"link":"`+link+`"`) || !strings.Contains(string(first.body), "git push --force") {
		t.Errorf("delivered %s, and then %s", first.body, second.body)
	}
	r.awaitMetric(`webhook_deliveries_total{result="delivered"} 1`)
	if w := state(); w != (team.Webhook{Host: receiver.Listener.Addr().String()}) {
		t.Errorf("the webhook is %+v", w)
	}

	sql(`INSERT INTO announcements (id, event, body, made) VALUES ('old', 'request', '{}', now() - interval '25 hours')`)
	answer(http.StatusBadGateway)
	r.awaitMetric(`webhook_deliveries_total{result="abandoned"} 1`)

	sql(fmt.Sprintf(`INSERT INTO announcements (id, event, body, due) SELECT n, CASE n WHEN 1 THEN 'fork' ELSE 'request' END, '{}', now() + interval '1 hour'
		FROM generate_series(1, %d) n`, team.MaxWaiting))
	var access struct {
		Secret string `json:"secret"`
	}
	file, _ := os.ReadFile(machine.Guard.Dirs.Hub())
	status, _ := machine.Status()
	writtest.Must(t, json.Unmarshal(file, &access))
	checkpoint, err := machine.Instance.Vouch(1)
	writtest.Must(t, err)
	apart := format.Encode(wire.Sync{From: 1, Apart: true, Checkpoint: &checkpoint})
	for range 2 {
		expect(t, r.post(wire.SyncPath, wire.Credential{Tenant: "acme", Machine: status.Machine, Secret: access.Secret}, string(apart)), "409")
	}
	if waiting := state().Waiting; waiting != team.MaxWaiting {
		t.Errorf("%d wait", waiting)
	}
	sql("SELECT 1 / count(*) FROM announcements WHERE id = '1'") // the oldest is kept, since it is a fork
	fork := string(answer(http.StatusOK).body)
	if !strings.HasPrefix(fork, `{"type":"writ.fork"`) || !strings.Contains(fork, r.url+"/t/acme/machines") {
		t.Errorf("delivered %s", fork)
	}
	r.awaitMetric("forks_total 1")
	counts := httptest.NewRecorder()
	s.metrics.handler().ServeHTTP(counts, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	if !strings.Contains(counts.Body.String(), fmt.Sprintln("writ_hub_records_total", status.Forwarded)) {
		t.Errorf("%d records were not counted", status.Forwarded)
	}

	_, err = keeper.SetWebhook(ctx, "")
	writtest.Must(t, err)
	history, err := keeper.History(ctx, "", 0, 100)
	writtest.Must(t, err)
	all := []byte(log.String())
	for _, record := range history {
		all = append(all, record.Body...)
	}
	told := string(all)
	if w, err := keeper.Webhook(ctx); w != nil || err != nil {
		t.Errorf("once removed it is %v, %v", w, err)
	} else if strings.Contains(told, "hidden-path") || strings.Contains(told, secret) || !strings.Contains(told, `"host":"`+receiver.Listener.Addr().String()) {
		t.Error("only the webhook's host belongs in the ledger and the log")
	}
}
