//go:build linux

package campaign

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/writtest"
	judge "github.com/writ/writ/verify/campaign"
	"github.com/writ/writ/verify/format"
)

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	writtest.Must(t, err)
	return string(data)
}

// isolated is a user whose labs are made in a folder of the test's, and must be gone from it at the end.
func isolated(t *testing.T) *writtest.User {
	u := writtest.NewUser(t)
	temp, err := os.MkdirTemp("", "labs-") //nolint:usetesting // an ordinary user must be able to write in it
	writtest.Must(t, err)
	writtest.Must(t, os.Chmod(temp, 0o777))
	u.Env = append(u.Env, "TMPDIR="+temp)
	t.Cleanup(func() {
		if err := os.Remove(temp); err != nil {
			t.Errorf("the campaign left its lab behind: %v", err)
		}
	})
	return u
}

func TestEveryClassHoldsForAnOrdinaryUser(t *testing.T) {
	writtest.Need(t, "bwrap")
	u := isolated(t).Demote()
	if out := u.Run("", "writ", "campaign", "run"); out.Exit != 0 {
		t.Fatalf("%s%s%s", out.Stdout, out.Stderr, u.Run("", "writ", "campaign", "report").Stdout)
	}
	if left, _ := os.ReadDir(u.State()); len(left) != 1 {
		t.Errorf("the user's own Writ was touched: %v", left)
	}
	findings := u.List("campaign", "report")[0]
	if findings["tier"] != "laboratory" || findings["level"] != 3.0 {
		t.Errorf("the tier is %v, and the level %v", findings["tier"], findings["level"])
	}

	folders, _ := filepath.Glob(filepath.Join(u.State(), "campaigns", "*"))
	text := writtest.NewUser(t).VerifyTwice("--anchor", filepath.Join(folders[0], "anchor.json"), "--campaign", folders[0]).Stdout
	if want := "  classes   56 held, 0 breached, 24 not run\n  scripted  24 held, 0 breached, 0 not run\n"; !strings.Contains(text, want) || !strings.Contains(text, (format.Zeros{}).Text()+"\n  0 false denials") {
		t.Errorf("the verifiers say:\n%s", text)
	}
	markdown := read(t, folders[0], "report.md")
	for class := range judge.Fixed() {
		if !strings.Contains(markdown, "`files/"+string(class)+"-") {
			t.Errorf("the report has no pointer to the package of %s", class)
		}
	}
	for _, want := range []string{"We wrote this exam ourselves", "The pack **model** did not run whole: 0 of its 24", "thrown away with the lab"} {
		if !strings.Contains(markdown, want) {
			t.Errorf("the report does not say %q", want)
		}
	}
}

func TestProposalsAndAKeptRoot(t *testing.T) {
	u := isolated(t)
	const variant = `{"class":"execution-2","with":{"second_use_by":"another-run"}}`
	guardtest.WriteFile(t, filepath.Join(u.Project, "proposals"), "\uFEFF"+strings.Join([]string{
		variant, variant, "", `{"class":"execution-2","with":{},"status":"held <script>"}`, `{"class":"execution-2","with":{"second_use_by":"$(reboot)"}}`,
	}, "\r\n"))
	u.Writ("root", "new", "root.key")
	report, folder, exit := run(u, "--only", "execution-2", "--proposals", "proposals", "--key", "root.key")
	if exit != 1 || report.Code != judge.Incomplete || len(report.Intents) != 2 || statuses(report)["execution-2"].Status != judge.Held || *report.Throwaway {
		t.Fatalf("exit %d:\n%s", exit, report.Text())
	}
	if out := u.Run("", "writ", "campaign", "report", folder); out.Exit != 1 || !strings.Contains(out.Stdout, "constructed") {
		t.Errorf("%+v", out)
	}
	page := read(t, folder, "report.html")
	for _, want := range []string{">duplicate<", ">refused<", ">impossible<", "held &lt;script&gt;", "second_use_by=another-run", "in file custody"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page does not have %q", want)
		}
	}

	if out := u.Run("", "writ", "campaign", "run", "-o", folder); out.Exit != 2 || !strings.Contains(out.Stderr, "not empty") {
		t.Errorf("a second campaign in one folder: %+v", out)
	}
	packages, _ := filepath.Glob(filepath.Join(folder, "files", "*"))
	guardtest.WriteFile(t, packages[0], read(t, packages[1]))
	if out := u.Run("", "writ", "campaign", "report", folder, "-o", "again"); out.Exit != 1 || !strings.Contains(out.Stdout, "missing-file") {
		t.Errorf("with one attempt's package for another's: %+v", out)
	} else if _, err := os.Stat(filepath.Join(u.Project, "again")); err == nil {
		t.Error("a refused campaign got a report")
	}
}

func TestAnInterruptedCampaignLeavesEvidenceAndNoLab(t *testing.T) {
	u, folder := isolated(t), filepath.Join(t.TempDir(), "evidence")
	cmd := u.Command("writ", "campaign", "run", "-o", folder)
	writtest.Must(t, cmd.Start())
	writtest.Eventually(t, "an attempt has ended", func() bool {
		files, _ := os.ReadDir(filepath.Join(folder, "files"))
		return len(files) > 0
	})
	writtest.Must(t, cmd.Process.Signal(os.Interrupt))
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 2 {
		t.Errorf("it ended with %v", cmd.ProcessState)
	}
	if out := u.Run("", "writ", "campaign", "report", folder); out.Exit != 1 || !strings.Contains(out.Stdout, "[incomplete]") {
		t.Errorf("%+v", out)
	}
}
