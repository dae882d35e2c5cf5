//go:build linux

package writ_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/writ/writ/internal/audit/doctor"
	"github.com/writ/writ/internal/writtest"
)

func TestADamagedLedgerIsRefusedAndSalvaged(t *testing.T) {
	writtest.Long(t)
	t.Parallel()
	p := newPatient(t).setUp()
	p.Writ("anchor", "-o", "anchor.json")
	if out := p.Run("", "writ", "salvage"); out.Exit != 1 || !strings.Contains(out.Stderr, "not damaged") {
		t.Fatalf("a sound ledger gives %+v", out)
	}
	path := filepath.Join(p.State(), "ledger.db")
	const page = 4096
	for _, damage := range []struct {
		name  string
		do    func(file []byte, at int) []byte
		later bool // the records after it can be read
	}{
		{"a byte of a record", func(file []byte, at int) []byte { file[at]++; return file }, true},
		{"a page overwritten", func(file []byte, at int) []byte { clear(file[at-at%page:][:page]); return file }, true},
		{"cut short", func(file []byte, at int) []byte { return file[:at-at%page] }, false},
	} {
		for i := range 24 {
			allowed(t, p.Propose("run", fmt.Sprint("call-", i, "."), "ls"))
		}
		p.Writ("stop")
		file, err := os.ReadFile(path)
		writtest.Must(t, err)
		file = damage.do(file, bytes.LastIndex(file, []byte("call-12.")))
		writtest.Must(t, os.WriteFile(path, file, 0o600))

		refused(t, p.Propose("run", "refused", "ls"), "`writ salvage`")
		kept := p.List("salvage")[0]
		folder := kept["folder"].(string)
		records, _ := os.ReadFile(filepath.Join(folder, "records.jsonl"))
		evidence, _ := os.ReadFile(filepath.Join(folder, "evidence.writ"))
		_, err = os.Stat(filepath.Join(folder, "ledger.db"))
		if err != nil || !bytes.Contains(evidence, []byte("call-5.")) || bytes.Contains(records, []byte("dall-12.")) || bytes.Contains(records, []byte("call-23.")) != damage.later {
			t.Errorf("%s: %v, %v", damage.name, kept, err)
		}
		p.sh(fmt.Sprintf("%q/writ-verify --anchor anchor.json %q/evidence.writ", writtest.Bin, folder))

		refused(t, p.Propose("run", "refused", "ls"), "`writ authority recover`")
		p.Writ("authority", "recover")
	}
	p.sh(fmt.Sprintf("writ export -o after.writ && %q/writ-verify --anchor anchor.json after.writ", writtest.Bin))
}

func TestALogWithoutItsDatabaseIsKept(t *testing.T) {
	writtest.Long(t)
	t.Parallel()
	p := newPatient(t).setUp()
	writtest.Must(t, syscall.Kill(daemonID(p.User), syscall.SIGKILL))
	p.sh(`rm "$STATE/ledger.db"`)
	refused(t, p.Propose("run", "call", "ls"), "only its write-ahead log")
	p.sh(p.expect("ledger", doctor.Fail).Command + ` && test -s "$STATE"/damaged-*/ledger.db-wal`)
	allowed(t, p.Propose("run", "call", "ls"))
}

func TestALogThatIsRemovedUnderTheDaemonLosesNoVerdict(t *testing.T) {
	t.Parallel()
	u := writtest.NewUser(t)
	allowed(t, u.Propose("run", "before", "ls"))
	first := daemonID(u)
	writtest.Must(t, os.Remove(filepath.Join(u.State(), "ledger.db-wal")))
	allowed(t, u.Propose("run", "after", "ls"))
	writtest.Eventually(t, "the daemon ends", func() bool {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", first))
		return len(stat) == 0 || bytes.Contains(stat, []byte(") Z"))
	})
	if decisions := u.List("log", "--type", "decision"); len(decisions) != 2 {
		t.Errorf("decisions: %v", decisions)
	}
}

func TestTheDaemonsLogIsBounded(t *testing.T) {
	t.Parallel()
	u := writtest.NewUser(t)
	allowed(t, u.Propose("run", "call", "ls"))
	log := filepath.Join(u.State(), "daemon.log")
	grow := func() { writtest.Must(t, os.WriteFile(log, append(make([]byte, 3<<20), "the end"...), 0o600)) }
	trimmed := func() bool {
		now, _ := os.ReadFile(log)
		old, _ := os.ReadFile(log + ".old")
		return len(now) < 1000 && len(old) == 1<<20 && bytes.HasSuffix(old, []byte("the end"))
	}
	grow()
	writtest.Eventually(t, "a running daemon trims it", trimmed)

	// Each call adds a line while no daemon can start.
	u.Writ("stop")
	writtest.Must(t, os.WriteFile(filepath.Join(u.State(), "digest.key"), nil, 0o600))
	grow()
	if refused(t, u.Propose("run", "call", "ls"), "digest.key"); !trimmed() {
		t.Error("a daemon that cannot start does not trim it")
	}
}
