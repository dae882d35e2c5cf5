package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/host/home"
)

const (
	newestRecords = 10_000 // are read of a ledger that is too large to scrub unasked

	diskFull = 32 << 20
	diskLow  = 1 << 30
)

// openLedger opens it for reading until ctx ends.
func openLedger(ctx context.Context, dirs home.Dirs) (*ledger.Reader, error) {
	db, err := ledger.OpenReader(dirs.Ledger())
	if err == nil {
		context.AfterFunc(ctx, func() { _ = db.Close() })
	}
	return db, err
}

// afterLoss is the command that goes on without the old ledger.
func (e *exam) afterLoss() string {
	switch k := e.keyring(); {
	case k.CheckMemory() != nil:
		return e.setAside(word(k.MemoryFile())) + " && " + holdCommands[authority.LostRecords]
	case absent(k.CheckpointFile()) && absent(k.MemoryFile()):
		return "writ init"
	}
	return holdCommands[authority.LostRecords]
}

// setAside is the command that moves files to a new folder. No fix deletes what may yet be mended, or be evidence.
func (e *exam) setAside(files string) string {
	return fmt.Sprintf(`mv %s "$(mktemp -d %s)"`, files, word(filepath.Join(e.Dirs.State, "damaged-XXXXXX")))
}

func (e *exam) damagedLedger(err error) Finding {
	return found(Fail, "The ledger is damaged: %s", strings.Replace(err.Error(), "the ledger is damaged: ", "", 1)).fixedBy(
		"Set it aside with the evidence that is left. Go on from a backup, or a new ledger; the root signs that records were lost.",
		"writ salvage && "+e.afterLoss())
}

// ledgerOpens offers to set a ledger aside only if SQLite calls it damaged: one that is newer, locked or another user's is not.
func (e *exam) ledgerOpens(context.Context) Finding {
	db, err := e.ledger()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return found(Fail, "%s is gone.", e.Dirs.Ledger()).fixedBy("Put it back, or go on without it.", "writ stop && "+e.afterLoss())
	case errors.Is(err, ledger.ErrOutdated):
		if info, err := os.Stat(e.Dirs.Ledger()); err == nil && info.Size() == 0 {
			return e.damagedLedger(errors.New("its file is empty"))
		}
		return found(Fail, "It is in an older format.").fixedBy("A new daemon brings it up to date.", "writ stop && writ status")
	case err != nil:
		return e.unreadableLedger(err)
	}
	head, err := db.Head()
	if err != nil {
		return e.unreadableLedger(err)
	}
	return found(Pass, "It opens, and has %d records.", head.Size)
}

func (e *exam) unreadableLedger(err error) Finding {
	if ledger.IsDamage(err) {
		return e.damagedLedger(err)
	}
	return found(Fail, "It cannot be read: %v", err).fixedBy("Correct that. This user must be able to read and write "+e.Dirs.Ledger()+" and its folder, on a disk that has room.", "")
}

func (e *exam) pagesAreSound(ctx context.Context) Finding {
	db, _ := e.ledger()
	info, err := os.Stat(e.Dirs.Ledger())
	if err != nil {
		return e.unreadableLedger(err)
	}
	if info.Size() > ledger.ScrubLimit && !e.Full {
		var bytes int64
		if err := db.Row("SELECT sum(length(body)) FROM (SELECT body FROM records ORDER BY idx DESC LIMIT ?)", newestRecords).Scan(&bytes); err != nil {
			return e.unreadableLedger(err)
		}
		return found(Skipped, "The ledger has %d MB, so only its newest %d records were read.", info.Size()>>20, newestRecords).
			fixedBy("Read all of it.", "writ doctor --full")
	}
	if err := authority.Scrub(ctx, db); err != nil {
		return e.unreadableLedger(err)
	}
	return found(Pass, "SQLite's quick check finds no damage, and each record has its hash.")
}

const putBack = "Run `writ stop` and put the newer ledger.db back, or admit the loss."

func (e *exam) archiveIsThere(context.Context) Finding {
	db, _ := e.ledger()
	archive, err := ledger.ArchiveOf(db)
	if err != nil {
		return e.unreadableLedger(err)
	}
	switch _, err := os.Stat(archive.File); {
	case archive.Records == 0:
		return found(Pass, "No record has been archived.")
	case err != nil:
		return found(Warn, "%s cannot be reached, and it alone holds %d archived records. The whole ledger cannot be exported without it.", archive.File, archive.Records).
			fixedBy("Mount its disk, or put it or a link to it back.", "")
	default:
		return found(Pass, "The archive of %d records is at %s.", archive.Records, archive.File)
	}
}

func (e *exam) agreesWithCheckpoint(context.Context) Finding {
	all, _ := e.commissions()
	signAgain := "writ checkpoint > /dev/null"
	if len(all) > 0 && e.keyring().CheckKey(all[len(all)-1].Key.ID()) != nil {
		signAgain = e.rotation(&all[len(all)-1].Commission)
	}
	damaged := func(err error) Finding {
		return found(Fail, "%v", err).fixedBy("If you kept none, sign the ledger as it now is.", e.setAside(word(e.keyring().CheckpointFile()))+" && "+signAgain)
	}
	last, err := e.keyring().LastCheckpoint()
	switch {
	case errors.Is(err, fs.ErrPermission):
		return closed(err)
	case err != nil:
		return damaged(err)
	case last == nil && len(all) == 0 && !absent(e.keyring().MemoryFile()):
		return found(Fail, "The ledger has lost its commission, and %s is gone too.", e.keyring().CheckpointFile()).fixedBy(putBack, "writ stop && "+e.afterLoss())
	case last == nil && len(all) == 0:
		return found(Skipped, "Not checked, as nothing has been signed yet.")
	case last == nil:
		return found(Fail, "%s is gone, so a rollback would not show.", e.keyring().CheckpointFile()).
			fixedBy("Put a checkpoint that you kept in its place, or sign the ledger as it now is.", signAgain)
	}
	db, _ := e.ledger()
	switch reached, err := db.Reaches(last.Head); {
	case err != nil:
		return e.unreadableLedger(err)
	case !reached:
		return found(Fail, "The ledger does not hold the %d records that were signed at %.19s UTC.", last.Size, last.Time).
			fixedBy(putBack, "writ stop && "+e.afterLoss())
	case !last.SignedBy(e.signer(last.Commission)):
		return damaged(fmt.Errorf("%s is not signed by a key of this ledger: put a checkpoint that you kept in its place", e.keyring().CheckpointFile()))
	}
	return found(Pass, "Its tree has the root that was signed for %d records, at %.19s UTC.", last.Size, last.Time)
}

func (e *exam) diskHasRoom(context.Context) Finding {
	free, err := freeSpace(e.Dirs.State)
	fix := "Free some space on the disk of " + e.Dirs.State + "."
	switch {
	case err != nil:
		return found(Skipped, "Cannot tell how much is free: %v", err)
	case free < diskFull:
		return found(Fail, "Only %d MB is free, and a call that cannot be recorded is refused.", free>>20).fixedBy(fix, "")
	case free < diskLow:
		return found(Warn, "Only %d MB is free for records and snapshots.", free>>20).fixedBy(fix, "")
	}
	return found(Pass, "%d GB is free.", free>>30)
}
