package census

import (
	"context"
	"fmt"
	"slices"

	"github.com/writ/writ/internal/host/git"
)

// A Fate is what became of a change within the codebook's window. One that was not followed has none.
type Fate string

// The fates. A change whose window had not ended is too recent, whatever had become of it, or young changes would count only when they failed.
const (
	Stood     Fate = "stood"
	Fixed     Fate = "fixed"
	Reverted  Fate = "reverted"
	TooRecent Fate = "too_recent"
)

// Fates lists them all.
var Fates = []Fate{Stood, Fixed, Reverted, TooRecent}

// A stretch is some lines of a file that one commit wrote.
type stretch struct{ start, end, by int }

// A follower tracks the lines that were written within the window, forward along the mainline.
type follower struct {
	*census
	landed []int64 // for each place, the latest time so far, since clocks differ
	window int64
	lines  map[string][]stretch // by path, in order
	places map[string]int
}

func (c *census) follow(ctx context.Context) error {
	if !c.Follow || len(c.picked) == 0 {
		return nil
	}
	f := &follower{census: c, window: int64(c.Codebook.FollowUp.Days) * 24 * 60 * 60, lines: map[string][]stretch{}, places: map[string]int{}}
	var now int64
	for _, commit := range c.mainline {
		now = max(now, commit.Committed)
		f.landed = append(f.landed, now)
	}
	for _, i := range c.picked {
		if c.mainline[i].Fate = TooRecent; f.landed[i]+f.window <= now {
			c.mainline[i].Fate, f.places[c.mainline[i].ID] = Stood, i
		}
	}
	// Only the commits within some window are read.
	var needed []int
	for i, last := 0, -1; i < len(c.mainline); i++ {
		if c.mainline[i].Fate == Stood {
			last = i
		}
		if last >= 0 && f.within(last, i) {
			needed = append(needed, i)
		}
	}
	for share := range slices.Chunk(needed, 1000) {
		c.Progress(fmt.Sprintf("following commit %d of %d", share[0]+1, len(c.mainline)))
		if err := c.history.Edits(ctx, c.steps(share), func(n int, edits []git.Edit) { f.apply(share[n], edits) }); err != nil {
			return err
		}
	}
	return nil
}

func (f *follower) within(earlier, later int) bool {
	return f.landed[later] <= f.landed[earlier]+f.window
}

func (f *follower) apply(i int, edits []git.Edit) {
	commit := f.mainline[i]
	for _, id := range commit.Reverts {
		if earlier, ok := f.places[id]; ok && earlier < i {
			f.befall(earlier, i, Reverted)
		}
	}
	// Files can swap names, so all are taken before any is put back.
	after := make([][]stretch, len(edits))
	for n, edit := range edits {
		after[n] = f.edit(i, slices.DeleteFunc(f.lines[edit.From], func(s stretch) bool { return !f.within(s.by, i) }), edit.Hunks)
		delete(f.lines, edit.From)
	}
	for n, edit := range edits {
		if edit.Path != "" && len(after[n]) > 0 {
			f.lines[edit.Path] = after[n]
		}
	}
}

// edit moves the stretches of one file past a commit's hunks, and blames those that lose a line.
func (f *follower) edit(i int, before []stretch, hunks []git.Hunk) (after []stretch) {
	shift := 0
	for _, h := range hunks {
		for len(before) > 0 && before[0].start < h.OldStart+h.OldLines {
			s := &before[0]
			if s.start < h.OldStart {
				after = append(after, stretch{s.start + shift, min(s.end, h.OldStart) + shift, s.by})
			}
			if h.OldLines > 0 && s.end > h.OldStart {
				f.blame(s.by, i)
			}
			if s.start = h.OldStart + h.OldLines; s.start >= s.end {
				before = before[1:]
			}
		}
		if shift += h.NewLines - h.OldLines; h.NewLines > 0 && f.mainline[i].Fate == Stood {
			after = append(after, stretch{h.NewStart, h.NewStart + h.NewLines, i})
		}
	}
	for _, s := range before {
		after = append(after, stretch{s.start + shift, s.end + shift, s.by})
	}
	return after
}

func (f *follower) blame(earlier, later int) {
	if f.mainline[later].Undoes {
		f.befall(earlier, later, Reverted)
	} else if f.mainline[later].Fixes {
		f.befall(earlier, later, Fixed)
	}
}

// befall leaves out what a pull request does to itself.
func (f *follower) befall(earlier, later int, fate Fate) {
	if commit := f.mainline[earlier]; f.within(earlier, later) && commit.Fate != Reverted && (commit.Pull == nil || commit.Pull != f.mainline[later].Pull) {
		commit.Fate = fate
	}
}
