package census

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func following(r *Request) { r.Follow = true }

func TestWhatBecomesOfAChange(t *testing.T) {
	s := newScene(t)
	s.commit(person, "Its lines are fixed"+claude, "a b.go", numbered("a", 9))
	fixed := s.pull(1)
	s.commit(person, "Its lines are only changed"+claude, "b.go", "b\n")
	changed := s.pull(2)
	taken := s.commit(person, "It is taken back"+claude, "c.go", "c\n")
	s.commit(person, "Its lines are fixed too late", "d.go", "d\n")
	s.git("mv", "a b.go", "é\t.go")
	s.commit(person, "Rename and restyle", "b.go", "B\n")
	s.commit(person, "Fix a crash", "é\t.go", numbered("a", 8))
	s.git("revert", "--no-edit", taken)
	s.now = s.now.Add(31 * day * time.Second)
	s.commit(person, "fix: late", "d.go", "D\n")
	c := s.take(following, s.on(fixed, changed))
	expect(t, c.Rows, func(c *Commit) []any { return []any{c.Fate} }, "fixed", "stood", "reverted", "stood", "stood", "stood", "stood", "too_recent")
	if f := c.FollowUp; f.Reviewed.Count != 1 || f.Reviewed.Of != 2 || f.Unreviewed.Count != 1 || f.Unreviewed.Of != 1 || f.Difference.Estimate != 500 || f.Difference.Low >= 0 {
		t.Errorf("%+v, %+v", f, f.Difference)
	}
	if f := s.take(following).FollowUp; f.Unreviewed.Of != 0 || f.Difference != nil {
		t.Errorf("without GitHub, a change was taken for unreviewed: %+v", f)
	}
}

func TestARevertIsNotBlamedOnBystanders(t *testing.T) {
	s := newScene(t)
	target := s.commit(person, "Named", "a.go", "a\n")
	s.commit(person, "Built on it", "a.go", "a\nb\n")
	s.commit(person, "Revert \"Fix a\"\n\nThis reverts commit "+target+".", "a.go", "")
	s.commit(person, "Loses a line", "b.go", numbered("b", 9))
	s.commit(person, "Loses most", "c.go", numbered("c", 9))
	s.commit(person, "Revert something", "b.go", numbered("b", 8), "c.go", numbered("c", 4))
	s.commit(person, "Part one (#1)", "d.go", "d\n")
	s.commit(person, "Fix part one (#1)", "d.go", "D\n")
	s.now = s.now.Add(31 * day * time.Second)
	s.commit(person, "Later")
	expect(t, s.take(following).Rows[:7], func(c *Commit) []any { return []any{c.Fate} }, "reverted", "stood", "stood", "fixed", "reverted", "stood", "stood")
}

func TestOneWrongClockMovesNoOtherCommit(t *testing.T) {
	for want, dates := range map[string][]int64{
		"[5]": {5}, "[1 1 3 4]": {1, 99, 3, 4}, "[5 6 6 8]": {5, 6, 0, 8}, "[2 2 3]": {99, 2, 3}, "[5 5 5]": {5, 5, 0}, "[1 1 1 4 5 6]": {1, 98, 99, 4, 5, 6},
	} {
		var mainline []*Commit
		for _, date := range dates {
			mainline = append(mainline, &Commit{Local: Local{Committed: date}})
		}
		if got := fmt.Sprint(landingTimes(mainline)); got != want {
			t.Errorf("%v gives %s, want %s", dates, got, want)
		}
	}

	s := newScene(t)
	s.commit(person, "Start")
	s.now = s.now.AddDate(10, 0, 0)
	since := s.commit(person, "From a fast clock")
	s.now = s.now.AddDate(-10, 0, 0)
	s.commit(person, "Work", "a.go", "a\n")
	lost := s.pull(1)
	lost.MergeCommit = "gone"
	s.commit(person, "Fix it", "a.go", "A\n")
	s.now = s.now.AddDate(0, 2, 0)
	s.commit(person, "Later")
	if c := s.take(following, s.on(lost), func(r *Request) { r.Since = since }); c.Rows[0].Fate != Fixed || c.Result != MethodRejected {
		t.Errorf("%s, in %+v", c.Rows[0].Fate, c.Summary)
	}
}

// Each line is unique, so it is plain which commit wrote one that a fix removes.
func TestFixesAreBlamedOnWhoeverWroteTheLine(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s, random := newScene(t), rand.New(rand.NewPCG(seed, 0))
			const commits = 25
			files, want := [2][]string{}, slices.Repeat([]string{"stood"}, commits)
			for i := range commits {
				fixes, n := random.IntN(3) == 0, random.IntN(2)
				for edit := range 1 + random.IntN(3) {
					from := random.IntN(len(files[n]) + 1)
					to := min(from+random.IntN(3), len(files[n]))
					for _, line := range files[n][from:to] {
						var by int
						if _, _ = fmt.Sscanf(line, "-- %d", &by); fixes && by != i {
							want[by] = "fixed"
						}
					}
					// They look like the head of a patch, once git has put a sign before them.
					added := slices.Collect(strings.Lines(numbered(fmt.Sprint("-- ", i, " ", edit), random.IntN(5))))
					files[n] = slices.Replace(files[n], from, to, added...)
				}
				s.must(os.WriteFile(filepath.Join(s.dir, fmt.Sprint(n, ".sql")), []byte(strings.Join(files[n], "")), 0o600))
				s.commit(person, map[bool]string{true: "Fix", false: "Work"}[fixes])
			}
			s.now = s.now.Add(40 * day * time.Second)
			s.commit(person, "Later")
			expect(t, s.take(following).Rows[:commits], func(c *Commit) []any { return []any{c.Fate} }, want...)
			if !slices.Contains(want, "fixed") {
				t.Error("this history has no fix")
			}
		})
	}
}
