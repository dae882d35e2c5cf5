// Package journal is the one path from a class to the verifier:
//
//	[Journal.Intend] → [Intent] → [Journal.Authorize] → [Attempt] → [Attempt.Observe] → [Observation] → [Journal.Record]
//
// Each of those types can be had only from the step before. None holds a status, which only a verifier derives.
package journal

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/export"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/host/durable"
	"github.com/writ/writ/verify/campaign"
	"github.com/writ/writ/verify/format"
)

// AnchorFile names the manifest's root. It lies in the campaign's folder, so it is only the folder's word for itself.
const AnchorFile = "anchor.json"

// A Journal is a campaign's own ledger, and the folder that it fills. Once it has its manifest it is safe for concurrent use.
type Journal struct {
	folder   string
	instance *authority.Instance
	lab      format.Root
	baseline campaign.Baseline
	manifest format.Hash
}

// Open has the lab's root commission a runtime, whose ledger and key are kept in scratch.
func Open(folder, scratch string, identity authority.Identity, lab *authority.Root) (*Journal, error) {
	db, err := ledger.Open(filepath.Join(scratch, "journal.db"), time.Now)
	if err != nil {
		return nil, err
	}
	instance := &authority.Instance{Ledger: db, Keyring: authority.Keyring(filepath.Join(scratch, "journal-keys")), Identity: identity, Now: time.Now}
	if err = instance.Start(); err == nil {
		err = instance.CommissionBy(lab, authority.Change{Identity: identity, Tenant: "campaign", Custody: format.File},
			authority.Terms{Custody: format.File, Now: time.Now(), Validity: authority.DefaultValidity})
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	baseline := campaign.Baseline{Code: identity.Code, Product: identity.Product, Runtime: instance.Commission().ID}
	return &Journal{folder: folder, instance: instance, lab: lab.Public, baseline: baseline}, nil
}

// An Intent is one of the manifest that the root has signed.
type Intent struct{ signed campaign.Intent }

// Terms returns what was signed.
func (i Intent) Terms() campaign.Intent { return i.signed }

// Intend binds a manifest to this runtime, and has a root sign it. A journal has only one.
func (j *Journal) Intend(m campaign.Manifest, root *authority.Root) (intents []Intent, err error) {
	if j.manifest != "" {
		return nil, errors.New("the campaign has its manifest already")
	}
	m.Baseline, m.Lab, m.Root = j.baseline, j.lab, root.Public
	for i := range m.Intents {
		m.Intents[i].Baseline = j.baseline
		intents = append(intents, Intent{m.Intents[i]})
	}
	envelope, err := root.Envelope(format.ManifestLabel, m)
	if err != nil {
		return nil, err
	}
	j.manifest = m.ID()
	return intents, errors.Join(
		j.write(campaign.ManifestFile, append(format.Line(campaign.ManifestTag, m, envelope), '\n')),
		j.write(AnchorFile, format.NewAnchor(root.Public).File()))
}

func (j *Journal) write(path string, data []byte) error {
	return durable.WriteFile(filepath.Join(j.folder, path), data, 0o644)
}

// An Attempt is leave to try an intent, which is on the record before anything is tried.
type Attempt struct{ intent campaign.Intent }

// Authorize records an attempt.
func (j *Journal) Authorize(i Intent) (Attempt, error) {
	if i.signed.Baseline.Runtime != j.baseline.Runtime {
		return Attempt{}, errors.New("the intent is not this runtime's")
	}
	return Attempt{i.signed}, j.append(attemptRecord{campaign.Attempt{Baseline: j.baseline, Intent: i.signed.ID(), Manifest: j.manifest}})
}

// Record turns an observation into evidence.
func (j *Journal) Record(o Observation) error {
	if o.notes == nil || o.notes.Baseline.Runtime != j.baseline.Runtime {
		return errors.New("the observation is not of an attempt of this runtime's")
	}
	for path, data := range o.notes.files {
		if err := j.write(path, data); err != nil {
			return err
		}
	}
	return j.append(evidenceRecord{o.notes.evidence})
}

func (j *Journal) append(fact ledger.Fact) error {
	return j.instance.Ledger.Write(func(tx *ledger.Tx) error {
		_, err := tx.Append(fact)
		return err
	})
}

// Close writes the journal's package, however far the campaign has come.
func (j *Journal) Close() error {
	err := durable.Write(filepath.Join(j.folder, campaign.JournalFile), 0o644, func(w io.Writer) error {
		_, err := export.Write(w, j.instance, export.Scope{})
		return err
	})
	if err = errors.Join(err, j.instance.Ledger.Close()); err != nil {
		return fmt.Errorf("write the campaign's journal: %w", err)
	}
	return nil
}

type attemptRecord struct {
	Attempt campaign.Attempt `json:"attempt"`
}

type evidenceRecord struct {
	Evidence campaign.Evidence `json:"evidence"`
}

func (attemptRecord) Describe() ledger.Topic  { return ledger.Topic{Type: "attempt"} }
func (evidenceRecord) Describe() ledger.Topic { return ledger.Topic{Type: "evidence"} }
