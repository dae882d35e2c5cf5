package census

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/writ/writ/internal/audit/census/codebook"
	"github.com/writ/writ/internal/host/git"
)

// readMainline fills in the whole first-parent history, oldest first, and measures the commits that are picked from it.
func (c *census) readMainline(ctx context.Context) error {
	cached := c.recall()
	place := make(map[string]int, len(cached))
	for i, commit := range cached {
		place[commit.ID] = i
	}
	known := 0
	ids, err := c.history.Mainline(ctx, c.Commit, func(id string) bool {
		i, ok := place[id]
		if ok {
			known = i + 1
		}
		return ok
	})
	if err != nil {
		return err
	}
	c.mainline = cached[:known:known]
	for _, id := range slices.Backward(ids) {
		c.mainline = append(c.mainline, &Commit{Local: Local{ID: id}})
	}
	if err := c.pick(); err != nil {
		return err
	}

	unmeasured := slices.DeleteFunc(slices.Clone(c.picked), func(i int) bool { return c.mainline[i].Measured })
	work, ctx := errgroup.WithContext(ctx)
	work.Go(func() error { return c.readMessages(ctx, known, place) })
	work.Go(func() error { return c.measure(ctx, unmeasured) })
	if err := work.Wait(); err != nil {
		return fmt.Errorf("the history cannot be read whole, as in a partial clone, which `git fetch --refetch --no-filter` completes: %w", err)
	}
	if len(ids) > 0 {
		c.remember(c.mainline)
	} else if len(unmeasured) > 0 {
		c.remember(cached) // which may go on past this commit
	}
	return nil
}

// parent returns "" for the first commit.
func (c *census) parent(place int) string {
	if place == 0 {
		return ""
	}
	return c.mainline[place-1].ID
}

func (c *census) steps(places []int) (steps []git.Step) {
	for _, i := range places {
		steps = append(steps, git.Step{ID: c.mainline[i].ID, Parent: c.parent(i)})
	}
	return steps
}

// measure shares the diffs, which are nearly all the work, among the cores.
func (c *census) measure(ctx context.Context, places []int) error {
	cores := min(runtime.GOMAXPROCS(0), 8)
	work, ctx := errgroup.WithContext(ctx)
	work.SetLimit(cores)
	var done atomic.Int64
	slices.Reverse(places) // git packs its objects from the newest
	// Each share starts a git with a cold cache, so they are few, and shrink so that the cores end together.
	for left := places; len(left) > 0; {
		share := left[:min(max(2*len(left)/(3*cores), 32), 5000, len(left))]
		left = left[len(share):]
		for _, i := range share {
			c.mainline[i].Measured = true
		}
		work.Go(func() error {
			defer func() { c.Progress(fmt.Sprintf("%d of %d commits", done.Add(int64(len(share))), len(places))) }()
			return c.history.Stats(ctx, c.steps(share), func(n int, s git.Stat) { c.mainline[share[n]].count(c.Codebook, s) })
		})
	}
	return work.Wait()
}

func (c *Change) count(book *codebook.Codebook, s git.Stat) {
	kind, isTest := book.File(s.Path)
	c.Kind, c.Files, c.Added, c.Deleted = max(c.Kind, kind), c.Files+1, c.Added+s.Added, c.Deleted+s.Deleted
	if s.From != "" {
		was, _ := book.File(s.From)
		c.Kind, c.Renames = max(c.Kind, was), c.Renames+1
	}
	if s.Binary {
		c.Binaries++
	}
	if isTest {
		c.TestFiles, c.TestLines = c.TestFiles+1, c.TestLines+s.Added+s.Deleted
	}
}
