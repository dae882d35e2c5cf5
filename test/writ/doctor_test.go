//go:build linux

package writ_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/audit/doctor"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/guard/pin"
	"github.com/writ/writ/internal/writtest"
)

// A patient has programs of their own to damage, and Claude Code's settings.
type patient struct {
	*writtest.User
	flags []string
}

func newPatient(t *testing.T) patient {
	p := patient{User: writtest.NewUser(t), flags: []string{"--agent", "claude"}}
	p.Bin = filepath.Join(p.Home, "a bin")
	p.Env = append(p.Env, "PATH="+p.Bin+":/usr/bin:/bin", "STATE="+p.State(), "BIN="+p.Bin, "CONFIG="+filepath.Join(p.Home, ".config/writ"))
	p.sh(fmt.Sprintf(`mkdir "$BIN" && cp %[1]q/writ %[1]q/writ-hook "$BIN"`, writtest.Bin))
	return p
}

func (p patient) setUp(flags ...string) patient {
	p.Writ(append([]string{"init", "--yes", "--agent", "claude"}, flags...)...)
	return p
}

func (p patient) sh(script string) {
	p.T.Helper()
	if out := p.Run("", "/bin/sh", "-c", script); out.Exit != 0 {
		p.T.Fatalf("%s: %+v", script, out)
	}
}

// examine runs the doctor, and holds it to what it promises of every report.
func (p patient) examine(flags ...string) (findings map[string]doctor.Finding, failed []string) {
	p.T.Helper()
	out := p.Run("", "writ", slices.Concat([]string{"doctor", "--json"}, p.flags, flags)...)
	findings = map[string]doctor.Finding{}
	for line := range strings.Lines(out.Stdout) {
		var f doctor.Finding
		writtest.Must(p.T, json.Unmarshal([]byte(line), &f))
		if findings[f.Check] = f; f.Detail == "" || f.Fix == "" && (f.Status == doctor.Fail || f.Status == doctor.Warn) {
			p.T.Errorf("a finding lacks its reason or its fix: %+v", f)
		}
		if f.Status == doctor.Fail {
			failed = append(failed, f.Check)
		}
	}
	if _, reachedTheEnd := findings["claude.heard"]; !reachedTheEnd || out.Exit != min(len(failed), 1) || out.Stderr != "" {
		p.T.Fatalf("got %+v", out)
	}
	// A machine with no box can still show all the rest.
	return findings, slices.DeleteFunc(failed, func(check string) bool { return check == "sandbox" })
}

func (p patient) expect(check string, status doctor.Status) doctor.Finding {
	p.T.Helper()
	findings, _ := p.examine()
	if findings[check].Status != status {
		p.T.Fatalf("want %s, got %+v", status, findings[check])
	}
	return findings[check]
}

// An ailment is a way to break one check.
type ailment struct {
	check, cause string
	byHand       string // the cure, where the fix is no command
	skips        string // a check that cannot then be made
	keeps        string // a file that the fix must set aside
}

// A round is ailments that a patient has at once.
type round []ailment

// cure sees each check fail, applies the printed fixes, and sees all pass.
func (p patient) cure(ailments round, flags ...string) {
	p.T.Helper()
	for _, a := range ailments {
		p.sh(a.cause)
	}
	findings, _ := p.examine(flags...)
	for _, a := range ailments {
		f := findings[a.check]
		if f.Status != doctor.Fail || (f.Command == "") == (a.byHand == "") {
			p.T.Fatalf("after %s, got %+v", a.cause, f)
		}
		if a.skips != "" && findings[a.skips].Status != doctor.Skipped {
			p.T.Errorf("after %s, got %+v", a.cause, findings[a.skips])
		}
		p.sh(strings.ReplaceAll(f.Command, " init", " init --yes") + a.byHand)
		if a.keeps != "" {
			p.sh(`test -f "$STATE"/damaged-*/` + a.keeps)
		}
	}
	findings, failed := p.examine()
	if len(failed) > 0 || slices.ContainsFunc(ailments, func(a ailment) bool { return findings[a.check].Status != doctor.Pass }) {
		p.T.Fatalf("after the cure of %+v, %v fail: %+v", ailments, failed, findings)
	}
}

