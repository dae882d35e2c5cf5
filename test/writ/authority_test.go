package writ_test

import (
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/writ/writ/internal/writtest"
)

// An owner is a user whose ledger is signed, with programs of their own to upgrade.
type owner struct {
	*writtest.User
	t *testing.T
}

func newOwner(t *testing.T, init ...string) owner {
	t.Parallel()
	o := owner{strictUser(t), t}
	o.Bin = filepath.Join(t.TempDir(), "bin")
	o.copy(writtest.Bin, o.Bin)
	o.Writ(append([]string{"init", "--yes", "--agent", "codex"}, init...)...)
	return o
}

func (o owner) copy(from, to string) {
	o.t.Helper()
	writtest.Must(o.t, os.RemoveAll(to))
	writtest.Must(o.t, exec.Command("cp", "-a", from, to).Run())
}

// upgrade changes a program's bytes, and nothing that it does.
func (o owner) upgrade(program string) {
	path := filepath.Join(o.Bin, program)
	data, err := os.ReadFile(path)
	writtest.Must(o.t, err)
	writtest.Must(o.t, os.WriteFile(path+".next", append(data, 0), 0o700))
	writtest.Must(o.t, os.Rename(path+".next", path))
}

func (o owner) expect(exit int, text, program string, args ...string) {
	o.t.Helper()
	if out := o.Run("", program, args...); out.Exit != exit || !strings.Contains(out.Stdout+out.Stderr, text) {
		o.t.Fatalf("%s %v: want exit %d and %q, got %+v", program, args, exit, text, out)
	}
}

// verdict verifies a package against the anchor as it is now.
func (o owner) verdict(text string, args ...string) {
	o.t.Helper()
	o.Writ("anchor", "-o", "anchor.json")
	exit := 1
	if !strings.Contains(text, "[") && !strings.HasPrefix(text, "breach") {
		exit = 0
	}
	o.expect(exit, text, "writ-verify", append([]string{"--anchor", "anchor.json"}, args...)...)
}

func (o owner) works() { o.t.Helper(); allowed(o.t, o.Propose("run", "call", "ls")) }

func (o owner) isHeld(why string) {
	o.t.Helper()
	refused(o.t, o.Propose("run", "call", "ls"), why)
	o.expect(1, why, "writ", "status")
	o.expect(1, why, "writ", "export", "-o", "held.writ")
	if _, err := os.Stat(filepath.Join(o.Project, "held.writ")); err == nil {
		o.t.Fatal("a failed export left a file")
	}
}

func (o owner) commission(member string) string {
	return o.List("authority", "show")[0]["commission"].(map[string]any)[member].(string)
}

func TestAChangedProgramDecidesNothingUntilItIsAccepted(t *testing.T) {
	writtest.Long(t)
	o := newOwner(t)
	o.Writ("export", "-o", "before.writ")
	for program, accept := range map[string][]string{"writ": {"authority", "upgrade"}, "writ-hook": {"init", "--yes", "--agent", "codex"}} {
		o.upgrade(program)
		o.isHeld("writ authority upgrade")
		o.expect(1, "--upgrade", "writ", "authority", "renew")
		o.Writ(accept...)
		o.works()
	}
	o.Writ("export", "-o", "after.writ")
	o.verdict("extends", "--checkpoint", "before.writ", "after.writ")
	o.verdict("verified", "before.writ")

	// Another build may look on, and does not unseat the commissioned one.
	commissioned, daemon := o.Bin, daemonID(o.User)
	o.Bin = writtest.Bin
	if daemonID(o.User) != daemon {
		t.Error("a build that is not commissioned replaced the daemon")
	}
	refused(t, o.Propose("run", "call", "ls"), "not the ones that were commissioned")
	o.Writ("stop")
	o.expect(1, "held", "writ", "status")
	o.Bin = commissioned
	o.works()
}

