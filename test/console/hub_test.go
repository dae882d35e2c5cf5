//go:build unix

package console

import (
	"crypto/rand"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/cloudflare/circl/sign/mldsa/mldsa87"
	"github.com/oauth2-proxy/mockoidc"

	"github.com/writ/writ/internal/console"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/guard/mandate/draft"
	"github.com/writ/writ/internal/hub"
	"github.com/writ/writ/internal/hub/hubtest"
	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/format"
)

// The people of acme, and the admin of the tenant called other. Whatever has "canary" in it is acme's alone.
const (
	viewer   = "viewer@example.com"
	approver = "approver@example.com"
	admin    = "admin@example.com"
	owner    = "canary-owner@example.com"
	outsider = "outsider@example.net"
	unlisted = "canary-bystander@example.com"
)

const (
	twoMustAgree = `@review("high") @approvers("2") @independent forbid(principal, action, resource) when { context.command like "bank *" };`
	ownerWillDo  = `@review("medium") forbid(principal, action, resource) when { context.command like "purse *" };`
)

// A hubScene is two replicas that take turns at one address, an identity provider, and a real machine of acme's.
type hubScene struct {
	url, database string
	pages         *console.Team
	provider      *mockoidc.MockOIDC
	ahead         atomic.Int64 // how far the replicas' clocks are
	acme          team.Member
	root          *authority.Root
	machine       *writtest.User
}

func TestHub(t *testing.T) {
	t.Parallel()
	slog.SetLogLoggerLevel(slog.LevelError) // or each call would be logged
	s := newHubScene(t)
	t.Run("SignIn", s.testSignIn)
	t.Run("Cookies", s.testCookies)
	t.Run("Quorum", s.testQuorum)
	t.Run("Pages", s.testPages)
	t.Run("EveryRoute", s.testEveryRoute)
	t.Run("TheProgram", s.testTheProgram)
}

func newHubScene(t *testing.T) *hubScene {
	s := &hubScene{database: hubtest.Start(t).Database(t)}
	var err error
	s.provider, err = mockoidc.Run()
	writtest.Must(t, err)
	t.Cleanup(func() { _ = s.provider.Shutdown() })

	var replicas [2]http.Handler
	var turn atomic.Uint32
	front := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { replicas[turn.Add(1)%2].ServeHTTP(w, r) }))
	s.url = "http://" + front.Listener.Addr().String()
	for i := range replicas {
		s.pages = &console.Team{
			Hub: hubtest.Open(t, s.database), URL: s.url, Life: t.Context(), Now: func() time.Time { return time.Now().Add(time.Duration(s.ahead.Load())) },
			Provider: console.Provider{Issuer: s.provider.Issuer(), ClientID: s.provider.ClientID, ClientSecret: s.provider.ClientSecret},
		}
		replicas[i] = (&hub.Server{Hub: s.pages.Hub, Pages: s.pages.Handler()}).Handler()
	}
	front.Start()
	t.Cleanup(front.Close)

	for tenant, roles := range map[format.Name]map[format.Person]team.Role{
		"acme":  {viewer: team.Viewer, approver: team.Approver, owner: team.Approver, admin: team.Admin, unlisted: team.Viewer},
		"other": {outsider: team.Admin},
	} {
		writtest.Must(t, s.pages.Hub.AddTenant(t.Context(), tenant))
		for person, role := range roles {
			writtest.Must(t, s.pages.Hub.Keeper(tenant).SetRole(t.Context(), person, role))
		}
	}
	s.acme = s.pages.Hub.Keeper("acme")
	s.root, err = authority.NewRoot()
	writtest.Must(t, err)
	writtest.Must(t, s.acme.Adopt(t.Context(), s.sign(t, format.Body{Registry: &format.Registry{
		Serial: 1, Roots: []format.ListedRoot{{ID: s.root.Public.ID(), Name: "treasury"}}, Resources: []format.Resource{{Funds: "100", Name: "canary-account"}},
		Actions: []format.Mapping{
			{Amount: "0", Argument: "--amount", Command: []string{"bank", "transfer"}, Kind: "transfer", Resource: "canary-account"},
			{Amount: "0", Argument: "--amount", Command: []string{"purse", "pay"}, Kind: "payment", Resource: "canary-account"},
		},
		Constraints: []format.Constraint{{Amount: "25", From: draft.Earliest, Until: draft.Latest, Name: "reserve", Resource: "canary-account", Root: "treasury", Type: "floor"}},
	}})))
	writtest.Must(t, s.acme.Adopt(t.Context(), s.sign(t, format.Body{Policy: &format.TeamPolicy{
		Profile: "standard", Serial: 1, Sources: []format.Source{{Layer: "team", Path: "bank.cedar", Text: twoMustAgree + ownerWillDo}},
	}})))

	token, err := s.acme.Invite(t.Context(), owner)
	writtest.Must(t, err)
	s.machine = writtest.NewUser(t)
	s.machine.Writ("join", s.url, "--token", token.String())
	return s
}

