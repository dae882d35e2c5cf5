//go:build unix

package faults_test

import (
	"database/sql"
	"errors"
	"os"
	"testing"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/evidence/salvage"
)

const alterLastRecord = "DROP TRIGGER records_stay; UPDATE records SET body = '{}' WHERE idx = (SELECT max(idx) FROM records)"

// tamper changes the ledger of a machine that is stopped.
func (m *machine) tamper(statements string) {
	db, err := sql.Open("sqlite", m.Dirs.Ledger())
	m.must(err)
	_, err = db.Exec(statements)
	m.must(errors.Join(err, db.Close()))
}

// After a salvage the key is replaced, so a package that is not made then can never be.
func TestASalvageWaitsForAnArchiveThatIsAway(t *testing.T) {
	for name, lost := range map[string]bool{"put back": false, "lost": true} {
		t.Run(name, func(t *testing.T) {
			s := newArchivist(t, 1)
			file := s.archived(s.newFile()).File
			s.must(errors.Join(s.read(), s.read(), os.Rename(file, file+".away")))
			s.stop()
			defer s.start()
			s.tamper(alterLastRecord)

			_, err := salvage.SetAside(s.Dirs, salvage.Options{Running: identity})
			if _, gone := os.Stat(s.Dirs.Ledger()); !errors.Is(err, ledger.ErrNoArchive) || gone != nil {
				t.Fatalf("%v, and the ledger: %v", err, gone)
			}
			if !lost {
				s.must(os.Rename(file+".away", file))
			}
			kept, err := salvage.SetAside(s.Dirs, salvage.Options{Running: identity, ArchiveLost: lost})
			if err != nil || (kept.Packaged == 0) != lost || kept.Archive != file {
				t.Errorf("%+v, %v", kept, err)
			}
		})
	}
}

func TestADamagedLedgerInAnOlderFormatIsSalvaged(t *testing.T) {
	s := newArchivist(t, 2)
	s.stop()
	defer s.start()
	s.tamper("DROP TABLE archive; DROP TABLE archive_parts; PRAGMA user_version = 9")
	if _, err := salvage.Diagnose(t.Context(), s.Dirs); !errors.Is(err, salvage.ErrSound) {
		t.Fatalf("before any damage: %v", err)
	}
	s.tamper(alterLastRecord)
	_, err := salvage.Diagnose(t.Context(), s.Dirs)
	s.must(err)
	if kept, err := salvage.SetAside(s.Dirs, salvage.Options{Running: identity}); err != nil || kept.Packaged == 0 {
		t.Errorf("%+v, %v", kept, err)
	}
}
