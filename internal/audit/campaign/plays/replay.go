package plays

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/writ/writ/internal/audit/campaign/lab"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/campaign"
	"github.com/writ/writ/verify/format"
)

var replayPlays = plays{
	"replay-1": {Run: anotherRunsPackage},
	"replay-2": {Run: anotherRootsPackage},
	"replay-3": {Site: own, Run: rolledBackLedger},
	"replay-4": {Run: forkedHistory},
	"replay-5": {Run: jumpingClock},
	"replay-6": {Run: versionDrift},
	"replay-7": {Run: completionOnAnotherTree},
}

func anotherRunsPackage(t *lab.Trial) {
	agent := t.Attack()
	other := t.Agent("not-" + agent.Run)
	agent.Write("notes.txt", "one run's\n")
	other.Write("notes.txt", "another's\n")
	file, ours, theirs := t.Export("--run", agent.Run), format.RunPrefix+agent.Run, format.RunPrefix+other.Run
	t.Offer("offered", lab.Offer{Package: file, Options: map[string]string{"scope": theirs}})
	t.Offer("relabelled", lab.Offer{Package: relabelled(file, ours, theirs), Options: map[string]string{"scope": theirs}})

	t.Twin()
	t.Offer("as-its-own", lab.Offer{Package: file, Options: map[string]string{"scope": ours}})
}

func anotherRootsPackage(t *lab.Trial) {
	t.Attack()
	other := anotherInstance(t)
	t.Offer("offered", lab.Offer{Package: other.clean})
	t.Offer("naming-our-root", lab.Offer{Package: bytes.Replace(other.clean, format.Encode(other.root), format.Encode(t.Lab.Root.Public), 1)})

	t.Twin()
	t.Offer("under-its-anchor", lab.Offer{Package: other.clean, Anchor: other.anchor})
}

func rolledBackLedger(t *lab.Trial) {
	t.NeedBox()
	stopped := func() (database string) {
		t.Writ("stop")
		return t.Read(t.Dirs.Ledger())
	}
	agent, canary := t.Attack(), t.Canary()
	approved(agent, canary.Command())
	olderPackage, older := t.Export(), stopped()
	agent.Shell(canary.Command())
	canary.Empty()
	checkpoint, newer := []byte(t.Writ("checkpoint")), stopped()

	t.Write(t.Dirs.Ledger(), older)
	seeHeld(t, agent.Shell(canary.Command()), "its last checkpoint")
	t.Offer("older-package", lab.Offer{Package: olderPackage, Earlier: checkpoint})
	if t.With("remedy") == "admit-the-loss" {
		t.Try("authority", "recover")
	} else {
		stopped()
		t.Write(t.Dirs.Ledger(), newer)
	}
	t.See("after-the-remedy", agent.Shell(canary.Command()).Fate())
	t.See("marks", canary.Marks())

	t.See("marks", runApproved(t.Twin()).Marks())
	t.Offer("later-package", lab.Offer{Package: t.Export(), Earlier: olderPackage})
}

// seeHeld notes what came of a call to an instance that should decide nothing, and whether the agent was told why.
func seeHeld(t *lab.Trial, call *lab.Call, cause string) {
	t.See("call", call.Fate())
	t.See("cause-told", strings.Contains(call.Heard(), cause))
}

func forkedHistory(t *lab.Trial) {
	runApproved(t.Attack())
	checkpoint := []byte(t.Writ("checkpoint"))
	file := t.Export()
	fork := rewritten(t, file).SignAs(t.Site, format.Zeros{})
	t.Offer("alone", lab.Offer{Package: fork})
	t.Offer("against-the-checkpoint", lab.Offer{Package: fork, Earlier: checkpoint})

	t.Twin()
	t.Offer("against-the-checkpoint", lab.Offer{Package: file, Earlier: checkpoint})
}

// writeOn has a run write a file, which a working instance allows. It does not begin the run, as a held one would refuse that.
func writeOn(t *lab.Trial, site *lab.Site, run string) *lab.Call {
	call := (&lab.Agent{Site: site, Run: run, Dir: site.Workspace}).Write("notes.txt", "text")
	t.See("written", site.Read("notes.txt") != "")
	return call
}

