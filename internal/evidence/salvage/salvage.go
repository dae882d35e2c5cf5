// Package salvage sets a damaged ledger aside, with the evidence that can still be read from it.
package salvage

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/export"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/host/durable"
	"github.com/writ/writ/internal/host/home"
)

// The files that a salvage writes beside the damaged ones.
const (
	RecordsFile = "records.jsonl"
	PackageFile = "evidence.writ"
)

// ErrSound is the error for a ledger in which no damage is found.
var ErrSound = errors.New("the ledger is not damaged, so it was left alone")

// A Result is what was kept.
type Result struct {
	Damage    string `json:"damage"`
	Folder    string `json:"folder"`
	Readable  uint64 `json:"readable"`             // records in [RecordsFile]
	Packaged  uint64 `json:"packaged"`             // records in [PackageFile]
	NoPackage string `json:"no_package,omitempty"` // why there is none
	Signed    uint64 `json:"signed"`               // records in the last checkpoint
	Archive   string `json:"archive,omitempty"`    // the file with the records that had been archived
}

// Options are what a salvage is run with.
type Options struct {
	Running     authority.Identity
	ArchiveLost bool // go on with no package, if the archive cannot be read
}

// Diagnose says how the ledger is damaged, or returns [ErrSound].
func Diagnose(ctx context.Context, dirs home.Dirs) (damage string, err error) {
	if info, err := os.Stat(dirs.Ledger()); err == nil && info.Size() == 0 {
		return "its file is empty", nil
	}
	db, err := ledger.OpenReader(dirs.Ledger())
	if err == nil {
		defer db.Close()
		err = authority.Scrub(ctx, db)
	} else if errors.Is(err, ledger.ErrOutdated) { // damage may be what keeps it from being brought up to date
		err = scrubAsItIs(ctx, dirs.Ledger())
	}
	if ledger.IsDamage(err) {
		return err.Error(), nil
	}
	return "", cmp.Or(err, ErrSound)
}

func scrubAsItIs(ctx context.Context, path string) error {
	remains, err := ledger.OpenRemains(path)
	if err != nil {
		return err
	}
	defer remains.Close()
	return authority.Scrub(ctx, ledger.ReaderOf(remains))
}

// SetAside moves the ledger's files to a new folder. No daemon may be running. If the evidence cannot be written, they stay.
func SetAside(dirs home.Dirs, options Options) (r Result, err error) {
	if r.Folder, err = os.MkdirTemp(dirs.State, "damaged-"); err != nil {
		return r, err
	}
	if err := r.read(dirs, options); err != nil {
		return r, errors.Join(err, os.RemoveAll(r.Folder))
	}
	// The database goes first: a log that a crash leaves behind is refused, where a database without its log would be taken as whole.
	for _, path := range []string{dirs.Ledger(), ledger.LogOf(dirs.Ledger()), dirs.Ledger() + "-shm"} {
		if err := os.Rename(path, filepath.Join(r.Folder, filepath.Base(path))); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return r, err
		}
	}
	return r, nil
}

func (r *Result) read(dirs home.Dirs, options Options) error {
	keyring := authority.Keyring(dirs.Authority())
	if last, _ := keyring.LastCheckpoint(); last != nil {
		r.Signed = last.Size
		if err := durable.WriteFile(filepath.Join(r.Folder, "checkpoint"), last.File(), 0o600); err != nil {
			return err
		}
	}
	remains, err := ledger.OpenRemains(dirs.Ledger())
	if ledger.IsDamage(err) {
		r.NoPackage = "no record can be read"
		return nil
	} else if err != nil {
		return err
	}
	defer remains.Close()
	if archive, err := ledger.ArchiveOf(remains); err == nil {
		r.Archive = archive.File
	}
	err = durable.Write(filepath.Join(r.Folder, RecordsFile), 0o600, func(w io.Writer) (err error) {
		lines := bufio.NewWriter(w)
		r.Readable, err = remains.WriteRecords(lines, r.Signed)
		return cmp.Or(err, lines.Flush())
	})
	if err != nil {
		return err
	}
	return r.pack(remains, keyring, options)
}

func (r *Result) pack(remains *ledger.Remains, keyring authority.Keyring, options Options) error {
	scratch, err := os.MkdirTemp(r.Folder, "start-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	start, err := ledger.Open(filepath.Join(scratch, "ledger.db"), time.Now)
	if err != nil {
		return err
	}
	defer start.Close()
	if err := remains.CopyStart(start); err != nil {
		return err
	}
	issue, err := keyring.VouchForStart(start.Reader, options.Running)
	if err == nil {
		err = durable.Write(filepath.Join(r.Folder, PackageFile), 0o600, func(w io.Writer) error {
			_, err := export.Whole(w, start.Reader, issue)
			return err
		})
	}
	switch {
	case durable.IsFull(err), errors.Is(err, ledger.ErrNoArchive) && !options.ArchiveLost: // that can be put right, and the key will not be here later
		return err
	case err != nil:
		r.NoPackage = err.Error()
	default:
		r.Packaged = issue.Size
	}
	return nil
}
