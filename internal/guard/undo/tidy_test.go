//go:build unix

package undo

import (
	"testing"
	"time"

	"github.com/writ/writ/internal/host/snapshot"
)

func (f *fixture) wait(d time.Duration) {
	f.skew.Add(int64(d))
	f.Tidy()
	f.background.Wait()
}

func TestPruneByAge(t *testing.T) {
	f := newFixture(t)
	f.sh("yes ancient | head -c 1000000 > old")
	old := f.act("rm old")
	f.wait(maxAge - time.Hour)
	f.act("echo recent > a")
	f.wait(2 * ageSlack)
	if f.refuses(Request{ID: old}, ErrNothing); f.stores("ancient") {
		t.Error("the store still holds what only a pruned step needed")
	}
	f.undo(Request{})
	f.prints("cat a", "one")

	f.wait(2 * maxAge)
	f.prints("ls ../store", "")
	f.act("rm a")
	f.undo(Request{})
}

func TestPruneBySize(t *testing.T) {
	defer func(limit int64) { maxHistory = limit }(maxHistory)
	maxHistory = 350_000
	f := newFixture(t)
	for range 10 {
		f.act("head -c 100000 /dev/urandom > data")
	}
	f.wait(2 * minAge)
	history, err := f.History(f.root)
	f.must(err)
	if size := snapshot.Size(f.workspace(f.root).dir); len(history) != 3 || size > 500_000 {
		t.Fatalf("%d steps take %d bytes", len(history), size)
	}
	for range history {
		f.undo(Request{})
	}
}

func TestLatestChangeIsKeptAtAnySize(t *testing.T) {
	defer func(limit int64) { maxHistory = limit }(maxHistory)
	maxHistory = 1000
	f := newFixture(t)
	f.sh("head -c 100000 /dev/urandom > data")
	f.act("rm data")
	f.act("true")
	f.wait(2 * minAge)
	f.undo(Request{})
	f.sh("test -s data")
}

func TestIdleWorkspaceIsReleased(t *testing.T) {
	f := newFixture(t)
	f.act("rm a")
	if f.wait(maxIdle + time.Second); f.workspace(f.root).store != nil {
		t.Error("the store is still in memory")
	}
	f.undo(Request{})
}

func TestAStepUnderAClockThatWasBehindExpiresNoOther(t *testing.T) {
	f := newFixture(t)
	before := f.act("rm a")
	f.skew.Store(int64(-100 * maxAge))
	f.act("rm src/b")
	f.wait(100*maxAge + time.Hour)
	f.undo(Request{})
	f.undo(Request{ID: before})
	f.prints("cat a", "one")
}