func TestARevokedKeyKeepsItsOldPackagesAndSignsNoNewOnes(t *testing.T) {
	writtest.Long(t)
	o := newOwner(t)
	o.Writ("export", "-o", "honest.writ")
	o.Writ("stop")

	// A thief takes the whole state, and is set up to use it.
	stolen := filepath.Join(t.TempDir(), "state")
	o.copy(o.State(), stolen)
	o.Writ("export", "-o", "thiefs.writ")
	o.Writ("stop")
	for _, name := range []string{"ledger.db", "authority/checkpoint"} {
		o.copy(filepath.Join(stolen, name), filepath.Join(o.State(), name))
	}
	o.verdict("verified", "thiefs.writ")

	o.expect(1, "is not the id of a key", "writ", "authority", "revoke", "0123456789")
	o.expect(0, "The anchor is new", "writ", "authority", "revoke", o.commission("key")[:16])
	o.works()
	o.Writ("export", "-o", "later.writ")
	o.verdict("[revoked", "thiefs.writ")
	o.verdict("verified", "honest.writ")
	o.verdict("[forked", "--checkpoint", "thiefs.writ", "later.writ")

	o.copy(filepath.Join(o.Project, "anchor.json"), filepath.Join(o.Project, "old-anchor.json"))
	o.Writ("authority", "revoke", o.commission("root"))
	o.Writ("export", "-o", "last.writ")
	o.verdict("verified", "later.writ")
	o.verdict("extends", "--checkpoint", "honest.writ", "last.writ")
	o.expect(1, "[unknown-root", "writ-verify", "--anchor", "old-anchor.json", "last.writ")
	if keys, _ := filepath.Glob(filepath.Join(o.State(), "authority/*.key")); len(keys) != 2 {
		t.Errorf("the keys left are %v", keys)
	}
}

func TestARolledBackLedgerIsNotWrittenUntilTheLossIsAdmitted(t *testing.T) {
	writtest.Long(t)
	o := newOwner(t)
	ledger, backup := filepath.Join(o.State(), "ledger.db"), filepath.Join(t.TempDir(), "ledger.db")
	o.Writ("approve", requestID(o.Propose("run", "call", "make")))
	o.Writ("stop")
	o.copy(ledger, backup)
	allowed(t, o.Propose("run", "call", "make"))
	o.Writ("checkpoint", "-o", "kept.checkpoint")
	o.Writ("stop")

	o.copy(backup, ledger)
	records := len(o.List("log"))
	o.isHeld("writ authority recover")
	o.expect(1, "recover", "writ", "authority", "rotate")
	o.expect(1, "recover", "writ", "init", "--yes")
	if now := len(o.List("log")); now != records {
		t.Fatalf("the ledger went from %d records to %d", records, now)
	}
	o.expect(0, "admits the loss", "writ", "authority", "recover")
	refused(t, o.Propose("run", "call", "make"), "holding") // the grant that the backup brought back
	o.Writ("export", "-o", "after.writ")
	o.verdict("losses admitted: 1", "after.writ")
	o.verdict("[forked", "--checkpoint", "kept.checkpoint", "after.writ")
}

func TestALostLedgerTakesNeitherTheRootNorARevocationWithIt(t *testing.T) {
	writtest.Long(t)
	o := newOwner(t, "--tenant", "acme")
	o.Writ("authority", "revoke", o.commission("key"))
	anchor := o.Writ("anchor")
	o.expect(2, "Writ's own files", "writ", "export", "-o", filepath.Join(o.State(), "ledger.db"))
	o.Writ("stop")
	writtest.Must(t, os.Remove(filepath.Join(o.State(), "ledger.db")))
	o.isHeld("the ledger has 0 records")
	o.Writ("authority", "recover")
	// The result of a call that was decided in what is lost.
	o.Run(strings.Replace(o.Payload("run", "earlier", "Bash", nil), "PreToolUse", "PostToolUse", 1), "writ-hook", "codex", "post")
	o.Writ("export", "-o", "evidence.writ")
	o.verdict("has only the result (calls: 1)", "--tenant", "acme", "evidence.writ")
	if o.Writ("anchor") != anchor {
		t.Error("the anchor has changed")
	}
}

func TestACopyOfTheStateIsNotASecondInstance(t *testing.T) {
	writtest.Long(t)
	o := newOwner(t)
	before := o.commission("key")
	o.Writ("stop")
	writtest.Must(t, os.Rename(o.State(), o.State()+".moved"))
	o.copy(o.State()+".moved", o.State())
	o.isHeld("is a copy")
	if o.Writ("authority", "rotate"); o.commission("key") == before {
		t.Error("the copy goes on with the original's key")
	}
	o.works()
}