func TestEachFailureComesWithAFixThatWorks(t *testing.T) {
	t.Parallel()
	for name, rounds := range map[string][]round{
		"keys": {
			{
				{check: "keys.digest", cause: `writ stop && echo >> "$STATE/digest.key"`, skips: "daemon", keeps: "digest.key"},
				{check: "keys.credential", cause: `rm "$STATE/operator.key"`, skips: "claude.fires"},
			},
			{
				{check: "permissions.keys", cause: `chmod 0 "$STATE/digest.key"`},
				{check: "authority.root", cause: `rm "$STATE"/authority/root-*`},
			},
			{{check: "authority.key", cause: `for key in "$STATE"/authority/instance-*; do echo junk > "$key"; done`}},
			{{check: "ledger.checkpoint", cause: `writ stop && rm "$STATE"/authority/*`}},
			{{check: "daemon.log", cause: `writ stop && rm "$STATE/daemon.log" && mkdir "$STATE/daemon.log"`, skips: "daemon"}},
			{{check: "authority.hold", cause: `writ stop && cp "$BIN/writ-hook" new && echo >> new && mv new "$BIN/writ-hook"`, skips: "claude.fires"}},
		},
		"ledger": {
			// A daemon would sign another checkpoint, and the loss would never show again.
			{{check: "ledger.checkpoint", cause: `writ stop && rm "$STATE/authority/checkpoint"`, skips: "daemon"}},
			{{check: "ledger.checkpoint", cause: `writ stop && echo junk > "$STATE/authority/checkpoint"`, keeps: "checkpoint"}},
			{{check: "ledger.checkpoint", cause: `writ stop && cp "$STATE/ledger.db" old && writ checkpoint && writ stop && cp old "$STATE/ledger.db"`}},
			{{check: "ledger", cause: `writ stop && : > "$STATE/ledger.db"`}},
			{{check: "ledger", cause: `writ stop && echo "this is no database" > "$STATE/ledger.db"`, skips: "daemon"}},
			{{check: "ledger", cause: `writ stop && rm "$STATE/ledger.db" && echo junk > "$STATE/authority/memory.json"`, keeps: "memory.json"}},
			// The third page is the root of an index.
			{{check: "ledger.pages", cause: `writ stop && dd if=/dev/zero of="$STATE/ledger.db" bs=4096 seek=2 count=1 conv=notrunc`, skips: "daemon"}},
		},
		"permissions, rules and hooks": {
			{
				{check: "permissions.state", cause: `chmod 755 "$STATE"`},
				{check: "permissions.keys", cause: `chmod 644 "$STATE/operator.key" "$STATE"/authority/root-*`},
				{check: "permissions.sockets", cause: `chmod 777 "$STATE/operator.sock"`},
				{check: "permissions.config", cause: `chmod 666 "$CONFIG/config.yaml"`},
				{check: "permissions.programs", cause: `chmod 777 "$BIN"`},
				{check: "permissions.settings", cause: `chmod 666 ~/.claude/settings.json`},
				{check: "policy", cause: `mkdir -p .writ/policy && echo "forbid (" > .writ/policy/a.cedar`, byHand: "rm -r .writ", skips: "claude.fires"},
				{check: "claude.enabled", cause: `echo '{"disableAllHooks": true}' > .claude/settings.json`, byHand: "echo {} > .claude/settings.json"},
				{check: "claude.current", cause: `sed -i 's|claude stop|claude post|' ~/.claude/settings.json`},
			},
			{
				{check: "config", cause: `echo "profil: strict" > "$CONFIG/config.yaml"`, byHand: `rm "$CONFIG/config.yaml"`, skips: "policy"},
				{check: "claude.installed", cause: `echo {} > ~/.claude/settings.json`, skips: "claude.enabled"},
			},
			{{check: "claude.fires", cause: `sed -i 's|a bin/writ-hook|gone/writ-hook|' ~/.claude/settings.json`}},
			{{check: "daemon.build", cause: `writ stop && cp -r "$BIN" other && echo >> other/writ && other/writ authority upgrade`}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPatient(t).setUp()
			for _, ailments := range rounds {
				p.cure(ailments)
			}
		})
	}
}

