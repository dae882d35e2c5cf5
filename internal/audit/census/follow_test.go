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

const day = 24 * time.Hour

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
	s.now = s.now.Add(31 * day)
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
			s.now = s.now.Add(40 * day)
			s.commit(person, "Later")
			expect(t, s.take(following).Rows[:commits], func(c *Commit) []any { return []any{c.Fate} }, want...)
			if !slices.Contains(want, "fixed") {
				t.Error("this history has no fix")
			}
		})
	}
}
