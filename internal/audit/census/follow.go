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
	landed []int64 // by place
	window int64
	lines  map[string][]stretch // by path, in order
	places map[string]int
	taken  map[int]int // the lines that the commit at hand takes, by the place that wrote them
}

func (c *census) follow(ctx context.Context) error {
	if !c.Follow || len(c.picked) == 0 {
		return nil
	}
	f := &follower{census: c, landed: landingTimes(c.mainline), window: int64(c.Codebook.FollowUp.Days) * day, lines: map[string][]stretch{}, places: map[string]int{}}
	for i, commit := range c.mainline {
		f.places[commit.ID] = i
	}
	now := f.landed[len(f.landed)-1]
	for _, i := range c.picked {
		if c.mainline[i].Fate = TooRecent; f.landed[i]+f.window <= now {
			c.mainline[i].Fate = Stood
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
	f.taken = map[int]int{}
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
	f.blame(i)
}

// edit moves the stretches of one file past a commit's hunks, and counts the lines that they lose.
func (f *follower) edit(i int, before []stretch, hunks []git.Hunk) (after []stretch) {
	shift := 0
	for _, h := range hunks {
		for len(before) > 0 && before[0].start < h.OldStart+h.OldLines {
			s := &before[0]
			if s.start < h.OldStart {
				after = append(after, stretch{s.start + shift, min(s.end, h.OldStart) + shift, s.by})
			}
			if h.OldLines > 0 && s.end > h.OldStart {
				f.taken[s.by] += min(s.end, h.OldStart+h.OldLines) - max(s.start, h.OldStart)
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

// blame goes by what a revert names, if it can: undoing one change also takes lines from others that were built on it.
func (f *follower) blame(later int) {
	commit, named := f.mainline[later], false
	for _, id := range commit.Reverts {
		if earlier, ok := f.places[id]; ok && earlier < later {
			named = true
			f.befall(earlier, later, Reverted)
		}
	}
	for earlier, lines := range f.taken {
		switch {
		case commit.Undoes && named:
		case commit.Undoes && 2*lines > f.mainline[earlier].Added:
			f.befall(earlier, later, Reverted)
		case commit.Undoes, commit.Fixes:
			f.befall(earlier, later, Fixed)
		}
	}
}

// befall leaves out what a pull request does to itself.
func (f *follower) befall(earlier, later int, fate Fate) {
	commit, by := f.mainline[earlier], f.mainline[later]
	itself := commit.Pull != nil && by.Pull != nil && commit.Pull.Number == by.Pull.Number
	if (commit.Fate == Stood || commit.Fate == Fixed) && f.within(earlier, later) && !itself {
		commit.Fate = fate
	}
}
