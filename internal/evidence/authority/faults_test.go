package authority_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/writtest"
)

var errFault = errors.New("the disk failed")

type store struct {
	ledger.Store
	m           *machine
	commissions bool
}

func (s *store) Exec(query string, args ...any) error {
	s.commissions = strings.HasPrefix(query, "INSERT INTO commissions") || s.commissions && !strings.HasPrefix(query, "BEGIN")
	if query == "COMMIT" && s.commissions && s.m.disk != nil {
		return s.m.disk("ledger", func() error { return s.Store.Exec(query) })
	}
	return s.Store.Exec(query, args...)
}

// failOnce fails the first write of each of these kinds of file, and returns those that it has yet to.
func (m *machine) failOnce(saves bool, kinds ...string) map[string]bool {
	due := map[string]bool{}
	for _, kind := range kinds {
		due[kind] = true
	}
	m.disk = func(name string, write func() error) error {
		kind, _, _ := strings.Cut(name, "-")
		if !due[kind] {
			return write()
		}
		if delete(due, kind); saves {
			writtest.Must(m.t, write())
		}
		return errFault
	}
	m.Keyring.Use(m.disk)
	return due
}

// persist tries again after a fault, starts afresh when a daemon would, and checks between that no record is written under the wrong commission.
func (m *machine) persist(try func() error) {
	m.t.Helper()
	for err := errFault; err != nil; {
		if err = try(); !errors.Is(err, errFault) {
			writtest.Must(m.t, err)
		}
		if errors.Is(m.write(), errFault) {
			m.start("first")
		}
		all, err := authority.Commissions(m.Ledger)
		if err != nil || m.Commission().ID != all[len(all)-1].ID {
			m.t.Fatalf("commission %d is in force, and the ledger has %d (%v)", m.Commission().Serial, len(all), err)
		}
	}
}

func (m *machine) files() []string {
	names, err := filepath.Glob(filepath.Join(string(m.Keyring), "*"))
	writtest.Must(m.t, err)
	return names
}

func TestEachWriteOfACommissionFails(t *testing.T) {
	for way, saves := range map[string]bool{"lost": false, "saved but reported failed": true} {
		t.Run(way, func(t *testing.T) {
			m := newMachine(t)
			writtest.Must(t, m.Found())
			first := m.Commission()
			due := m.failOnce(saves, "instance", "request.json", "root", "ledger", "memory.json", "checkpoint")

			var request authority.Request
			var line []byte
			m.persist(func() (err error) {
				request, err = m.Draft(authority.Change{Identity: m.Identity, Revoke: []string{string(first.Root.ID())}})
				return err
			})
			m.persist(func() (err error) {
				line, err = m.Keyring.Sign(request, authority.Terms{Now: m.Now(), Validity: 10 * day}, nil)
				return err
			})
			if saves {
				delete(due, "memory.json") // a start that cannot write it ends, so it has a turn of its own
			}
			m.persist(func() (err error) {
				if m.Commission().Serial == 1 {
					_, err = m.Install(line)
				}
				return err
			})
			m.persist(m.Tend)
			if len(due) > 0 {
				t.Fatalf("%v were never written", slices.Collect(maps.Keys(due)))
			}
			if files := m.files(); slices.Contains(files, m.Keyring.RootFile(first.Root.ID())) || slices.Contains(files, m.Keyring.RequestFile()) {
				t.Errorf("the revoked root or the request is left in %v", files)
			}
			m.verifies()

			// The files beside the ledger must have caught up, as they are all that is left of it.
			second := m.Commission()
			m.loseLedger()
			m.held(authority.LostRecords)
			m.failOnce(saves, "memory.json")
			m.recover()
			m.persist(m.Tend)
			m.start("first")
			if c := m.Commission(); c.Root.ID() != second.Root.ID() || len(c.Revokes) != 1 {
				t.Errorf("it goes on under the root %.8s, and revokes %v", c.Root.ID(), c.Revokes)
			}
			m.verifies()
		})
	}
}

func (m *machine) loseLedger(andFiles ...string) {
	writtest.Must(m.t, m.Ledger.Close())
	for _, path := range append(andFiles, filepath.Join(m.dir, "ledger.db")) {
		writtest.Must(m.t, os.Remove(path))
	}
	m.Instance = nil
	m.start("first")
}

func (m *machine) recover() {
	m.AfterLoss = func(*ledger.Tx) error { return nil }
	request, err := m.Draft(authority.Change{Identity: m.Identity, AcceptLoss: true})
	writtest.Must(m.t, err)
	line, err := m.Keyring.Sign(request, authority.Terms{Now: m.Now(), Validity: 10 * day}, nil)
	writtest.Must(m.t, err)
	if _, err = m.Install(line); !errors.Is(err, errFault) {
		writtest.Must(m.t, err)
	}
}

func TestALossShowsWithEitherWitnessGoneAndCostsNoRoot(t *testing.T) {
	m := newMachine(t)
	writtest.Must(t, m.Found())
	root := m.Keyring.RootFile(m.Commission().Root.ID())
	for _, witness := range []string{m.Keyring.CheckpointFile(), m.Keyring.MemoryFile()} {
		m.loseLedger(witness)
		m.held(authority.LostRecords)
		m.recover()
		if m.verifies(); !slices.Contains(m.files(), root) {
			t.Errorf("without %s, the root is deleted", witness)
		}
	}
}

func TestALocalRootFollowsAWrongClockAndItsCorrection(t *testing.T) {
	writtest.Long(t)
	m := newMachine(t)
	writtest.Must(t, m.Found())
	for _, m.ahead = range []time.Duration{1825 * day, -1825 * day, 0} {
		m.held(authority.NotValid)
		writtest.Must(t, m.Tend())
		writtest.Must(t, m.write())
	}
	m.verifies()
}