func TestTheDoctorSetsNothingUp(t *testing.T) {
	writtest.Long(t)
	t.Parallel()
	p := newPatient(t)
	findings, failed := p.examine()
	if !slices.Equal(failed, []string{"setup", "claude.installed"}) || findings["daemon"].Status != doctor.Skipped || findings["policy"].Status != doctor.Pass {
		t.Errorf("got %+v", findings)
	}
	p.sh(`test ! -e "$STATE" && test ! -e "$CONFIG" && echo "{ broken" > ~/.claude/settings.json`)
	if f := p.expect("claude.installed", doctor.Fail); !strings.Contains(f.Detail, "settings.json:1") {
		t.Errorf("got %+v", f)
	}
	p.sh("echo {} > ~/.claude/settings.json")
	p.cure(round{{check: "authority.commission", cause: "writ status", skips: "authority.root"}})

	guardtest.WriteFile(t, filepath.Join(p.Project, ".writ/policy/a.cedar"), "@id(\"open\")\n@reason(\"Ours.\")\npermit (principal, action, resource);\n")
	findings, _ = p.examine()
	// Only the agent's own call counts, and no number of test calls.
	p.Run(p.Payload("run", "call", "Bash", map[string]any{"command": "ls"}), "writ-hook", "claude", "pre")
	p.sh(findings["policy.trust"].Command + " --yes")
	after, _ := p.examine()
	for _, check := range []string{"claude.heard", "policy.trust"} {
		if findings[check].Status != doctor.Warn || after[check].Status != doctor.Pass {
			t.Errorf("got %+v, and then %+v", findings[check], after[check])
		}
	}
}

func TestTheReportIsShortAndQuotesNoSecret(t *testing.T) {
	t.Parallel()
	u := writtest.NewUser(t)
	secret := "ghp_" + "MadeUp7Kq2Zx9Lw4Rt6Yb1Nc8Vd3Hj5Fs0Ge"
	u.Choose(secret)
	brief := u.Run("", "writ", "doctor", "--agent", "generic").Stdout
	if strings.Count(brief, "as setup failed") != 1 || strings.Count(brief, "\n") > 20 || !strings.Contains(brief, "installs no hook") ||
		!strings.Contains(brief, "config.yaml:1") || strings.Contains(brief, "MadeUp") {
		t.Errorf("got\n%s", brief)
	}
	if all := u.Run("", "writ", "doctor", "--agent", "generic", "--all").Stdout; !strings.Contains(all, "skipped ledger.pages") || !strings.Contains(all, "pass    permissions.programs") {
		t.Errorf("got\n%s", all)
	}
}

func TestTheDoctorWarnsOfHeldTools(t *testing.T) {
	writtest.Long(t)
	t.Parallel()
	p := newPatient(t)
	writtest.Must(t, os.MkdirAll(p.State(), 0o700))
	db, err := ledger.Open(filepath.Join(p.State(), "ledger.db"), time.Now)
	writtest.Must(t, err)
	for _, version := range []string{"first", "second"} {
		tool, err := pin.Read(fmt.Appendf(nil, `{"name": "add", "description": %q}`, version))
		writtest.Must(t, err)
		writtest.Must(t, db.Write(func(tx *ledger.Tx) error {
			_, err := pin.Offer(tx, pin.Server{Name: "notes", Origin: "here", Source: "notes"}, version, []pin.Tool{tool})
			return err
		}))
	}
	writtest.Must(t, db.Close())
	p.sh(p.setUp().expect("mcp", doctor.Warn).Command + " --yes")
	p.expect("mcp", doctor.Pass)
}

func TestARefusalForWantOfADaemonNamesTheDoctor(t *testing.T) {
	t.Parallel()
	u := writtest.NewUser(t)
	guardtest.WriteFile(t, filepath.Join(u.State(), "digest.key"), "short")
	if out := u.Run(u.Payload("run", "call", "Bash", map[string]any{"command": "ls"}), "writ-hook", "claude", "pre"); !strings.Contains(out.Stderr, "`writ doctor`") {
		t.Errorf("got %+v", out)
	}
}

func TestTheDoctorOutlastsWhatHangs(t *testing.T) {
	writtest.Long(t)
	t.Parallel()
	p := newPatient(t).setUp()
	p.cure(round{
		{check: "config", cause: `rm "$CONFIG/config.yaml" && mkfifo "$CONFIG/config.yaml"`, byHand: `rm "$CONFIG/config.yaml"`},
		{check: "daemon", cause: fmt.Sprint("kill -STOP ", daemonID(p.User)), skips: "authority.hold"},
	}, "--timeout", "3s")
}

