//go:build unix

package undo

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/writ/writ/internal/host/snapshot"
)

// clutter is one of everything that a work tree can hold.
const clutter = `
	echo public > .env.test; mkdir -p vendor/lib; echo kept > vendor/lib/x; git add -A; git commit -qm more
	git branch keys/old.key; git tag v1; git pack-refs --all; git branch loose
	echo stashed >> a; git stash -q
	git switch -qc side; echo side > src/b; git commit -qam side; git switch -q main; echo main > src/b; git commit -qam main
	git merge side >/dev/null || true
	echo staged > staged; git add staged; echo unstaged >> staged
	echo new > untracked; echo noise > debug.log; : > empty; mkdir -p hollow/inside build; echo source > build/script
	echo run > tool; chmod 4751 tool; chmod 700 hollow; mkdir sealed; echo x > sealed/x; chmod 444 sealed/x; chmod 555 sealed
	ln -s src/b link; ln -s /nowhere dangling; ln -s .. up
	echo odd > "$(printf 'line\nbreak')"; head -c 700000 /dev/urandom > large
	git init -q nested; echo n > nested/n; git -C nested add n; git -C nested commit -qm nested
`

func TestEverythingComesBack(t *testing.T) {
	for name, havoc := range map[string]string{
		"deleted":     `chmod -R u+w .; find . -mindepth 1 -path ./.git/objects -prune -o ! -path ./.git -print0 | xargs -0 rm -rf`,
		"overwritten": `find . -path ./.git/objects -prune -o -type f -exec sh -c 'for f; do chmod 600 "$f"; echo junk > "$f"; done' - {} +`,
		"swapped": `chmod u+w sealed; rm -rf src a link hollow sealed empty; echo file > src; mkdir -p a/deep link; echo x > a/deep/x
			ln -s nested hollow; ln -s a sealed; mkfifo empty pipe; mv nested moved`,
		"locked": `echo junk > src/b; mkdir -p made/deep; echo x > made/deep/x; rm nested/n; chmod 0 src/b src made/deep/x made/deep made nested .git .`,
		"git": `git merge --abort || git reset -q --hard; git stash clear; git branch -qD side loose keys/old.key; git tag -d v1
			git checkout -q --detach HEAD~2; git reflog expire --expire=all --all; git clean -qffdx -e sealed`,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.sh(clutter)
			want := f.picture()
			f.begin()
			f.sh(havoc)
			f.end()
			f.restart()
			f.leaves(f.preview(Request{}))
			f.undo(Request{})
			f.looksLike(want)
			f.sh("git fsck --no-dangling; git -C nested fsck; git stash show -p | grep stashed; test -f .git/MERGE_HEAD")
			f.refuses(Request{}, ErrNothing)
		})
	}
}

func TestWhatIsNotSavedIsListed(t *testing.T) {
	f := newFixture(t)
	f.sh("mkdir node_modules; echo x > node_modules/x; echo hunter2 > .env; mkfifo pipe; : > huge")
	f.must(os.Truncate(f.path("huge"), snapshot.MaxFile+1))
	f.act("rm -r node_modules .env pipe huge a; mkdir keys; echo k > keys/new.pem")
	f.leaves(f.preview(Request{}), ".env", "huge", "keys", "keys/new.pem", "node_modules", "pipe")
	f.undo(Request{})
	f.prints("cat a keys/new.pem", "one\nk")
}

func TestWhatCannotBeSavedIsMovedAside(t *testing.T) {
	f := newFixture(t)
	f.begin()
	f.must(os.Truncate(f.path("a"), snapshot.MaxFile+1))
	f.end()
	f.refuses(Request{}, ErrConflict)
	f.undo(Request{Force: true})
	f.prints("cat a; head -c 3 a"+snapshot.AsideMark+"*", "one\none")
}

func TestIgnoreRulesCannotHideAChange(t *testing.T) {
	f := newFixture(t)
	f.sh("mkdir build; echo source > build/x; echo public > .env.test; git add -A; git commit -qm more")
	want := f.picture()
	f.act("git rm -qr --cached build .env.test; echo build >> .gitignore; echo junk | tee build/x build/y .env.test")
	f.undo(Request{})
	f.looksLike(want)
}

func TestLinksDoNotLeadOut(t *testing.T) {
	f := newFixture(t)
	f.sh("mkdir ../outside; echo canary > ../outside/b")
	want := f.picture()
	f.act("rm -r src a; ln -s ../outside src; ln ../outside/b a")
	f.undo(Request{})
	f.looksLike(want)

	f.act("rm src/b")
	f.sh("rmdir src; ln -s ../outside src")
	f.leaves(f.preview(Request{Force: true}), "src/b")
	f.undo(Request{Force: true})
	f.prints("ls -A ../outside; cat ../outside/b", "b\ncanary")
}

func TestLinkedWorkTree(t *testing.T) {
	f := newFixture(t)
	f.sh("git worktree add -q ../linked; git worktree add -q ../sibling; git branch spare")
	f.root = filepath.Join(f.base, "linked")
	f.sh("echo stashed >> a; git stash -q; echo staged > c; git add c")
	const state = "git status --short --branch; git for-each-ref; git stash list; git reflog"
	want := f.sh(state)
	f.act(`git commit -qm c; git stash drop -q; git branch -qD spare; git switch -q --detach; rm .git
		echo theirs | tee ../project/theirs > ../sibling/theirs; git -C ../project add theirs; git -C ../sibling add theirs`)
	f.undo(Request{})
	f.prints(state, want)
	f.prints("git -C ../project status --short; git -C ../sibling status --short", "A  theirs\nA  theirs")
}

func TestEditsOfSomeFiles(t *testing.T) {
	f := newFixture(t)
	f.sh("ln -s src/b link; mkdir node_modules; echo x > node_modules/x")
	want := f.picture()
	f.act("echo edit | tee link node_modules/x ../note; mkdir -p new/deep; echo c > new/deep/c; echo mine > a",
		"link", "node_modules/x", "new/deep/c", "../note")
	f.undo(Request{})
	f.prints("cat a; echo one > a; test ! -e ../note", "mine")
	f.looksLike(want)
}