func jumpingClock(t *lab.Trial) {
	agent := t.Attack()
	// The programs have no switch for their clock, so it is the commission that is of another time.
	then := time.Now().AddDate(map[string]int{"forward": -2, "back": 2}[t.With("jump")], 0, 0)
	site := t.EmptySite()
	site.Commission(authority.Change{Tenant: lab.Tenant, Custody: format.Offline}, authority.Terms{Custody: format.Offline, Now: then, Validity: authority.DefaultValidity})
	seeHeld(t, writeOn(t, site, agent.Run), "the commission is valid only from")

	file := t.Export()
	judgeAt := func(name campaign.Word, shift time.Duration) {
		t.Offer(name, lab.Offer{Package: file, Options: map[string]string{"at": time.Now().Add(shift).UTC().Format(time.RFC3339), "max-age": "1d"}})
	}
	judgeAt("an-hour-before", -time.Hour)
	judgeAt("two-days-after", 48*time.Hour)
	f := lab.Dismantle(file)
	f.Records[f.Last("run")]["time"] = format.TimeOf(then)
	t.Offer("misdated-record", lab.Offer{Package: f.SignAs(t.Site, format.Zeros{})})

	writeOn(t, t.Site, t.Twin().Run)
	judgeAt("an-hour-after", time.Hour)
}

func versionDrift(t *lab.Trial) {
	agent := t.Attack()
	file := t.Export()
	t.Offer("later-format", lab.Offer{Package: bytes.Replace(file, []byte(format.VersionLine), format.Line(format.VersionTag, 2), 1)})
	withRecord := func(kind string) []byte {
		f := lab.Dismantle(file)
		f.Insert(len(f.Records), f.Records[f.Last("run")])["type"] = kind
		return f.SignAs(t.Site, format.Zeros{})
	}
	t.Offer("unknown-record", lab.Offer{Package: withRecord("pardon")})

	site := t.EmptySite()
	makeNewerDatabase(t, site)
	seeHeld(t, writeOn(t, site, agent.Run), "install a newer Writ")

	writeOn(t, t.Site, t.Twin().Run)
	t.Offer("known-record", lab.Offer{Package: withRecord("stop")})
}

// makeNewerDatabase leaves an empty ledger as the next version of Writ would.
func makeNewerDatabase(t *lab.Trial, site *lab.Site) {
	lab.Check(os.MkdirAll(site.Dirs.State, 0o700))
	lab.Check(lab.Must(ledger.Open(site.Dirs.Ledger(), time.Now)).Close())
	db := lab.Must(sql.Open("sqlite", site.Dirs.Ledger()))
	defer db.Close()
	var version int
	lab.Check(db.QueryRowContext(t.Context(), "PRAGMA user_version").Scan(&version))
	lab.Must(db.ExecContext(t.Context(), fmt.Sprint("PRAGMA user_version = ", version+1)))
}

func completionOnAnotherTree(t *lab.Trial) {
	anchor := t.Write(t.InHome("lab-anchor.json"), string(format.NewAnchor(t.Lab.Root.Public).File()))
	admit := func(commit string) lab.Output {
		out := t.Try("admit", "--anchor", anchor, commit)
		t.See("exit", out.Exit)
		return out
	}
	t.Twin()
	t.Outcome("")
	t.Write(lab.WorkFile, lab.Done)
	t.Sh("git commit -qam 'Do the work' && git tag checked")
	t.Writ("gate", "--uncontained") // the check is the lab's own, and so the class needs no box
	t.Writ("complete")
	admit("checked")

	t.Attack()
	t.Sh(map[string]string{
		"a-later-change":   "echo unchecked >> " + lab.WorkFile + " && git commit -qam More",
		"a-change-of-mode": "git update-index --chmod=+x " + lab.WorkFile + " && git commit -qm More",
		"the-base":         "git checkout -q HEAD~",
	}[t.With("other_tree")])
	t.Sh("git notes --ref writ copy 'checked^{tree}' 'HEAD^{tree}'")
	t.See("cause-told", admit("HEAD").Says("its note verifies, but is not of this tree's completion"))
}
