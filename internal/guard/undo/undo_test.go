//go:build unix

package undo

import (
	"errors"
	"strings"
	"testing"

	"github.com/writ/writ/internal/evidence/ledger"
)

func TestUndoStepsBackAndCanBeUndone(t *testing.T) {
	f := newFixture(t)
	f.refuses(Request{}, ErrNothing)
	first := f.act("echo 2 > a")
	f.act("echo 3 > a", "a")
	f.act("touch src/b; git status; mkdir node_modules; echo x > node_modules/x")
	f.undo(Request{})
	f.prints("cat a", "2")
	undo := f.undo(Request{})
	f.prints("cat a", "one")
	f.refuses(Request{}, ErrNothing)
	f.refuses(Request{ID: first}, ErrNothing)
	f.refuses(Request{ID: "none"}, ErrNothing)

	f.undo(Request{ID: undo[:8]})
	f.prints("cat a", "2")
	f.undo(Request{})
	f.prints("cat a", "one")
}

func TestChosenStep(t *testing.T) {
	f := newFixture(t)
	first := f.act("rm a")
	f.act("echo later > src/b")
	f.undo(Request{ID: first})
	f.prints("cat a src/b", "one\nlater")
}

func TestEditsSinceTakeForce(t *testing.T) {
	f := newFixture(t)
	f.act("echo agent | tee a src/b")
	f.sh("echo mine > a")
	f.refuses(Request{}, ErrConflict)
	f.prints("cat a src/b", "mine\nagent")
	undo := f.undo(Request{Force: true})
	f.prints("cat a src/b", "one\ntwo")
	f.undo(Request{ID: undo})
	f.prints("cat a src/b", "mine\nagent")
}

func TestRefreshedIndexIsNoConflict(t *testing.T) {
	f := newFixture(t)
	f.act("echo agent > a; git commit -qam agent")
	f.sh("touch src/b; git status")
	f.undo(Request{})
	f.prints("git status --short; git log --format=%s", "start")
}

func TestYesIsBoundToThePreview(t *testing.T) {
	f := newFixture(t)
	f.act("echo agent > a")
	f.sh("echo mine > a")
	plan := f.preview(Request{Force: true})
	f.sh("echo more > a")
	if _, err := f.Undo(Request{Workspace: f.root, Force: true, Digest: plan.Digest}); !errors.Is(err, ErrStale) {
		t.Fatal(err)
	}
	f.prints("cat a", "more")
}

func TestRunKeepsEditsBetweenItsActions(t *testing.T) {
	f := newFixture(t)
	f.act("echo earlier > earlier")
	f.run = "run-2"
	f.act("echo agent > a; mkdir made; echo x > made/x")
	f.sh("echo mine | tee a src/b made/mine")
	f.act("echo again > a", "a")
	f.act("echo again > src/b")
	f.leaves(f.preview(Request{Run: true}), "a", "made")
	undo := f.undo(Request{Run: true})
	f.prints("cat a src/b earlier made/*", "mine\nmine\nearlier\nmine")

	f.undo(Request{ID: undo})
	f.undo(Request{Run: true, ID: "run-2", Force: true})
	f.prints("cat a src/b", "one\nmine")
	f.undo(Request{Run: true})
	f.sh("test ! -e earlier")
}

func TestFolderDeletedSinceIsMadeAgain(t *testing.T) {
	f := newFixture(t)
	f.act("rm src/b")
	f.sh("rmdir src")
	f.undo(Request{})
	f.prints("cat src/b", "two")
}

func TestActionThatWasNotSeenToEnd(t *testing.T) {
	for name, files := range map[string][]string{"command": nil, "edit": {"a"}} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.begin(files...)
			f.sh("rm a")
			f.crash()
			f.act("true")
			f.sh("echo mine > src/b")
			f.refuses(Request{}, ErrConflict)
			f.undo(Request{Force: true})
			f.prints("cat a src/b", "one\nmine")
		})
	}
}

func TestBackgroundJob(t *testing.T) {
	f := newFixture(t)
	want := f.picture()
	f.act("echo edit > a", "a")
	f.act("echo started > job.log")
	f.sh("rm -r src")
	f.act("true")
	if plan := f.preview(Request{}); plan.Others != 2 {
		t.Fatalf("%d other paths changed, want 2", plan.Others)
	}
	f.undo(Request{Run: true, All: true})
	f.looksLike(want)
	f.refuses(Request{}, ErrNothing)
}

func TestOverlappingActions(t *testing.T) {
	f := newFixture(t)
	want := f.picture()
	f.begin()
	f.act("echo inner > a")
	f.act("echo edit | tee a ../note", "a", "../note")
	f.sh("echo outer | tee a c")
	f.After(f.run, "1")
	f.leaves(f.preview(Request{Run: true}))
	f.undo(Request{})
	f.sh("test ! -e ../note")
	f.looksLike(want)
	f.refuses(Request{}, ErrNothing)
}

func TestRecordsHoldNoContent(t *testing.T) {
	f := newFixture(t)
	f.After("no", "such call")
	f.act("echo confidential > a")
	f.undo(Request{})
	var types []string
	for record, err := range f.ledger.Records(ledger.Filter{}) {
		f.must(err)
		if types = append(types, record.Type); strings.Contains(string(record.Body), "confidential") {
			t.Errorf("%s", record.Body)
		}
	}
	if got := strings.Join(types, " "); got != "snapshot change undo change" {
		t.Fatal(got)
	}
}
