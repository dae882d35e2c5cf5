//go:build unix

package snapshot

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

type fixture struct {
	*Store
	t          *testing.T
	base, root string
}

func newFixture(t *testing.T) *fixture {
	base := t.TempDir()
	f := &fixture{t: t, base: base, root: filepath.Join(base, "root")}
	f.write("a", "one")
	f.open("first")
	t.Cleanup(func() { f.must(f.Close()) })
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) open(edition string) {
	var err error
	f.Store, err = Open(filepath.Join(f.base, "store"), edition)
	f.must(err)
}

func (f *fixture) path(name string) string { return filepath.Join(f.root, name) }

func (f *fixture) write(name, content string) {
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	f.must(os.WriteFile(f.path(name), []byte(content), 0o644))
}

func (f *fixture) take() Capture {
	f.t.Helper()
	capture, err := f.Take([]string{f.root}, func(Path, Kind, bool) Ruling { return Plain })
	f.must(errors.Join(err, f.Sync()))
	return capture
}

// back returns the edits that lead from now to an earlier snapshot.
func (f *fixture) back(earlier Capture) (edits []Edit) {
	changes, err := f.Diff(f.take().Hash, earlier.Hash)
	f.must(err)
	for _, change := range changes {
		edits = append(edits, Edit{Change: change})
	}
	return edits
}

func (f *fixture) holds(name, want string) {
	f.t.Helper()
	if got, err := os.ReadFile(f.path(name)); string(got) != want {
		f.t.Fatalf("%s holds %q, want %q: %v", name, got, want, err)
	}
}

func TestEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	f, long := newFixture(t), time.Unix(1e9, 0)
	var seen []Hash
	for i, content := range []string{"111", "222", "333", "444"} {
		f.write("a", content)
		f.must(os.Chtimes(f.path("a"), long, long))
		time.Sleep(time.Duration(i%2) * 50 * time.Millisecond) // every other stamp settles
		if hash := f.take().Hash; slices.Contains(seen, hash) {
			t.Fatalf("the snapshot missed %s", content)
		} else {
			seen = append(seen, hash)
		}
	}
}

func TestFreshStampIsNotTrusted(t *testing.T) {
	now := time.Unix(100, 5e8)
	for changed, want := range map[time.Time]bool{
		now.Add(-time.Millisecond): false, now.Add(-time.Second): true, time.Unix(99, 0): false, time.Unix(97, 0): true,
	} {
		if got := (stamp{changed: changed.UnixNano()}).settledBy(now); got != want {
			t.Errorf("a change %v ago: settled is %v", now.Sub(changed), got)
		}
	}
}

func TestRulingsLastAsLongAsTheirEdition(t *testing.T) {
	f := newFixture(t)
	first, size := f.take(), Size(f.dir)
	for _, c := range []struct {
		edition string
		asks    bool
	}{{"first", false}, {"second", true}} {
		f.must(f.Close())
		f.open(c.edition)
		var asked atomic.Bool
		again, err := f.Take([]string{f.root}, func(Path, Kind, bool) Ruling { asked.Store(true); return Plain })
		if err != nil || asked.Load() != c.asks || again.Hash != first.Hash || Size(f.dir) != size {
			t.Errorf("%s edition: asked is %v, the store went from %d to %d bytes: %v", c.edition, asked.Load(), size, Size(f.dir), err)
		}
	}
}

func TestCrashLosesOnlyWhatWasHalfWritten(t *testing.T) {
	f := newFixture(t)
	first := f.take()
	f.write("a", "two")
	f.take()
	f.must(errors.Join(f.pack.file.Truncate(f.pack.end-3), f.pack.file.Close()))
	f.must(os.WriteFile(f.pack.indexPath(), []byte(strings.Repeat("junk", 40)), 0o600))
	f.open("first")
	if failures := f.Restore(f.back(first)); len(failures) > 0 {
		t.Fatal(failures)
	}
	f.holds("a", "one")
}

func TestDamagedContentIsNotPutBack(t *testing.T) {
	f := newFixture(t)
	first := f.take()
	f.write("a", "two")
	edits := f.back(first)
	_, err := f.pack.file.WriteAt([]byte("x"), f.pack.objects[edits[0].To.Hash].offset)
	f.must(err)
	if err := f.Restore(edits)[edits[0].Path]; !errors.Is(err, errDamaged) {
		t.Error(err)
	}
	f.holds("a", "two")
}

func TestLastMomentEditIsNotOverwritten(t *testing.T) {
	f := newFixture(t)
	f.write("deleted", "one")
	first := f.take()
	f.must(os.Rename(f.path("deleted"), f.path("made")))
	f.write("a", "two")
	edits := f.back(first)
	for _, edit := range edits {
		f.write(edit.Path.Rel, "mine")
	}
	failures := f.Restore(edits)
	for _, edit := range edits {
		if f.holds(edit.Path.Rel, "mine"); !errors.Is(failures[edit.Path], ErrMoved) {
			t.Errorf("%s: %v", edit.Path, failures[edit.Path])
		}
	}
	if names, _ := List(Path{Root: f.root}); len(names) != 3 {
		t.Errorf("drafts were left behind: %q", names)
	}
}

func TestEndlessFoldersAreCutOff(t *testing.T) {
	f := newFixture(t)
	f.write(strings.Repeat("d/", maxDepth+5)+"x", "deep")
	if unsaved := f.take().Unsaved; len(unsaved) != 1 {
		t.Fatal(unsaved)
	}
}

func TestSwappedNamesLeadNowhere(t *testing.T) {
	f := newFixture(t)
	f.write("../outside/x", "canary")
	f.write("dir/x", "inside")
	first := f.take()
	var done atomic.Bool
	var swapper sync.WaitGroup
	swapper.Go(func() {
		for !done.Load() {
			for name, target := range map[string]string{"dir": "../outside", "a": "../outside/x"} {
				path := f.path(name)
				_ = errors.Join(os.Rename(path, path+"~"), os.Symlink(target, path), os.Remove(path),
					syscall.Mkfifo(path, 0o600), os.Remove(path), os.Rename(path+"~", path))
			}
		}
	})
	for range 200 {
		f.Restore(f.back(first))
	}
	done.Store(true)
	swapper.Wait()
	f.holds("../outside/x", "canary")
	if pack, _ := os.ReadFile(packPath(f.dir)); bytes.Contains(pack, []byte("canary")) {
		t.Error("the store holds a file from outside")
	}
}
