//go:build unix

// Package faults_test puts the parts of a daemon on a ledger whose writes fail, and has the verifier judge what is left.
package faults_test

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/export"
	"github.com/writ/writ/internal/evidence/keys"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/gate"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/box"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/guard/undo"
	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/internal/host/sandbox"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/format"
)

var errFault = errors.New("the disk failed")

// A faultyStore fails one commit of records, which it either loses or saves.
type faultyStore struct {
	ledger.Store
	saves bool

	mu         sync.Mutex
	hasRecords bool
	countdown  int
}

func (s *faultyStore) Exec(query string, args ...any) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case strings.HasPrefix(query, "BEGIN"):
		s.hasRecords = false
	case strings.HasPrefix(query, "INSERT INTO records"):
		s.hasRecords = true
	case query == "COMMIT" && s.hasRecords:
		if s.countdown--; s.countdown == 0 && s.saves {
			return errors.Join(s.Store.Exec(query), errFault)
		} else if s.countdown == 0 {
			return errFault
		}
	}
	return s.Store.Exec(query, args...)
}

// failing runs work with its nth commit failing, and reports whether it made so many.
func (s *faultyStore) failing(n int, work func()) (failed bool) {
	s.mu.Lock()
	s.countdown = n
	s.mu.Unlock()
	work()
	s.mu.Lock()
	defer s.mu.Unlock()
	failed, s.countdown = s.countdown <= 0, 0
	return failed
}

// A machine has no box, so what it approves runs plainly.
type machine struct {
	*guard.Guard
	t        *testing.T
	scene    *action.Scene
	store    *faultyStore
	instance *authority.Instance
	gate     *gate.Gate
}

var identity = authority.Identity{Product: format.Product{Name: "writ", Version: "v1"}, Code: format.Code{"writ": format.KeyID.Digest(nil)}}

func newMachine(t *testing.T, saves bool) *machine {
	m := &machine{t: t, scene: guardtest.NewScene(t), store: &faultyStore{saves: saves}}
	m.start()
	t.Cleanup(m.stop)
	m.must(m.instance.Found())
	return m
}

func (m *machine) start() {
	dirs := home.Dirs{User: m.scene.Home, Config: m.scene.Guarded[0], State: m.scene.Private[0]}
	m.must(os.MkdirAll(dirs.State, 0o700))
	l, err := ledger.OpenThrough(dirs.Ledger(), time.Now, func(direct ledger.Store) ledger.Store {
		m.store.Store = direct
		return m.store
	})
	m.must(err)
	m.instance = &authority.Instance{Ledger: l, Keyring: authority.Keyring(dirs.Authority()), Identity: identity, Now: time.Now}
	m.must(m.instance.Start())
	m.Guard = &guard.Guard{
		Assessor: &guard.Assessor{Dirs: dirs, State: l, Now: time.Now}, Ledger: l, Key: keys.Key{1},
		Latch: sandbox.NewLatch(dirs.Latch()), Journal: undo.NewJournal(l, dirs.Snapshots(), time.Now), Boxes: &box.Pool{Dirs: dirs},
	}
	m.gate = &gate.Gate{Guard: m.Guard, Instance: m.instance, Life: m.t.Context()}
	m.Scope = m.gate.Scope
}

func (m *machine) stop() {
	m.must(errors.Join(m.gate.Close(), m.Journal.Close()))
	if err := m.Ledger.Close(); !errors.Is(err, errFault) {
		m.must(err)
	}
}

// keepHouse starts afresh when a daemon would, and at no other time.
func (m *machine) keepHouse() {
	if m.Ledger.Err() != nil {
		m.stop()
		m.start()
	}
}

func (m *machine) must(err error) {
	m.t.Helper()
	writtest.Must(m.t, err)
}

func (m *machine) count(where string, args ...any) (n int) {
	m.t.Helper()
	m.must(m.Ledger.Row("SELECT count(*) FROM records WHERE "+where, args...).Scan(&n))
	return n
}

func (m *machine) verifies() {
	m.t.Helper()
	var evidence bytes.Buffer
	_, err := export.Write(&evidence, m.instance, export.Scope{})
	m.must(err)
	anchor, err := authority.Anchor(m.Ledger)
	m.must(err)
	if report, err := verify.Package(&evidence, verify.Options{Anchor: anchor, At: time.Now()}); err != nil || report.Code != format.OK {
		m.t.Fatalf("%v\n%s", err, report.Text())
	}
}