func TestAPassphraseGuardsTheRoot(t *testing.T) {
	writtest.Long(t)
	passphrase := filepath.Join(t.TempDir(), "passphrase")
	writtest.Must(t, os.WriteFile(passphrase, []byte("\uFEFFcorrect horse\r\n"), 0o600))
	o := newOwner(t, "--tenant", "acme")
	o.expect(0, "revokes "+o.commission("root")[:16], "writ", "init", "--yes", "--custody", "passphrase", "--passphrase-file", passphrase)
	o.Writ("export", "-o", "evidence.writ")
	o.verdict("custody passphrase", "--custody", "passphrase,offline", "--tenant", "acme", "evidence.writ")
	o.verdict("[wrong-custody", "--custody", "offline", "evidence.writ")

	o.expect(2, "--passphrase-file", "writ", "authority", "renew")
	o.expect(2, "the passphrase is wrong", "writ", "authority", "renew", "--passphrase-file", "README.md")
	writtest.Must(t, os.WriteFile(passphrase, []byte("correct horse"), 0o600))
	o.expect(0, "Commission 3", "writ", "authority", "renew", "--passphrase-file", passphrase)
}

func TestAnOfflineRootCommissionsByFiles(t *testing.T) {
	writtest.Long(t)
	o := newOwner(t, "--custody", "offline", "--tenant", "acme")
	vault := owner{writtest.NewUser(t), t}
	vault.Project = o.Project
	vault.Writ("root", "new", "root.key")
	vault.expect(2, "there already", "writ", "root", "new", "root.key")
	ceremony := func() {
		var summary struct {
			Request string `json:"request"`
		}
		writtest.Must(t, json.Unmarshal([]byte(o.Run("", "writ", "authority", "show", "--json").Stdout), &summary))
		sign := []string{"root", "sign", "root.key", filepath.Join(o.State(), "authority/request.json"), "--id", summary.Request, "-o", "commission.json"}
		vault.expect(2, "--yes", "writ", sign...)
		vault.expect(1, "changed on its way", "writ", append(sign, "--yes", "--id", strings.Repeat("0", 32))...)
		vault.expect(2, "is a root", "writ", append(sign, "--yes", "-o", "root.key")...)
		vault.expect(0, "writ-hook", "writ", append(sign, "--yes")...)
		o.Writ("authority", "install", "commission.json")
		o.works()
	}
	o.expect(1, "has not come", "writ", "anchor")
	o.expect(0, "writ root sign", "writ", "authority", "renew") // it asks again, on the same terms
	ceremony()
	o.upgrade("writ")
	o.expect(0, "writ root sign", "writ", "authority", "upgrade")
	o.isHeld("not the ones that were commissioned")
	ceremony()

	o.Writ("export", "--run", "ru", "-o", "run.writ")
	vault.Writ("root", "anchor", "root.key", "-o", "vault.json")
	o.expect(0, "scope     run:run,", "writ-verify", "--anchor", "vault.json", "--custody", "offline", "--tenant", "acme", "run.writ")
	if roots, _ := filepath.Glob(filepath.Join(o.State(), "authority/root*")); roots != nil {
		t.Errorf("the instance holds %v", roots)
	}
	if _, err := os.Stat(vault.State()); err == nil {
		t.Error("the root's machine was given a ledger")
	}
}

func TestABreachIsReportedAndDamageIsNotSigned(t *testing.T) {
	writtest.Long(t)
	o := newOwner(t)
	o.Breaches = true
	// A client that ignores a denial runs the call, and reports its result.
	refused(t, o.Propose("run", "denied", "writ stop"), "denied")
	o.Run(strings.Replace(o.Payload("run", "denied", "Bash", nil), "PreToolUse", "PostToolUse", 1), "writ-hook", "codex", "post")
	o.expect(0, "It shows a breach", "writ", "export", "-o", "evidence.writ")
	o.verdict("breach: ", "evidence.writ")
	o.expect(1, "ran-unpermitted", "writ-verify", "--anchor", "anchor.json", "evidence.writ")

	db, err := sql.Open("sqlite", filepath.Join(o.State(), "ledger.db"))
	writtest.Must(t, err)
	defer db.Close()
	_, err = db.Exec(`DROP TRIGGER records_stay; UPDATE records SET body = replace(body, '"deny"', '"allow"')`)
	writtest.Must(t, err)
	o.expect(2, "tree-mismatch", "writ", "export", "-o", "evidence.writ")
	o.verdict("breach: ", "evidence.writ")
}

func TestCheckpointsAreSignedInTheBackground(t *testing.T) {
	o := newOwner(t)
	o.works()
	writtest.Eventually(t, "the last record is signed", func() bool {
		return int(o.List("authority", "show")[0]["checkpoint"].(map[string]any)["size"].(float64)) == len(o.List("log"))
	})
}
