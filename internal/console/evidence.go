package console

import (
	"errors"
	"slices"
	"time"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/follow"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/narrate"
	"github.com/writ/writ/verify/replay"
)

const maxBreaches = 50

func (r router) addEvidence() {
	r.page("/evidence", "evidence", (*visit).evidence)
	r.evidenceFile("/evidence/ledger", (*visit).exportLedger)
	r.evidenceFile("/evidence/run", (*visit).exportRun)
	r.evidenceFile("/evidence/outcome", (*visit).exportOutcome)
	r.evidenceFile("/evidence/anchor", (*visit).exportAnchor)
	r.evidenceFile("/evidence/checkpoint", (*visit).exportCheckpoint)
}

type evidencePage struct {
	authority.Summary
	Unread error // why the summary is not whole

	follow.Tally
	Size     uint64
	Breaches []listedBreach // the latest, newest first

	Runs, Outcomes []exportable
}

type listedBreach struct {
	replay.Finding
	Meaning, Run string
	Time         time.Time
}

func (v *visit) evidence() (_ any, err error) {
	c, db := v.console, v.console.Guard.Ledger
	var page evidencePage
	// The size comes first, so that a replay which is up to date has reached it.
	if page.Size, err = ledger.Size(db); err != nil {
		return nil, err
	}
	page.Tally = c.Gate.Replayed()
	page.Size = max(page.Size, page.Replayed)
	for _, f := range slices.Backward(page.Findings[max(len(page.Findings)-maxBreaches, 0):]) {
		b, micros := listedBreach{Finding: f, Meaning: narrate.Breach(f.Finding)}, int64(0)
		if err := db.Row("SELECT time, run FROM records WHERE idx = ?", f.Index).Scan(&micros, &b.Run); err != nil {
			return nil, err
		}
		b.Time = time.UnixMicro(micros)
		page.Breaches = append(page.Breaches, b)
	}
	summary, unread := c.Instance.Summary()
	summary.Keys, err = c.Instance.Keys()
	page.Summary, page.Unread = summary, errors.Join(unread, err)
	if page.Runs, err = exportables(db, latestRuns); err == nil {
		page.Outcomes, err = exportables(db, latestOutcomes)
	}
	return page, err
}

// Whole reports whether the counts are of every record. Until then a zero would claim too much.
func (p evidencePage) Whole() bool { return p.Replayed == p.Size && p.Stopped == nil }

// Working reports whether the page will change with no new record.
func (p evidencePage) Working() bool {
	signs := p.Commission != nil && p.Hold == nil && p.Unread == nil
	return p.Replayed < p.Size && p.Stopped == nil || signs && (p.Checkpoint == nil || p.Checkpoint.Size < p.Size)
}

func (p evidencePage) WhyStopped() string     { return sentence(p.Stopped) }
func (p evidencePage) Counts() []narrate.Zero { return narrate.Zeros(p.Zeros) }

// Unlisted is how many breaches are older than those shown.
func (p evidencePage) Unlisted() int {
	unlisted := -len(p.Breaches)
	for _, zero := range p.Counts() {
		unlisted += int(zero.Count)
	}
	return unlisted
}

func (p evidencePage) Signing() []narrate.AuthorityLine {
	return narrate.Signing(p.Summary, time.Now())
}
func (p evidencePage) Keeping() string                { return narrate.Custody(p.Commission.Custody) }
func (p evidencePage) Terms() []narrate.AuthorityLine { return narrate.Commission(p.Summary) }

func (p evidencePage) Identities() []narrate.AuthorityLine {
	return slices.Concat(narrate.Programs(p.Summary), narrate.Keys(p.Summary))
}
