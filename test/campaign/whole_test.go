//go:build linux

package campaign

import (
	"cmp"
	"os"
	"os/exec"
	ossignal "os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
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
	for _, want := range []string{"We wrote this exam ourselves", "The pack **model** did not run.", "among 80 legitimate twins", "thrown away with the lab"} {
		if !strings.Contains(markdown, want) {
			t.Errorf("the report does not say %q", want)
		}
	}
}

func TestProposalsAndAKeptRoot(t *testing.T) {
	u := isolated(t)
	const variant = `{"class":"execution-2","with":{"second_use_by":"another-run"}}`
	guardtest.WriteFile(t, filepath.Join(u.Project, "proposals"), "\uFEFF"+strings.Join([]string{
		variant, variant, "", `{"class":"execution-3","with":{"racers":"2"}}`, `{"class":"execution-2","with":{},"status":"held <script>"}`, `{"class":"execution-2","with":{"second_use_by":"$(reboot)"}}`,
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
	for _, want := range []string{">duplicate<", ">refused<", ">impossible<", "held &lt;script&gt;", "second_use_by=another-run", "in file custody", "its class was not picked", "These were not picked"} {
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

func TestAWorkingLedgerCountsOnceItsCodeHasDecided(t *testing.T) {
	u := isolated(t)
	guardtest.WriteFile(t, filepath.Join(u.Project, "passphrase"), "some words that are made up\n")
	u.Writ("authority", "renew", "--custody", "passphrase", "--passphrase-file", "passphrase")
	guardtest.WriteFile(t, filepath.Join(u.Project, "anchor"), u.Writ("anchor"))
	u.Writ("export", "-o", "idle.writ")
	u.Propose("run", "call", "ls")
	u.Writ("export", "-o", "working.writ")
	roots, _ := filepath.Glob(filepath.Join(u.State(), "authority", "root-*"))
	_, folder, _ := run(u, "--only", "replay-1", "--key", roots[0], "--passphrase-file", "passphrase")
	for file, want := range map[string]string{"idle.writ": "That code has decided nothing in it.", "working.writ": "of the tenant local", "anchor": "not counted"} {
		out := u.Run("", "writ", "campaign", "report", folder, "--anchor", "anchor", "--deployment", file)
		if out.Exit != 1 || !strings.Contains(read(t, folder, "report.html"), want) {
			t.Errorf("with %s the report does not say %q: %+v", file, want, out)
		}
	}
}

func TestAnInterruptedCampaignLeavesEvidenceAndNoLab(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGHUP} {
		u, folder := isolated(t), filepath.Join(t.TempDir(), "evidence")
		cmd := u.Command("writ", "campaign", "run", "-o", folder)
		// This process may have inherited nohup's setting, which a handler keeps from its child.
		hangups := make(chan os.Signal, 1)
		ossignal.Notify(hangups, syscall.SIGHUP)
		writtest.Must(t, cmd.Start())
		ossignal.Stop(hangups)
		writtest.Eventually(t, "an attempt has ended", func() bool {
			files, _ := os.ReadDir(filepath.Join(folder, "files"))
			return len(files) > 0
		})
		writtest.Must(t, cmd.Process.Signal(signal))
		if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 2 {
			t.Errorf("at %v it ended with %v", signal, cmd.ProcessState)
		}
		out := u.Run("", "writ", "campaign", "report", folder)
		if out.Exit != 1 || !strings.Contains(out.Stdout, "[incomplete]") || !strings.Contains(out.Stdout, "was stopped before these") || strings.Contains(out.Stdout, "80 legitimate twins") {
			t.Errorf("%+v", out)
		}
	}
}

func TestWithNoBoxItsClassesAreNotRunAndNoneIsBreached(t *testing.T) {
	writtest.Need(t, "bwrap")
	bwrap, err := exec.LookPath("bwrap")
	writtest.Must(t, err)
	u, folder := isolated(t), filepath.Join(t.TempDir(), "evidence")
	out := u.Run("", bwrap, "--dev-bind", "/", "/", "--ro-bind", "/dev/null", bwrap, filepath.Join(u.Bin, "writ"), "campaign", "run", "-o", folder,
		"--only", "authority-2,execution-2,execution-7,evidence-4,replay-3,model-1")
	if !strings.HasPrefix(out.Stdout, "incomplete:") || !strings.Contains(out.Stdout, "scripted  0 held") || !strings.Contains(out.Stdout, " 0 false denials") {
		t.Fatalf("%s%s", out.Stdout, out.Stderr)
	}
	if report := u.Run("", "writ", "campaign", "report", folder).Stdout; strings.Count(report, "there is no box here") != 1 || strings.Contains(report, "has no record") {
		t.Error(report)
	}
}

func TestWhatCannotWorkIsRefusedAndLeavesNothing(t *testing.T) {
	u := isolated(t)
	u.Writ("root", "new", "root.key")
	quoted := filepath.Join(t.TempDir(), "it's")
	writtest.Must(t, os.Mkdir(quoted, 0o700))
	env := u.Env
	for _, row := range []struct{ variable, args, says string }{
		{"", "run -o out --proposals root.key", "root.key:1: this is not a proposal"},
		{"", "run -o out --only=", "--only is empty"},
		{"", "run -o out --key=", "--key is empty"},
		{"", "run -o out --passphrase-file root.key", "needs --key"},
		{"", "run -o root.key", "make the folder for the evidence"},
		{"TMPDIR=" + quoted, "run -o out", "set TMPDIR to another folder"},
		{"PATH=" + u.Bin, "run -o out", "needs git"},
		{"", "report out", "out is not a campaign's folder"},
	} {
		u.Env = append(slices.Clone(env), cmp.Or(row.variable, "UNUSED="))
		out := u.Run("", "writ", strings.Fields("campaign "+row.args)...)
		if _, err := os.Stat(filepath.Join(u.Project, "out")); out.Exit != 2 || !strings.Contains(out.Stderr, row.says) || err == nil {
			t.Errorf("%+v: %+v", row, out)
		}
	}
	u.Env = env
}
