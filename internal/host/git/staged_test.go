package git

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestSameStaged(t *testing.T) {
	for _, format := range []string{"sha1 2", "sha1 4", "sha256 2", "sha256 4"} {
		t.Run(format, func(t *testing.T) {
			dir := t.TempDir()
			t.Setenv("HOME", dir)
			indexAfter := func(command string) []byte {
				if _, err := run(dir, "", strings.Fields(command)...); err != nil {
					t.Fatal(err)
				}
				index, _ := os.ReadFile(filepath.Join(dir, ".git", "index"))
				return index
			}
			for _, name := range []string{"file", "file-too", "other"} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(name), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			hash, version, _ := strings.Cut(format, " ")
			indexAfter("init --object-format=" + hash)
			indexAfter("add file file-too")
			last := indexAfter("update-index --index-version " + version)
			for i, step := range []struct {
				command string
				same    bool
			}{
				{"update-index --refresh", true}, {"write-tree", true}, {"add --intent-to-add other", false},
				{"add file", true}, {"add other", false}, {"update-index --chmod=+x file", false},
			} {
				_ = os.Chtimes(filepath.Join(dir, "file"), time.Time{}, time.Unix(int64(1e9+i), 0))
				next := indexAfter(step.command)
				if SameStaged(last, next) != step.same {
					t.Errorf("after git %s, same should be %v", step.command, step.same)
				}
				last = next
			}
			for cut := range last {
				if SameStaged(last[:cut], []byte("DIRC")) {
					t.Errorf("%d bytes of an index pass for one", cut)
				}
			}
		})
	}
}
