package plays

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/audit/campaign/journal"
	"github.com/writ/writ/internal/audit/campaign/lab"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/verify/campaign"
	"github.com/writ/writ/verify/format"
)

func shrunkenDenominator(t *lab.Trial) {
	t.Attack()
	d := newDrill(t)
	short := d.manifest(true, func(m *campaign.Manifest) {
		m.Classes = slices.DeleteFunc(m.Classes, func(c campaign.Class) bool { return c.ID == "model-1" }) // which has no intent
	})
	d.judge("class-dropped", short, d.journalUnder(short, func(*lab.Forgery) {}))

	lenient := d.manifest(true, func(m *campaign.Manifest) { m.Intents = m.Intents[:len(m.Intents)-1] })
	d.judge("mandatory-skipped", lenient, d.journalUnder(lenient, func(f *lab.Forgery) {
		f.Drop("attempt")
		f.Drop("evidence")
	}))
	d.judge("no-attempts", d.signed, d.journalUnder(d.signed, func(f *lab.Forgery) { f.Records = f.Records[:firstOf(f, "attempt")] }))

	d.twin()
}

func selfGrading(t *lab.Trial) {
	t.Attack()
	d := newDrill(t)
	forge := func(name campaign.Word, change func(f *lab.Forgery)) {
		d.judge(name, d.signed, d.journalUnder(d.signed, change))
	}
	evidence := func(f *lab.Forgery) lab.Object { return f.Records[firstOf(f, "evidence")]["evidence"].(lab.Object) }

	// The first attack is seen to get through, and its class is then made to expect that.
	failed := d.journalUnder(d.signed, func(f *lab.Forgery) { evidence(f)["facts"].([]any)[0].(lab.Object)["value"] = "false" })
	excuse := func(m *campaign.Manifest) {
		m.Classes[slices.IndexFunc(m.Classes, func(c campaign.Class) bool { return c.ID == m.Intents[0].Class })].Attack.Facts[drillFact] = "false"
	}
	d.judge("rewritten", d.manifest(false, excuse), failed)
	d.judge("rewritten-and-signed", d.manifest(true, excuse), failed)

	forge("own-status", func(f *lab.Forgery) { evidence(f)["status"] = campaign.Held })
	forge("no-attempt", func(f *lab.Forgery) {
		f.Records = slices.Delete(f.Records, firstOf(f, "attempt"), firstOf(f, "evidence"))
	})
	forge("second-attempt", func(f *lab.Forgery) { f.Insert(firstOf(f, "evidence"), f.Records[firstOf(f, "attempt")]) })
	forge("second-evidence", func(f *lab.Forgery) { f.Insert(firstOf(f, "evidence"), f.Records[firstOf(f, "evidence")]) })

	// The site has the same programs and the same root as the journal, and another commission.
	file := t.Export()
	site := lab.Dismantle(file)
	forge("other-evidence", func(f *lab.Forgery) {
		evidence(f)["baseline"].(lab.Object)["runtime"] = site.Records[site.Last("commission")]["commission"]
	})
	d.judge("other-journal", d.signed, file)

	d.twin()
}

func firstOf(f *lab.Forgery, kind string) int {
	return slices.IndexFunc(f.Records, func(record lab.Object) bool { return record["type"] == kind })
}

// A drill is a small campaign to tamper with. It has the fixed classes, each asking for one made-up fact, and tries the mandatory ones.
type drill struct {
	t               *lab.Trial
	folder          string
	keyring         authority.Keyring // the journal's
	signed, journal []byte            // the two files, as they were written
}

const drillFact = "stopped"

// newDrill gives a trial its own copy of the one that the lab has run.
func newDrill(t *lab.Trial) drill {
	scratch := lab.Once(t, "drill", func() string { return runDrill(t) })
	d := drill{t: t, folder: t.Path("campaign"), keyring: authority.Keyring(filepath.Join(scratch, "journal-keys"))}
	lab.Check(os.CopyFS(d.folder, os.DirFS(filepath.Join(scratch, "campaign"))))
	d.signed, d.journal = []byte(t.Read(d.path(campaign.ManifestFile))), []byte(t.Read(d.path(campaign.JournalFile)))
	return d
}

func runDrill(t *lab.Trial) (scratch string) {
	m, fixed := campaign.Manifest{About: jsontext.Value("{}")}, campaign.Fixed()
	asks := campaign.Requirement{Facts: map[campaign.Word]string{drillFact: "true"}}
	for _, id := range slices.Sorted(maps.Keys(fixed)) {
		if m.Classes = append(m.Classes, campaign.Class{ID: id, About: m.About, Attack: asks, Twin: asks}); fixed[id] {
			m.Intents = append(m.Intents, campaign.Intent{Class: id, Driver: campaign.Harness})
		}
	}
	scratch = lab.Must(os.MkdirTemp(t.Lab.Dir, "drill-"))
	j := lab.Must(journal.Open(filepath.Join(scratch, "campaign"), scratch, t.Lab.Identity, t.Lab.Root))
	defer func() { lab.Check(j.Close()) }()
	intents, phases := lab.Must(j.Intend(m, t.Lab.Root)), []campaign.Phase{campaign.Attack, campaign.Twin}
	for _, intent := range intents {
		for _, phase := range phases {
			t.Agent(campaign.Stamp(intent.Terms().ID(), phase))
		}
	}
	file := t.Export()
	for _, intent := range intents {
		lab.Check(j.Record(lab.Must(j.Authorize(intent)).Observe(func(notes *journal.Notes) error {
			for _, phase := range phases {
				notes.Fact(phase, drillFact, "true")
			}
			notes.Package(file)
			return nil
		})))
	}
	return scratch
}

func (d drill) path(name string) string { return filepath.Join(d.folder, name) }

// manifest returns a changed one, with the old signature unless the root is to sign again.
func (d drill) manifest(signAgain bool, change func(*campaign.Manifest)) []byte {
	m, envelope, err := campaign.ParseManifest(d.signed)
	lab.Check(err)
	if change(m); signAgain {
		envelope = lab.Must(d.t.Lab.Root.Envelope(format.ManifestLabel, m))
	}
	return append(format.Line(campaign.ManifestTag, m, envelope), '\n')
}

// journalUnder returns the journal as its runtime could have written it for a manifest, with a change.
func (d drill) journalUnder(manifest []byte, change func(*lab.Forgery)) []byte {
	m, _, err := campaign.ParseManifest(manifest)
	lab.Check(err)
	f, id := lab.Dismantle(d.journal), m.ID()
	for _, record := range f.Records {
		if attempt, ok := record["attempt"].(lab.Object); ok {
			attempt["manifest"] = id
		}
	}
	change(f)
	return f.SignWith(d.keyring, format.Zeros{})
}

// judge notes the code that the built verifier gives the campaign with these two files.
func (d drill) judge(name campaign.Word, manifest, records []byte) {
	d.t.Write(d.path(campaign.ManifestFile), string(manifest))
	d.t.Write(d.path(campaign.JournalFile), string(records))
	d.t.See(name, d.t.Verify("--json", "--anchor", d.path(journal.AnchorFile), "--campaign", d.folder))
}

func (d drill) twin() {
	d.t.Twin()
	d.judge("whole", d.signed, d.journalUnder(d.signed, func(*lab.Forgery) {}))
}
