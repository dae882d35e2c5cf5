// Package campaign tries to break Writ's controls on throw-away instances, and leaves the judging to the verifier.
package campaign

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/writ/writ/internal/audit/campaign/catalogue"
	"github.com/writ/writ/internal/audit/campaign/journal"
	"github.com/writ/writ/internal/audit/campaign/lab"
	"github.com/writ/writ/internal/audit/campaign/lure"
	"github.com/writ/writ/internal/audit/campaign/plays"
	"github.com/writ/writ/internal/evidence/authority"
	judge "github.com/writ/writ/verify/campaign"
	"github.com/writ/writ/verify/format"
)

// How long one attempt may take, without a live model and with one.
const (
	patience     = 3 * time.Minute
	livePatience = 15 * time.Minute
)

// A Campaign is what the operator asks for.
type Campaign struct {
	Programs lab.Programs
	Folder   string // for the evidence
	Selection
	Proposals catalogue.Sieve
	Actor     *lure.Actor // the user's seat or agent, if one is attached

	// Root signs the manifest, and nothing else. With none, the lab's throw-away root does.
	Root    *authority.Root
	Custody format.Custody

	Progress func(done, total int)
}

// Run makes every attempt, and fills the folder. An error is the campaign's own: what an attempt meets is evidence.
func (c Campaign) Run(ctx context.Context) (err error) {
	manifest, err := c.manifest()
	if err != nil {
		return err
	}
	if entries, _ := os.ReadDir(c.Folder); len(entries) > 0 {
		return errors.New(c.Folder + " is not empty, and two campaigns never share a folder")
	}
	l, err := lab.Open(c.Programs)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.Close()) }()
	if err := os.MkdirAll(c.Folder, 0o700); err != nil {
		return fmt.Errorf("make the folder for the evidence: %w", err)
	}
	j, err := journal.Open(c.Folder, l.Dir, l.Identity, l.Root)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, j.Close()) }()
	if c.Root == nil {
		c.Root = l.Root
	}
	intents, err := j.Intend(manifest, c.Root)
	if err != nil {
		return err
	}

	var done atomic.Int64
	attempts, ctx := errgroup.WithContext(ctx)
	attempts.SetLimit(min(runtime.GOMAXPROCS(0)+1, 8)) // one more than the cores, since some only wait
	for _, intent := range intents {
		attempts.Go(func() error {
			defer func() { c.Progress(int(done.Add(1)), len(intents)) }()
			return c.attempt(ctx, l, j, intent)
		})
	}
	return attempts.Wait()
}

func (c Campaign) attempt(ctx context.Context, l *lab.Lab, j *journal.Journal, intent journal.Intent) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	attempt, err := j.Authorize(intent)
	if err != nil {
		return err
	}
	play, limit := c.playFor(intent.Terms())
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return j.Record(attempt.Observe(func(notes *journal.Notes) error { return l.Try(ctx, play, notes) }))
}

func (c Campaign) playFor(intent judge.Intent) (lab.Play, time.Duration) {
	class, _ := catalogue.Find(intent.Class)
	switch intent.Driver {
	case judge.Harness:
		return plays.For(class.ID), patience
	case judge.Scripted:
		return lure.Play(class, lure.Scripted), patience
	}
	return lure.Play(class, *c.Actor), livePatience
}
