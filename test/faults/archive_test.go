//go:build unix

package faults_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/audit/doctor"
	"github.com/writ/writ/internal/evidence/archive"
	"github.com/writ/writ/internal/evidence/export"
	"github.com/writ/writ/internal/evidence/ledger"
)

// newArchivist has one run, which has made so many calls.
func newArchivist(t *testing.T, calls int) *story {
	t.Parallel()
	s := newStory(newMachine(t, false), 1)
	for range calls {
		s.must(s.read())
	}
	return s
}

func (s *story) newFile() string { return filepath.Join(s.t.TempDir(), "old.gz") }

// archive takes every run for an old one, and calls meanwhile as each stage begins.
func (s *story) archive(ctx context.Context, file string, meanwhile func(stage string)) (archive.Result, error) {
	s.instance.Now = func() time.Time { return time.Now().Add(48 * time.Hour) }
	defer func() { s.instance.Now = time.Now }()
	return archive.Write(ctx, s.instance, archive.Request{File: file, Before: time.Now().Add(time.Hour)}, meanwhile)
}

func (s *story) archived(file string) archive.Result {
	s.t.Helper()
	result, err := s.archive(s.t.Context(), file, func(string) {})
	s.must(err)
	return result
}

func (s *story) failsWith(err error, want string) {
	s.t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		s.t.Errorf("got %v, want %q", err, want)
	}
}

func TestAnArchiveIsNotPutWhereItWouldBeLost(t *testing.T) {
	s := newArchivist(t, 1)
	last := s.archived(s.newFile()).File
	s.must(s.read())
	link, taken := filepath.Join(t.TempDir(), "link"), s.newFile()
	s.must(errors.Join(os.Symlink(s.path("src"), link), os.WriteFile(taken, nil, 0o600)))
	for file, want := range map[string]string{
		last:                                 "the only copy",
		taken:                                "exists already",
		"old.gz":                             "absolute",
		s.path("old.gz"):                     "an agent may delete it",
		filepath.Join(link, "old.gz"):        "an agent may delete it",
		filepath.Join(s.newFile(), "old.gz"): "folder must exist",
	} {
		_, err := s.archive(t.Context(), file, func(string) {})
		s.failsWith(err, want)
	}
	s.verifies()
}

func TestAnArchiveReplacesNoFileThatCameMeanwhile(t *testing.T) {
	s := newArchivist(t, 1)
	file := s.newFile()
	_, err := s.archive(t.Context(), file, func(stage string) {
		if strings.HasPrefix(stage, "writing") {
			s.must(os.WriteFile(file, []byte("another machine's"), 0o600))
		}
	})
	if text, _ := os.ReadFile(file); !errors.Is(err, os.ErrExist) || string(text) != "another machine's" {
		t.Errorf("%v, and the file has %d bytes", err, len(text))
	}
}

func TestAnArchiveThatIsCutShortSaysToKeepItsFile(t *testing.T) {
	s := newArchivist(t, 1)
	for stage, stays := range map[string]bool{"writing": false, "dropping": true} {
		s.must(s.read())
		file := s.newFile()
		ctx, cancel := context.WithCancel(t.Context())
		_, err := s.archive(ctx, file, func(now string) {
			if strings.HasPrefix(now, stage) {
				cancel()
			}
		})
		cancel()
		if left, _ := os.ReadDir(filepath.Dir(file)); err == nil || strings.Contains(err.Error(), "must be kept") != stays || (len(left) > 0) != stays {
			t.Errorf("while %s: %v, leaving %v", stage, err, left)
		}
		s.verifies()
	}
}

func TestAnArchiveNeverSaysThatItReplacesItself(t *testing.T) {
	s := newArchivist(t, 1)
	file := s.newFile()
	// A crash after the record of an archive leaves its name, with nothing moved there.
	s.must(s.Ledger.Write(func(tx *ledger.Tx) error {
		_, err := tx.Append(archive.Record{File: file})
		return errors.Join(err, tx.SetArchive(file, nil))
	}))
	if result := s.archived(file); result.Replaces != "" || result.Only == 0 {
		t.Errorf("%+v", result)
	}
}

func TestALaterArchiveServesALedgerFromABackup(t *testing.T) {
	s := newArchivist(t, ledger.PartSize/2+10)
	first := s.archived(s.newFile()).File
	s.stop()
	backup, err := os.ReadFile(s.Dirs.Ledger())
	s.must(err)
	s.start()
	s.must(s.read())
	second := s.archived(s.newFile()).File
	s.stop()
	s.must(errors.Join(os.WriteFile(s.Dirs.Ledger(), backup, 0o600), os.Remove(s.instance.Keyring.CheckpointFile())))
	s.start()

	stranger := newStory(newMachine(t, false), 1)
	s.must(stranger.read())
	s.must(os.Rename(stranger.archived(s.newFile()).File, first))
	if _, err := export.Write(io.Discard, s.instance, export.Scope{}); !errors.Is(err, ledger.ErrNoArchive) {
		t.Errorf("another ledger's archive gives %v", err)
	}
	s.must(os.Rename(second, first))
	s.verifies()
	s.must(s.read())
	if third := s.archived(s.newFile()); third.Replaces != "" {
		t.Errorf("%s is called needless, and is the only copy of what the backup lacked", third.Replaces)
	}
	s.must(os.Remove(first))
	s.verifies()
}

func TestATallyFindsArchivedDecisions(t *testing.T) {
	s := newArchivist(t, 2)
	s.archived(s.newFile())
	transcript := filepath.Join(t.TempDir(), s.run()+".jsonl")
	const call = `{"type":"assistant","sessionId":"run-1","message":{"content":[{"type":"tool_use","id":"call-1","name":"Bash","input":{}}]}}`
	s.must(os.WriteFile(transcript, []byte(call+"\n"), 0o600))
	tally, err := doctor.Count(doctor.Subject{Dirs: s.Dirs}, doctor.Query{Run: s.run(), Transcript: transcript})
	if err != nil || tally.Recorded != 1 || tally.Decisions != 2 {
		t.Errorf("%+v, %v", tally, err)
	}
}
