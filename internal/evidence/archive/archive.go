// Package archive moves the text of old, routine records out of a ledger, and into a package that verifies on its own.
package archive

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/export"
	"github.com/writ/writ/internal/evidence/follow"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/host/durable"
	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/format"
)

// A Request archives the runs that have been silent since before a time.
type Request struct {
	File   string    `json:"file"`
	Before time.Time `json:"before"`
}

// A Result has no file if no run was old enough.
type Result struct {
	File     string `json:"file"`
	Holds    uint64 `json:"holds"`    // records: all that the ledger had
	Only     int    `json:"only"`     // those of them that are nowhere else
	Replaces string `json:"replaces"` // the archive before, which is no longer needed
}

// A Record says where the ledger's first records are kept from here on.
type Record struct {
	File string `json:"file"`
	Size uint64 `json:"size"`
}

// Describe implements [ledger.Fact].
func (Record) Describe() ledger.Topic { return ledger.Topic{Type: "archive"} }

// leastSilence is how long a run must have had to report its last call.
const leastSilence = 24 * time.Hour

// Write drops no text until the package is verified and on disk. If it is cut short after that, the rest is only not yet moved.
func Write(ctx context.Context, instance *authority.Instance, r Request, progress func(string)) (Result, error) {
	db := instance.Ledger
	if instance.Now().Sub(r.Before) < leastSilence {
		return Result{}, errors.New("a run must have been silent for a day before it is archived")
	}
	earlier, err := ledger.ArchiveOf(db)
	if err = cmp.Or(err, checkPlace(db, r.File, earlier)); err != nil {
		return Result{}, err
	}
	runs, err := ledger.Column[string](db, endedRuns, r.Before.UnixMicro())
	if err != nil || len(runs) == 0 {
		return Result{}, err
	}

	if !db.HasOwnArchive() { // one that stands in for it may hold records that the ledger has lost
		earlier.File = ""
	}
	progress("writing and verifying the package")
	report, err := store(ctx, instance, r.File)
	if err != nil {
		return Result{}, err
	}
	progress("dropping what it holds from the ledger")
	err = thin(ctx, db, runs, report)
	now, countErr := ledger.ArchiveOf(db)
	if err = cmp.Or(err, countErr); err != nil {
		return Result{}, fmt.Errorf("%s is whole, and must be kept, but the ledger has not given back all the space: %w", r.File, err)
	}
	return Result{r.File, report.Checkpoint.Size, now.Records, earlier.File}, nil
}

func thin(ctx context.Context, db *ledger.Ledger, runs []string, report verify.Report) error {
	breached, err := runsWithBreaches(db.Reader, report)
	if err != nil {
		return err
	}
	for _, run := range slices.DeleteFunc(runs, func(run string) bool { return breached[run] }) {
		if err := cmp.Or(ctx.Err(), db.Thin(routineRecords, sql.Named("run", run), sql.Named("size", report.Checkpoint.Size))); err != nil {
			return err
		}
	}
	return db.Shrink()
}

// endedRuns have been silent since a time, and since any open outcome began. No command of theirs can still report, and none drew on a shared resource.
const endedRuns = `
SELECT run FROM records WHERE run != '' GROUP BY run
HAVING max(time) < ?
  AND max(idx) < coalesce((SELECT min(idx) FROM records WHERE outcome IN (SELECT key FROM outcomes WHERE governs)), max(idx) + 1)
  AND (sum(type = 'execution') = sum(type = 'exit') OR max(idx) < (SELECT max(idx) FROM records WHERE type = 'start'))
  AND count(CASE type WHEN 'decision' THEN body -> 'draw' END) = 0
  AND max(verdict IN ('allow', 'contain') OR type = 'result')`

// routineRecords are those of a run on which the replay of no other record depends.
const routineRecords = `
SELECT idx FROM records WHERE run = :run AND idx < :size AND outcome IS NULL AND NOT EXISTS (SELECT 1 FROM records WHERE run = :run AND idx >= :size) AND (
  +type IN ('execution', 'exit', 'result', 'snapshot', 'change') OR
  +verdict IN ('allow', 'contain') AND coalesce(body ->> 'call', '') NOT IN (
    SELECT body ->> 'parent' FROM records WHERE run = :run AND +verdict = 'review' AND body ->> 'parent' NOT NULL))`

func store(ctx context.Context, instance *authority.Instance, file string) (report verify.Report, err error) {
	// The name is taken first, as another machine may be archiving to the same disk.
	claim, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return report, err
	}
	_ = claim.Close()
	var parts []ledger.Part
	err = durable.Write(file, 0o600, func(w io.Writer) error {
		packer := newPacker(ctx, w)
		if report, err = export.Write(packer, instance, export.Scope{}); err != nil {
			return err
		}
		parts, err = packer.close()
		return err
	})
	if err != nil {
		return report, errors.Join(err, os.Remove(file))
	}
	return report, instance.Ledger.Write(func(tx *ledger.Tx) error {
		_, err := tx.Append(Record{file, report.Checkpoint.Size})
		return cmp.Or(err, tx.SetArchive(file, parts))
	})
}

// runsWithBreaches stay whole, so that the console goes on showing them.
func runsWithBreaches(db *ledger.Reader, report verify.Report) (runs map[string]bool, err error) {
	if report.Code == format.OK {
		return nil, nil
	}
	findings, err := new(follow.Follower).Breaches(db)
	runs = map[string]bool{}
	for _, finding := range findings {
		var run string
		err = cmp.Or(err, db.Row("SELECT run FROM records WHERE idx = ?", finding.Index).Scan(&run))
		runs[run] = true
	}
	return runs, err
}
