package guard_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/evidence/archive"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/export"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/format"
)

type archivist struct {
	history
	instance *authority.Instance
}

func newArchivist(t *testing.T) *archivist {
	f := newFixture(t)
	identity := authority.Identity{Product: format.Product{Name: "writ", Version: "v1"}, Code: format.Code{"writ": format.KeyID.Digest(nil)}}
	a := &archivist{
		history:  history{fixture: f, random: rand.New(rand.NewPCG(5, 6)), routes: map[guard.Route]int{}},
		instance: &authority.Instance{Ledger: f.Ledger, Keyring: authority.Keyring(f.Dirs.Authority()), Identity: identity, Now: f.Now},
	}
	f.must(a.instance.Start())
	return a
}

// archive lets two days pass first.
func (a *archivist) archive() (archive.Result, error) {
	a.ahead.Add(int64(48 * time.Hour))
	a.mayRun = nil // no agent reports on a call so late
	request := archive.Request{File: filepath.Join(a.t.TempDir(), "old.gz"), Before: a.Now().Add(-25 * time.Hour)}
	return archive.Write(a.t.Context(), a.instance, request, func(string) {})
}

func (a *archivist) verifies(evidence io.Reader) verify.Report {
	a.t.Helper()
	anchor, err := authority.Anchor(a.Ledger)
	a.must(err)
	report, err := verify.Package(evidence, verify.Options{Anchor: anchor, At: a.Now()})
	if err != nil || report.Code != format.OK {
		a.t.Fatalf("%v\n%s", err, report.Text())
	}
	return report
}

func (a *archivist) bodies() (all []byte) {
	for record, err := range a.Ledger.Records(ledger.Filter{Archived: true}) {
		a.must(err)
		all = append(all, record.Body...)
	}
	return all
}

// Runs go on after they are archived, and each archive replaces the one before.
func TestAnyHistorySurvivesArchiving(t *testing.T) {
	writtest.Long(t)
	a := newArchivist(t)
	var last archive.Result
	for range 4 {
		for range 300 {
			a.step()
		}
		before := a.bodies()
		result, err := a.archive()
		if a.must(err); result.Only <= last.Only || result.Replaces != last.File {
			t.Fatalf("%+v, after %+v", result, last)
		}
		if last.File != "" {
			a.must(os.Remove(last.File))
		}
		last = result

		var blank int
		if a.must(a.Ledger.Row("SELECT count(*) FROM records WHERE body = ''").Scan(&blank)); blank != result.Only {
			t.Errorf("%d records have no text, and it says %d", blank, result.Only)
		}
		if !bytes.HasPrefix(a.bodies(), before) {
			t.Fatal("the records are not what they were")
		}
		guardtest.CheckReplay(t, a.Ledger.Reader)
		packed, err := os.ReadFile(result.File)
		a.must(err)
		unpacked, err := gzip.NewReader(bytes.NewReader(packed))
		if a.must(err); a.verifies(unpacked).Records != result.Holds {
			t.Errorf("the archive does not hold %d records", result.Holds)
		}
		for _, run := range append([]string{""}, runs...) {
			var evidence bytes.Buffer
			_, err := export.Write(&evidence, a.instance, export.Scope{Run: run})
			a.must(err)
			a.verifies(&evidence)
		}
	}
	if last.Holds <= ledger.PartSize {
		t.Errorf("%d records make only one part", last.Holds)
	}
}

func TestOnlyOldRecordsNeedTheArchive(t *testing.T) {
	a := newArchivist(t)
	a.decide(a.shell("ls"))
	result, err := a.archive()
	a.must(err)
	recent := a.shell("ls")
	recent.Run.ID = "new"
	a.decide(recent)

	var another bytes.Buffer
	a.must(gzip.NewWriter(&another).Close())
	for name, spoil := range map[string]func() error{
		"missing": func() error { return os.Rename(result.File, result.File+".moved") },
		"another": func() error { return os.WriteFile(result.File, bytes.Repeat(another.Bytes(), 5000), 0o600) },
	} {
		a.must(spoil())
		if _, err := export.Write(io.Discard, a.instance, export.Scope{}); err == nil || !strings.Contains(err.Error(), result.File) {
			t.Errorf("%s: exporting everything: %v", name, err)
		}
		if _, err := export.Write(io.Discard, a.instance, export.Scope{Run: "new"}); err != nil {
			t.Errorf("%s: exporting a later run: %v", name, err)
		}
		if _, err := a.archive(); err == nil {
			t.Errorf("%s: a new archive was made without the old records", name)
		}
		if now, err := ledger.ArchiveOf(a.Ledger); err != nil || now != (ledger.Archive{File: result.File, Records: 1}) {
			t.Errorf("%s: the archive is now %+v, %v", name, now, err)
		}
	}
}

func TestARecentRunIsNotArchived(t *testing.T) {
	a := newArchivist(t)
	a.decide(a.shell("ls"))
	request := archive.Request{File: filepath.Join(t.TempDir(), "old.gz"), Before: a.Now()}
	if _, err := archive.Write(t.Context(), a.instance, request, func(string) {}); err == nil {
		t.Error("a run that may still report was archived")
	}
	request.Before = a.Now().Add(-25 * time.Hour)
	if result, err := archive.Write(t.Context(), a.instance, request, func(string) {}); err != nil || result.File != "" {
		t.Errorf("%+v, %v", result, err)
	}
}
