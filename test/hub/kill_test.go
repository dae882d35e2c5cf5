//go:build unix

package hub

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/hub/hubtest"
	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/verify/format"
)

// A deployment is the built programs: two replicas behind a balancer, and the daemons of three developers.
type deployment struct {
	t          *testing.T
	database   string
	keeper     *writtest.User
	hub        *team.Hub // inside the test, for votes
	replicas   []*hubtest.Replica
	balancer   *balancer
	developers []*developer
}

func deploy(t *testing.T) *deployment {
	needPostgres(t)
	writtest.Bin = t.TempDir()
	writtest.Must(t, writtest.Build(writtest.Bin, "../../cmd/..."))
	writ := filepath.Join(writtest.Bin, "writ")
	database, url, err := postgres.NewDatabase()
	writtest.Must(t, err)
	d := &deployment{t: t, database: database, keeper: writtest.NewUser(t)}
	if out := d.keeper.Propose("run", "call", "make build"); out.Exit != 0 {
		writtest.Missing(t, "nothing can be contained here: "+out.Stderr)
	}
	d.keeper.Env = append(d.keeper.Env, "WRIT_HUB_DATABASE="+url)
	d.keeper.Writ("hub", "tenant", "add", "acme")
	for _, statement := range [][]byte{registry(), firstPolicy()} {
		guardtest.WriteFile(t, filepath.Join(d.keeper.Project, "statement"), string(statement))
		d.administer("adopt", "statement")
	}
	for _, person := range approvers {
		d.administer("role", string(person), "approver")
	}
	for range 2 {
		replica, err := hubtest.NewReplica(writ, d.keeper.Home, url)
		writtest.Must(t, err)
		t.Cleanup(replica.Kill)
		d.replicas = append(d.replicas, replica)
	}
	d.balancer = newBalancer(t, d.replicas[0].Address, d.replicas[1].Address)

	// As any other build, it would take the tenant's ledger over.
	identity := authority.Identity{Product: hubtest.Identity.Product, Code: sure(authority.Measure(writ, ""))}
	d.hub, err = team.Open(t.Context(), url, "", identity)
	writtest.Must(t, err)
	t.Cleanup(d.hub.Close)
	for range 3 {
		u := writtest.NewUser(t)
		joined := u.List("join", d.balancer.url, "--token", strings.TrimSpace(d.administer("invite", "developer@example.com")))
		d.developers = append(d.developers, &developer{User: u, id: format.Name(joined[0]["machine"].(string))})
	}
	return d
}

func (d *deployment) administer(args ...string) string {
	d.t.Helper()
	return d.keeper.Writ(slices.Concat([]string{"hub"}, args, []string{"--tenant", "acme"})...)
}

func TestKillingAReplicaAndTheDatabaseLosesAndDoublesNothing(t *testing.T) {
	d := deploy(t)
	l := startLoad(t, d.hub, d.developers)
	l.goOn(t, "at first")
	d.afterAnAcknowledgement(d.replicas[0].Kill)
	l.goOn(t, "with one replica")
	if d.balancer.served[0].Load() == 0 {
		t.Error("the replica that was killed had served nobody")
	}

	d.afterAnAcknowledgement(postgres.Kill)
	for _, developer := range d.developers {
		l.mustPass(developer, "ls src")
		l.mustPass(developer, "make build")
		if out := l.draw(developer, draw{"cloud rent", "cloud", 1}); out.Exit == 0 || !strings.Contains(out.Stderr, "must be reserved at the team's hub") {
			t.Errorf("with no database, a draw gets %+v", out)
		}
	}
	func() {
		d.balancer.gate.Lock()
		defer d.balancer.gate.Unlock()
		writtest.Must(t, postgres.Start())
		d.checkAcknowledged()
	}()
	writtest.Eventually(t, "the replica is ready again", d.replicas[1].Ready)
	l.goOn(t, "after the outage")
	l.scale.Store(largeDraws)
	writtest.Eventually(t, "draws meet the constraints", func() bool { return l.heldBack.Load() >= 10 })
	l.stop()

	for _, developer := range d.developers {
		developer.Writ("sync")
		for _, amount := range []int{4 * smallDraws, 5 * smallDraws, 4 * largeDraws, 5 * largeDraws} {
			l.draw(developer, draw{"bank transfer", "account", amount}) // so that no grant is left to hold a reservation
		}
		d.checkEvidence(developer)
	}
	l.check(t, d.database)
	d.administer("anchor", "-o", "anchor")
	d.administer("export", "-o", "tenant.writ")
	verifyTwice(d.keeper, "--anchor", "anchor", "--tenant", "acme", "tenant.writ")
	for _, replica := range d.replicas {
		if log := replica.Log(); strings.Contains(log, "panic") {
			t.Error(log)
		}
	}
	t.Logf("%d calls, %d grants used, %d draws let through and %d held back: %v", l.calls.Load(), l.grants.Load(), l.draws.Load(), l.heldBack.Load(), l.taken)
}

// afterAnAcknowledgement strikes when there is most to lose.
func (d *deployment) afterAnAcknowledgement(kill func()) {
	select {
	case <-d.balancer.witnessed:
		kill()
	case <-time.After(time.Minute):
		d.t.Fatal("the hub takes no records")
	}
}

// checkAcknowledged needs the balancer closed, so that no machine can have sent anything again.
func (d *deployment) checkAcknowledged() {
	d.hub.DB.Reset()
	for _, developer := range d.developers {
		head := d.balancer.heads[developer.id]
		if kept, err := ledger.ReaderOf(d.hub.DB.Settled(d.t.Context(), "acme", developer.id)).Reaches(head); !kept || head.Size == 0 {
			d.t.Errorf("%d records were acknowledged, and are not all there: %v", head.Size, err)
		}
	}
	own := strings.Join(copyOf(d.t, d.database, ""), "\n")
	for _, id := range d.balancer.reservations {
		if !strings.Contains(own, string(id)) {
			d.t.Errorf("the reservation %s was signed, and is not there", id)
		}
	}
}

func (d *deployment) checkEvidence(u *developer) {
	file := func(name string) string { return filepath.Join(u.Home, name) }
	u.Writ("sync")
	d.administer("checkpoint", string(u.id), "-o", file("witnessed"))
	u.Writ("anchor", "-o", file("anchor"))
	u.Writ("export", "-o", file("own.writ"))
	u.Writ("sync")
	d.administer("export", string(u.id), "-o", file("copy.writ"))
	for _, name := range []string{"own.writ", "copy.writ"} {
		if said := verifyTwice(u.User, "--anchor", file("anchor"), "--checkpoint", file("witnessed"), file(name)); !strings.Contains(said, "witnessed") {
			d.t.Errorf("the report on %s has no witness:\n%s", name, said)
		}
	}
	db, err := ledger.OpenReader(filepath.Join(u.State(), "ledger.db"))
	writtest.Must(d.t, err)
	defer db.Close()
	own, kept := recordsOf(db), copyOf(d.t, d.database, u.id)
	if !slices.Equal(own, kept) {
		d.t.Errorf("a ledger has %d records, and its copy has %d, or others", len(own), len(kept))
	}
	checkGrants(d.t, kept, int(u.granted.Load()))
}

// verifyTwice returns the report of a package that both verifiers must accept.
func verifyTwice(u *writtest.User, args ...string) string {
	u.T.Helper()
	out := u.VerifyTwice(args...)
	if out.Exit != 0 {
		u.T.Errorf("writ-verify %v: %+v", args, out)
	}
	return out.Stdout
}
