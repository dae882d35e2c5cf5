package git

import (
	"bufio"
	"strings"
	"testing"
)

var someID = strings.Repeat("a", 40)

func FuzzStatsAreOfAStep(f *testing.F) {
	f.Add("1\t2\ta\x00-\t-\t\x00from\x00to\x00" + someID + "\x003\t0\tb\tc\x00")
	f.Fuzz(func(t *testing.T, text string) {
		last := 0
		_ = readStats(bufio.NewReader(strings.NewReader(someID+"\x00"+text)), func(step int, _ Stat) {
			if step < last {
				t.Errorf("step %d comes after %d", step, last)
			}
			last = step
		})
	})
}

func FuzzContentIsNeverReadAsAPatch(f *testing.F) {
	f.Add("-- a\n++ b\n@@ -1 +1 @@\ndiff --git a b\n" + someID)
	f.Add(strings.Repeat("long ", 5000))
	f.Fuzz(func(t *testing.T, content string) {
		patch := someID + "\ndiff --git f f\n--- f\n+++ f\n@@ -2,0 +3,4 @@\n+" + strings.ReplaceAll(content, "\n", "\n+") + "\n"
		visits := 0
		_ = readEdits(bufio.NewReader(strings.NewReader(patch)), func(_ int, edits []Edit) {
			if visits++; len(edits) != 1 || edits[0].Path != "f" || len(edits[0].Hunks) != 1 || edits[0].Hunks[0] != (Hunk{2, 0, 2, 4}) {
				t.Errorf("%+v", edits)
			}
		})
		if visits != 1 {
			t.Errorf("%d steps", visits)
		}
		_ = readEdits(bufio.NewReader(strings.NewReader(content)), func(int, []Edit) {}) // nor does any other text make it panic
	})
}
