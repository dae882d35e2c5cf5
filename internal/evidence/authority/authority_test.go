package authority_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/export"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/format"
)

const day = 24 * time.Hour

// A machine is an instance on a real ledger, with a clock to wind on.
type machine struct {
	*authority.Instance
	t     *testing.T
	dir   string
	ahead time.Duration
	disk  authority.Disk // if set, it stands in front of the commit of a commission
}

func identity(build string) authority.Identity {
	return authority.Identity{Product: format.Product{Name: "writ", Version: "v1"}, Code: format.Code{"writ": format.Label("test").Digest([]byte(build))}}
}

func newMachine(t *testing.T) *machine {
	t.Parallel()
	m := &machine{t: t, dir: t.TempDir()}
	m.start("first")
	t.Cleanup(func() { _ = m.Ledger.Close() })
	return m
}

func (m *machine) start(build string) {
	if m.Instance != nil {
		if err := m.Ledger.Close(); !errors.Is(err, errFault) {
			writtest.Must(m.t, err)
		}
	}
	now := func() time.Time { return time.Now().Add(m.ahead) }
	l, err := ledger.OpenThrough(filepath.Join(m.dir, "ledger.db"), now, func(direct ledger.Store) ledger.Store { return &store{Store: direct, m: m} })
	writtest.Must(m.t, err)
	m.Instance = &authority.Instance{Ledger: l, Keyring: authority.Keyring(filepath.Join(m.dir, "keys")), Identity: identity(build), Now: now}
	writtest.Must(m.t, m.Start())
}

type stop struct{}

func (stop) Describe() ledger.Topic { return ledger.Topic{Type: "stop"} }

func (m *machine) write() error {
	return m.Ledger.Write(func(tx *ledger.Tx) error { return tx.Record(stop{}, true) })
}

func (m *machine) held(want authority.HoldKind) {
	m.t.Helper()
	if hold, ok := errors.AsType[*authority.Hold](m.write()); !ok || hold.Kind != want {
		m.t.Fatalf("a write meets the hold %v, want %s", hold, want)
	}
}

func (m *machine) sign(change authority.Change, root *authority.Root) []byte {
	m.t.Helper()
	request, err := m.Draft(change)
	writtest.Must(m.t, err)
	line, err := root.Sign(request, authority.Terms{Custody: format.Offline, Now: m.Now(), Validity: 10 * day})
	writtest.Must(m.t, err)
	return line
}

func (m *machine) refuses(line []byte, why string) {
	m.t.Helper()
	if _, err := m.Install(line); err == nil || !strings.Contains(err.Error(), why) {
		m.t.Fatalf("got %v, want a refusal that says %q", err, why)
	}
}

func (m *machine) verifies() {
	m.t.Helper()
	var evidence bytes.Buffer
	_, err := export.Write(&evidence, m.Instance, export.Scope{})
	writtest.Must(m.t, err)
	anchor, err := authority.Anchor(m.Ledger)
	writtest.Must(m.t, err)
	report, err := verify.Package(&evidence, verify.Options{Anchor: anchor, At: m.Now()})
	if err != nil || report.Code != format.OK {
		m.t.Fatalf("%v\n%s", err, report.Text())
	}
}

func newRoot(t *testing.T) *authority.Root {
	root, err := authority.NewRoot()
	writtest.Must(t, err)
	return root
}

func TestALocalRootRenewsItsCommissionAndNothingMore(t *testing.T) {
	m := newMachine(t)
	writtest.Must(t, m.Found())
	first := m.Commission()
	m.ahead = 100 * day
	if writtest.Must(t, m.Tend()); m.Commission().Serial != 1 {
		t.Fatal("it renews too soon")
	}

	m.ahead = 400 * day
	m.held(authority.NotValid)
	m.start("changed")
	if writtest.Must(t, m.Tend()); m.Commission().Serial != 1 {
		t.Fatal("a renewal accepted changed code")
	}
	m.start("first")
	writtest.Must(t, m.write())
	if renewed := m.Commission(); renewed.Serial != 2 || !bytes.Equal(renewed.Key, first.Key) {
		t.Errorf("the renewal is %d, with the key %.8s", renewed.Serial, renewed.Key.ID())
	}
	m.verifies()
}

func TestOnlyTheCommissionThatWasAskedForIsInstalled(t *testing.T) {
	m, root := newMachine(t), newRoot(t)
	outdated := m.sign(authority.Change{Identity: m.Identity}, root)
	line := m.sign(authority.Change{Identity: m.Identity}, root)
	m.refuses(outdated, "does not answer the last request")
	m.refuses(bytes.Replace(line, []byte(`"offline"`), []byte(`"file"`), 1), "do not all verify")
	if err := m.Found(); err == nil {
		t.Fatal("a root in a file took the place of the one that was awaited")
	}
	_, err := m.Install(append([]byte(format.ByteOrderMark), append(line, "\r\n"...)...))
	writtest.Must(t, err)
	m.refuses(line, "in force already")

	// Another root cannot answer in this one's place, though it signs well.
	request, err := m.Draft(authority.Change{Identity: m.Identity})
	writtest.Must(t, err)
	request.NewRoot = true
	usurping, err := newRoot(t).Sign(request, authority.Terms{Custody: format.Offline, Now: m.Now(), Validity: day})
	writtest.Must(t, err)
	m.refuses(usurping, "does not answer the last request")

	m.ahead = 11 * day
	writtest.Must(t, m.Tend())
	m.held(authority.NotValid)
}

func TestNoRecordSlipsInBehindACommissionForOtherCode(t *testing.T) {
	m, root := newMachine(t), newRoot(t)
	_, err := m.Install(m.sign(authority.Change{Identity: m.Identity}, root))
	writtest.Must(t, err)
	if _, err := m.Draft(authority.Change{Identity: identity("second")}); err == nil {
		t.Fatal("changed code was accepted unasked")
	}
	line := m.sign(authority.Change{Identity: identity("second"), Upgrade: true}, root)

	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			for m.write() == nil {
				time.Sleep(time.Millisecond)
			}
		})
	}
	_, err = m.Install(line)
	writtest.Must(t, err)
	writers.Wait()
	m.held(authority.ChangedCode)
	m.start("second")
	m.verifies()
}

func TestARootsFileAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	root, path := newRoot(t), filepath.Join(t.TempDir(), "root é.key")
	for custody, passphrase := range map[format.Custody]string{format.File: "", format.Passphrase: "correct horse"} {
		writtest.Must(t, root.Save(path, passphrase))
		saved, err := os.ReadFile(path)
		writtest.Must(t, err)
		if bytes.Contains(saved, []byte("falcon")) != (passphrase == "") {
			t.Errorf("under %s custody the file is %.60s", custody, saved)
		}
		writtest.Must(t, os.WriteFile(path, []byte(format.ByteOrderMark+strings.ReplaceAll(string(saved), "\n", "\r\n")+"\r\n"), 0o600))
		loaded, found, err := authority.LoadRoot(path, func() (string, error) { return passphrase, nil })
		if err != nil || found != custody || loaded.Public.ID() != root.Public.ID() {
			t.Errorf("under %s custody: %v, %s", custody, err, found)
		}
	}
}
