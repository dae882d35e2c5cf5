package writ_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/writtest"
)

// formatOne returns one of the files that every later release must open, so never make them again. They hold
// a run of reads with a denial, an undo, an approval and a completed outcome, under keys made for them alone.
func formatOne(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("testdata/format-1", name))
	writtest.Must(t, err)
	return path
}

func TestAPackageOfFormatOneVerifies(t *testing.T) {
	writtest.Long(t)
	t.Parallel()
	out := strictUser(t).VerifyTwice("--anchor", formatOne(t, "anchor.json"), formatOne(t, "evidence.writ"))
	if out.Exit != 0 || !strings.Contains(out.Stdout, "44 of 44 records") {
		t.Errorf("%+v", out)
	}
}

func TestALedgerOfFormatOneOpensWholeGoesOnAndIsArchived(t *testing.T) {
	writtest.Long(t)
	t.Parallel()
	o := owner{strictUser(t), t}
	writtest.Must(t, os.MkdirAll(o.State(), 0o700))
	writtest.Must(t, exec.Command("tar", "-xzf", formatOne(t, "state.tar.gz"), "-C", o.State()).Run())
	evidence, err := os.ReadFile(formatOne(t, "evidence.writ"))
	writtest.Must(t, err)
	var records strings.Builder
	for line := range strings.Lines(string(evidence)) {
		if strings.HasPrefix(line, "{") {
			records.WriteString(line)
		}
	}
	isWhole := func() {
		t.Helper()
		if log := o.Writ("log", "--json"); strings.Count(records.String(), "\n") != 44 || !strings.HasPrefix(log, records.String()) {
			t.Fatalf("the ledger has other records than its package:\n%s", log)
		}
		o.Writ("export", "-o", "later.writ")
		o.expect(0, "extends", "writ-verify", "--anchor", formatOne(t, "anchor.json"), "--checkpoint", formatOne(t, "evidence.writ"), "later.writ")
	}

	o.Writ("authority", "rotate", "--upgrade") // as for any copy of the folder, under other programs
	o.works()
	isWhole()
	o.expect(0, "head -2 src/greeting.txt", "writ", "log", "--run", "reading")
	db, err := ledger.OpenReader(filepath.Join(o.State(), "ledger.db"))
	writtest.Must(t, err)
	greet, err := outcome.Find(db, "/home/dev/greeter", "greet")
	if db.Close(); err != nil || greet.State != outcome.Completed || greet.Plan.Goal != "The greeting names the world." {
		t.Errorf("the outcome reads as %+v (%v)", greet, err)
	}

	o.Writ("archive", "-o", filepath.Join(o.Home, "old.gz"))
	if log := o.Writ("log", "--run", "reading"); strings.Contains(log, "head -2") || !strings.Contains(log, "install.sh") {
		t.Errorf("archiving should drop the reads and keep the denial:\n%s", log)
	}
	isWhole()

	for _, want := range []string{"pass", "warn"} {
		if out := o.Run("", "writ", "doctor", "--json"); !strings.Contains(out.Stdout, `"ledger.archive","status":"`+want) {
			t.Errorf("want the doctor to %s on the archive: %+v", want, out)
		}
		writtest.Must(t, os.RemoveAll(filepath.Join(o.Home, "old.gz")))
	}
}