func (s *hubScene) sign(t *testing.T, body format.Body) []byte {
	body.Tenant = "acme"
	statement := format.Statement{Body: body}
	writtest.Must(t, s.root.Endorse(&statement))
	return format.Encode(statement)
}

func (s *hubScene) mandateFor(t *testing.T, holder string) []byte {
	return s.sign(t, format.Body{Mandate: &format.Mandate{
		Holder: holder, Kinds: []format.Name{"transfer"}, Limits: []format.Limit{{Each: "40", Resource: "canary-account", Total: "80"}},
		NotBefore: draft.Earliest, NotAfter: "2999-01-01T00:00:00.000000Z", Workspaces: []string{"/srv/books"},
	}})
}

// ask leaves a request in the team's queue, and returns it.
func (s *hubScene) ask(t *testing.T, command string) *team.Request {
	t.Helper()
	out := s.machine.Propose("run", rand.Text(), command)
	s.machine.Writ("sync")
	queue, err := s.acme.Queue(t.Context())
	if err != nil || len(queue) == 0 {
		t.Fatalf("nothing waits after %+v: %v", out, err)
	}
	return queue[len(queue)-1]
}

// fork enrols a machine that at once owns up to another history.
func (s *hubScene) fork(t *testing.T, name string) {
	token, err := s.acme.Invite(t.Context(), owner)
	writtest.Must(t, err)
	secret := rand.Text()
	joined, err := s.pages.Hub.Join(t.Context(), wire.Join{Token: token.String(), Secret: secret, Ledger: "rewritten", Name: name})
	writtest.Must(t, err)
	apart := wire.Sync{Apart: true, Checkpoint: &verify.SignedCheckpoint{
		Checkpoint: format.Checkpoint{Commission: format.KeyID.Digest(nil), Time: format.TimeOf(time.Now())}, Signature: make([]byte, mldsa87.SignatureSize),
	}}
	if _, _, err = s.pages.Hub.Machine(wire.Credential{Tenant: "acme", Machine: joined.Enrolment.Machine, Secret: secret}).Sync(t.Context(), apart, nil); !errors.Is(err, team.ErrForked) {
		t.Fatalf("the machine is not flagged: %v", err)
	}
}

// next says whom the provider will vouch for.
func (s *hubScene) next(person string) {
	s.provider.QueueUser(&mockoidc.MockUser{Subject: person, Email: person, EmailVerified: true})
}

// client is signed in, unless the person is "". Its paths are from the hub's root.
func (s *hubScene) client(t *testing.T, person string) *client {
	t.Helper()
	c := stranger(t, s.url+"/")
	if person != "" {
		s.next(person)
		if got := c.get("sign-in"); got.StatusCode != http.StatusOK {
			t.Fatalf("signing in: %s\n%s", got.Status, got.Text)
		}
	}
	return c
}

// browser follows a link to one of acme's pages, and signs in on the way.
func (s *hubScene) browser(t *testing.T, person, page string) *rig {
	t.Helper()
	r := newBrowser(&writtest.User{T: t})
	r.base = s.url + "/t/acme/"
	r.must(r.tab.Do(chromedp.Navigate(r.base + page)))
	s.next(person)
	r.click("main .button")
	r.see("Sign out")
	r.until("location.href === %s", r.base+page)
	return r
}

func yesTo(r *team.Request) url.Values {
	return url.Values{"id": {r.Key()}, "hash": {r.ActionHash}, "choice": {"once"}}
}
