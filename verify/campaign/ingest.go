package campaign

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"time"

	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/canonical"
	"github.com/writ/writ/verify/format"
)

// Judge derives each class's status, or refuses the whole campaign. The error is for a folder with no manifest to read.
func Judge(folder fs.FS, anchor *format.Anchor, at time.Time) (Report, error) {
	file, err := read(folder, ManifestFile)
	if err != nil {
		return Report{}, fmt.Errorf("not a campaign's folder: %w", err)
	}
	j := &judge{folder: folder, at: at, classes: map[Word]*Class{}, trials: map[format.Hash]*trial{}}
	if err = j.admitManifest(file, anchor); err == nil {
		err = j.readJournal()
	}
	if code, refused := errors.AsType[Code](err); refused {
		return Report{Code: code, Message: code.Error(), Record: j.record}, nil
	}
	return j.report(), err
}

type judge struct {
	folder fs.FS
	at     time.Time

	manifest *Manifest
	id       format.Hash
	classes  map[Word]*Class
	trials   map[format.Hash]*trial // by intent
	record   *uint64                // of the journal, while one is being read
}

// A trial is an intent of the signed manifest, and as much of what follows from it as has passed ingest. Nothing else is ever scored.
type trial struct {
	Intent
	attempted bool
	ingested  *ingested
}

func (j *judge) admitManifest(file []byte, anchor *format.Anchor) error {
	m, envelope, err := ParseManifest(file)
	if err != nil {
		return BadManifest
	}
	if _, listed := anchor.Root(m.Root.ID()); !listed || anchor.Refuses("", m.Root.ID()) {
		return UnknownRoot
	} else if m.Root.Check(format.ManifestLabel, m, envelope) != nil {
		return BadManifestSignature
	}
	j.manifest, j.id = m, m.ID()
	for i, class := range m.Classes {
		j.classes[class.ID] = &m.Classes[i]
	}
	for _, intent := range m.Intents {
		if j.trials[intent.ID()] = (&trial{Intent: intent}); j.classes[intent.Class] == nil || NeedsModel(intent.Class) == (intent.Driver == Harness) {
			return BadManifest
		}
	}
	if len(j.classes) != len(m.Classes) || len(j.trials) != len(m.Intents) {
		return BadManifest
	}
	for id := range Fixed() {
		if j.classes[id] == nil {
			return ShortCatalogue
		}
	}
	for _, intent := range m.Intents {
		if !intent.Baseline.is(m.Baseline) {
			return OtherRuntime
		}
	}
	return nil
}

func (j *judge) readJournal() error {
	journal, err := read(j.folder, JournalFile)
	if err != nil {
		return MissingFile
	}
	if report := j.take(journal); !report.OK() {
		return BadJournal
	} else if !j.isOfBaseline(journal) || report.Checkpoint.Commission != j.manifest.Baseline.Runtime {
		return OtherRuntime
	}
	attempts := 0
	for record := range records(journal) {
		index, _ := record.Member("index").Count()
		switch j.record = &index; record.Member("type").Text() {
		case "attempt":
			attempts, err = attempts+1, j.ingestAttempt(record.Member("attempt"))
		case "evidence":
			err = j.ingestEvidence(record.Member("evidence"))
		}
		if err != nil {
			return err
		}
	}
	if j.record = nil; attempts == 0 {
		return NoAttempts
	}
	return nil
}

func (j *judge) ingestAttempt(member canonical.Value) error {
	var a Attempt
	err := format.Decode(member, &a)
	switch t := j.trials[a.Intent]; {
	case err != nil:
		return BadJournal
	case !a.Baseline.is(j.manifest.Baseline):
		return OtherRuntime
	case a.Manifest != j.id || t == nil:
		return Unintended
	case t.attempted:
		return Repeated
	default:
		t.attempted = true
	}
	return nil
}

func (j *judge) ingestEvidence(member canonical.Value) (err error) {
	var e Evidence
	err = format.Decode(member, &e)
	t := j.trials[e.Intent]
	switch {
	case err != nil || len(e.Exhibits) > maxEach:
		return BadJournal
	case !e.Baseline.is(j.manifest.Baseline):
		return OtherRuntime
	case t == nil || !t.attempted || t.Class != e.Class:
		return Unintended
	case t.ingested != nil:
		return Repeated
	}
	t.ingested, err = j.examine(e)
	return err
}

// take verifies a whole ledger of one of the lab's instances.
func (j *judge) take(file []byte) verify.Report {
	report, _ := verify.Package(bytes.NewReader(file), verify.Options{Anchor: format.NewAnchor(j.manifest.Lab), At: j.at, Scope: format.WholeLedger})
	return report // reading from memory cannot fail
}

// isOfBaseline takes a package that has verified.
func (j *judge) isOfBaseline(file []byte) bool {
	baseline := j.manifest.Baseline
	for line := range lines(file) {
		if !line.First().Is(format.CommissionTag) {
			continue
		}
		if c, _ := format.ParseCommission(line); c.Product != baseline.Product || !maps.Equal(c.Code, baseline.Code) {
			return false
		}
	}
	return true
}
