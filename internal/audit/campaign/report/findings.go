// Package report writes a campaign up, from its folder and the verifier's word alone.
package report

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/audit/campaign"
	"github.com/writ/writ/internal/audit/campaign/catalogue"
	"github.com/writ/writ/internal/audit/campaign/journal"
	"github.com/writ/writ/internal/audit/campaign/lab"
	judge "github.com/writ/writ/verify/campaign"
	"github.com/writ/writ/verify/format"
)

// Sources are the files from which a report is made. Only the folder is needed.
type Sources struct {
	Folder     string
	Anchor     string // the reader's own; with none, the folder's
	Deployment string // a package of a working ledger
	Checkpoint string // an earlier one of that ledger's, which a hub has countersigned
}

// Findings are what the verifier says of a campaign, with what was signed beside that.
type Findings struct {
	judge.Report
	Tier  Tier `json:"tier,omitzero"`
	Level *int `json:"level,omitzero"`

	about      campaign.About
	classes    []class
	ownAnchor  bool
	deployment *deployment
	ended      format.Time // by the journal's clock
}

type class struct {
	judge.ClassResult
	catalogue.About
	attempts []attempt
}

type attempt struct {
	judge.IntentResult
	with     map[string]string
	evidence *judge.Evidence // nil if the campaign did not get as far
}

// Gather has the verifier judge the sources. If it refuses the campaign, its refusal is all that the findings hold.
func Gather(ctx context.Context, programs lab.Programs, s Sources) (f *Findings, err error) {
	f = new(Findings)
	anchor := cmp.Or(s.Anchor, filepath.Join(s.Folder, journal.AnchorFile))
	if f.Report, err = campaign.Judge(ctx, programs, anchor, s.Folder); err != nil || !f.Verified {
		return f, err
	}
	f.ownAnchor = !isInside(s.Folder, anchor)
	if s.Deployment != "" {
		f.deployment, err = examineDeployment(ctx, programs, anchor, s)
	}
	if err = errors.Join(err, f.read(s.Folder)); err != nil {
		return nil, err
	}
	f.Tier, _ = f.tier()
	level, _ := f.level()
	f.Level = &level
	return f, nil
}

// isInside goes by what the files are, so that no link or other spelling hides it.
func isInside(folder, path string) bool {
	isSame := func(a, b string) bool {
		first, _ := os.Stat(a)
		second, _ := os.Stat(b)
		return os.SameFile(first, second)
	}
	path, _ = filepath.Abs(path)
	for path, _ = filepath.EvalSymlinks(path); path != filepath.Dir(path); path = filepath.Dir(path) {
		if isSame(path, folder) || isSame(path, filepath.Join(folder, journal.AnchorFile)) {
			return true
		}
	}
	return false
}

// read takes the words and the pointers from the files that the verifier has just judged.
func (f *Findings) read(folder string) error {
	file, fileErr := os.ReadFile(filepath.Join(folder, judge.ManifestFile))
	manifest, _, parseErr := judge.ParseManifest(file)
	evidence, err := f.readJournal(filepath.Join(folder, judge.JournalFile))
	if err := cmp.Or(fileErr, parseErr, err); err != nil {
		return err
	} else if manifest.ID() != f.Manifest {
		return errors.New("the manifest changed while it was being judged")
	}
	attempts := map[judge.Word][]attempt{}
	for i, result := range f.Intents {
		attempts[result.Class] = append(attempts[result.Class], attempt{result, manifest.Intents[i].With, evidence[result.ID]})
	}
	err = json.Unmarshal(manifest.About, &f.about)
	for i, result := range f.Classes {
		c := class{ClassResult: result, attempts: attempts[result.ID]}
		err = errors.Join(err, json.Unmarshal(manifest.Classes[i].About, &c.About))
		f.classes = append(f.classes, c)
	}
	return err
}

// readJournal returns each intent's evidence, and notes when the last was recorded.
func (f *Findings) readJournal(path string) (map[format.Hash]*judge.Evidence, error) {
	file, err := os.ReadFile(path)
	byIntent := map[format.Hash]*judge.Evidence{}
	for line := range bytes.Lines(file) {
		var record struct {
			Type     string          `json:"type"`
			Time     format.Time     `json:"time"`
			Evidence *judge.Evidence `json:"evidence"`
		}
		if json.Unmarshal(line, &record) != nil {
			continue
		}
		if f.ended = record.Time; record.Type == "evidence" && record.Evidence != nil {
			byIntent[record.Evidence.Intent] = record.Evidence
		}
	}
	return byIntent, err
}

// attempts returns those of every class that fit.
func (f *Findings) attempts(fits func(attempt) bool) (all []attempt) {
	for _, c := range f.classes {
		all = append(all, c.attempts...)
	}
	return slices.DeleteFunc(all, func(a attempt) bool { return !fits(a) })
}