func TestTheDoctorWarnsBeforeALockedRootsCommissionEnds(t *testing.T) {
	writtest.Long(t)
	t.Parallel()
	p := newPatient(t)
	p.sh("echo 'a long enough passphrase' > words")
	p.setUp("--custody", "passphrase", "--passphrase-file", "words", "--days", "3")
	findings, _ := p.examine()
	if findings["authority.root"].Status != doctor.Skipped || findings["authority.commission"].Status != doctor.Warn {
		t.Fatalf("got %+v", findings)
	}
	p.sh(findings["authority.commission"].Command + " --passphrase-file words")
	p.expect("authority.commission", doctor.Pass)
}

func TestTheDoctorTriesTheBox(t *testing.T) {
	writtest.Long(t)
	t.Parallel()
	p := newPatient(t).setUp()
	if findings, _ := p.examine(); findings["sandbox"].Status != doctor.Pass {
		writtest.Missing(t, findings["sandbox"].Detail)
	}
	const withoutNamespaces = "bwrap --dev-bind / / --unshare-user --disable-userns "
	p.sh(withoutNamespaces + `writ doctor --json | grep '"check":"sandbox","status":"fail".*"fix":".*namespaces'`)
	p.cure(round{{check: "sandbox.daemon", cause: "writ stop && " + withoutNamespaces + "writ status"}})
}

func TestTheDoctorSeesADiskFill(t *testing.T) {
	writtest.Long(t)
	disk := t.TempDir()
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=40m,mode=700"); err != nil {
		writtest.Missing(t, "the right to mount a small disk: "+err.Error())
	}
	t.Cleanup(func() { writtest.Must(t, syscall.Unmount(disk, syscall.MNT_DETACH)) })
	p := newPatient(t)
	p.Env = append(p.Env, "WRIT_HOME="+disk)
	p.setUp()
	filler := filepath.Join(disk, "filler")
	writtest.Must(t, os.WriteFile(filler, bytes.Repeat([]byte{1}, 20<<20), 0o600))
	p.expect("ledger.disk", doctor.Fail)
	writtest.Must(t, os.Remove(filler))
	p.expect("ledger.disk", doctor.Warn)
}

func TestNothingIsCoveredWhileTheHookIsMissingOrOff(t *testing.T) {
	writtest.Long(t)
	t.Parallel()
	p := newPatient(t)
	expect := func(summary, bash, attachments string) {
		t.Helper()
		reaches := map[any]any{}
		for _, path := range p.List("doctor", "coverage", "--agent", "claude")[0]["paths"].([]any) {
			reaches[path.(map[string]any)["path"]] = path.(map[string]any)["reach"]
		}
		if out := p.Writ("doctor", "coverage", "--agent", "claude"); !strings.Contains(out, summary) || reaches["Bash"] != bash || reaches["@file attachments"] != attachments {
			t.Errorf("got %v\n%s", reaches, out)
		}
	}
	expect("writ init --agent claude", "unseen", "unseen")
	p.setUp()
	expect(" governed, ", "governed", "unseen")
	p.sh(`echo '{"disableAllHooks": true}' > .claude/settings.local.json`)
	expect("disableAllHooks", "unseen", "unseen")
}

func TestCoverageRefusesWhatItCannotCount(t *testing.T) {
	t.Parallel()
	u := writtest.NewUser(t)
	allowed(t, u.Propose("run-1", "call", "ls"))
	allowed(t, u.Propose("run-2", "call", "ls"))
	guardtest.WriteFile(t, filepath.Join(u.Project, "other.jsonl"), `{"type":"session_meta","payload":{"id":"run-3"}}`+"\n")
	for args, complaint := range map[string]string{
		"--run run":                               "several runs",
		"--run walk":                              `no run "walk"`,
		"--run run-1":                             "--transcript",
		"--run run-1 --agent claude":              "is codex's",
		"--run run-1 --transcript other.jsonl":    "not of run-1",
		"--transcript other.jsonl":                "--agent",
		"--agent claude --transcript other.jsonl": "names no run",
		"--agent claude --transcript README.md":   "README.md:1",
		"--agent claude --transcript docs":        "not a regular file",
		"--agent generic --transcript README.md":  "no transcript that Writ can read",
	} {
		if out := u.Run("", "writ", strings.Fields("doctor coverage "+args)...); out.Exit != 2 || !strings.Contains(out.Stderr, complaint) {
			t.Errorf("%s: got %+v, want %q", args, out, complaint)
		}
	}
}
