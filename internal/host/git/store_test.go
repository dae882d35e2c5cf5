//go:build unix

package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// expectCheckoutOf compares the store's checkout with git's own.
func (s *scene) expectCheckoutOf(tree string) {
	s.Helper()
	commit, err := s.store.Commit(s.Context(), tree, "HEAD", "Work")
	s.must(err)
	s.sh("rm -rf ../plain ../index; mkdir ../plain; GIT_INDEX_FILE=~/index git --work-tree=../plain read-tree -u --reset " + commit)
	s.expect("the checkout", s.describe(s.checkout(tree)), s.describe(filepath.Join(s.home, "plain")))
}

func (s *scene) describe(dir string) (description string) {
	s.must(filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		s.must(err)
		target, _ := os.Readlink(path)
		description += fmt.Sprintf("%q %v %q %q\n", path[len(dir):], info.Mode(), target, readPlain(path))
		return nil
	}))
	return description
}

func TestCheckoutUndoesWhatItsLastUserDid(t *testing.T) {
	s := newScene(t, someFiles+"ln -s src/a link; echo 'b eol=crlf' >.gitattributes; for i in 1 2 3 4 5 6; do echo $i >$i; done; mkdir ~/outside; echo o >~/outside/a")
	for _, damage := range []string{
		"touch -r src/a ~/time; echo X >src/a; touch -r ~/time src/a", "echo X >src/b", "rm .gitattributes src/b",
		"chmod +x src/a; chmod 0 docs/d docs; chmod 500 .", "mkdir -p new/deep .git; touch new/deep/x x.log; chmod 0 new/deep new",
		"rm -r src; ln -s ~/outside src", "rm link src/a; mkdir link; mkfifo src/a", "mv src x; mv docs src; mv x docs",
		"cd ..; rm -r checkout; ln -s ~/outside checkout",
	} {
		s.sh("cd " + s.checkout(s.base) + "; " + damage)
		s.expectCheckoutOf(s.base)
	}
	s.expect("what is outside", s.sh("ls ~/outside; cat ~/outside/a"), "a\no")

	before := s.store.memory.Checkout.Files["docs/d"].Print
	s.sh("echo x >src/a")
	s.must(s.store.Close())
	s.open()
	s.expectCheckoutOf(s.capture().Tree)
	s.expect("an unchanged file", s.store.memory.Checkout.Files["docs/d"].Print, before)

	s.sh("echo 'd eol=crlf' >.gitattributes")
	s.expectCheckoutOf(s.capture().Tree)
}

func TestImportTakesNothingOnTrust(t *testing.T) {
	for name, trick := range map[string]string{
		"blob":      "forge HEAD~:src/a HEAD:src/a",
		"tree":      "forge HEAD~:src HEAD:src",
		"commit":    "forge HEAD~ HEAD",
		"dot git":   `git update-ref HEAD $(printf '040000 tree %s\t.git\n' $(git rev-parse HEAD:src) | git mktree | xargs git commit-tree -m x)`,
		"duplicate": `git update-ref HEAD $( (git ls-tree HEAD; printf '120000 blob %s\tsrc\n' $(git rev-parse HEAD:src/a)) | git mktree | xargs git commit-tree -m x)`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, someFiles)
			s.sh("echo X >src/a; git commit -qam x; " + trick)
			if tree, err := s.store.Import(t.Context(), "HEAD"); err == nil {
				t.Errorf("imported %s", tree)
			}
		})
	}
	s := newScene(t, someFiles)
	s.sh("echo X >src/a; git commit -qam x; git replace HEAD:src/a HEAD~:src/a; git replace HEAD HEAD~; git config core.useReplaceRefs true")
	s.rebase()
	s.expect("a replaced file", s.read(s.base, "src/a"), "X\n")
}

func TestDiffAndRead(t *testing.T) {
	s := newScene(t, someFiles+"seq 100 >old")
	s.sh(`mv old zed; echo 101 >>zed; rm src/b; chmod +x src/a; ln -s src link; echo odd >"$(printf 'n\nl')"`)
	s.must(os.WriteFile(filepath.Join(s.dir, "big"), make([]byte, MaxRead+1), 0o644))
	tree := s.capture().Tree
	differences, err := s.store.Diff(t.Context(), s.base, tree)
	s.must(err)
	s.expect("the differences", differences, []Difference{
		{To: "big"}, {To: "link", Link: true}, {To: "n\nl"}, {From: "src/a", To: "src/a"}, {From: "src/b"}, {From: "old", To: "zed"},
	})
	paths, err := s.store.Tree(tree).Paths()
	s.must(err)
	s.expect("the paths", paths, []string{".gitignore", "big", "docs/d", "link", "n\nl", "src/a", "zed"})
	for path, want := range map[string]error{"big": ErrTooLarge, "src": fs.ErrNotExist, "link/a": fs.ErrNotExist, "": fs.ErrNotExist, "src/../zed": fs.ErrNotExist} {
		if _, err := s.store.Tree(tree).Read(path); !errors.Is(err, want) {
			t.Errorf("reading %q: %v", path, err)
		}
	}
	s.expect("the files", s.read(tree, "n\nl")+s.read(tree, "link"), "odd\nsrc")
}

func TestCommit(t *testing.T) {
	s := newScene(t, someFiles)
	commit, err := s.store.Commit(t.Context(), s.base, "HEAD", "Work")
	s.must(err)
	s.expect("the commit of an unchanged tree", commit, s.sh("git rev-parse HEAD"))

	const state = "git for-each-ref; cksum .git/index src/a"
	before := s.sh("echo X >src/a; " + state)
	tree := s.capture().Tree
	commit, err = s.store.Commit(t.Context(), tree, "HEAD", "-Work")
	s.must(err)
	s.expect("the commit", s.sh("git fsck --strict >&2; git log -1 --format='%T %P %an %s' "+commit), tree+" "+s.sh("git rev-parse HEAD")+" Writ -Work")
	s.expect("the repository", s.sh(state), before)

	s.sh("echo Y >src/a; forge HEAD:src/a $(git hash-object src/a)")
	tree = s.capture().Tree
	for _, step := range []string{"true", "git commit -qam y"} {
		s.sh(step)
		if _, err := s.store.Commit(t.Context(), tree, "HEAD", "Work"); err == nil {
			t.Errorf("after %s, a commit rests on a forged blob", step)
		}
	}
}

func TestOpenStore(t *testing.T) {
	s := newScene(t, someFiles)
	for _, dir := range []string{s.home, filepath.Join(s.dir, "src"), filepath.Join(s.home, "absent")} {
		if _, err := OpenStore(t.TempDir(), dir); !errors.Is(err, ErrNoRepository) {
			t.Errorf("%s: %v", dir, err)
		}
	}
	if _, err := OpenStore(s.store.dir, s.dir); err == nil {
		t.Error("a store opened twice")
	}
	s.must(s.store.Close())
	s.sh("echo X >src/a; cd ../store/git; echo x | tee index.lock index memory objects/pack/tmp_pack_x")
	s.open()
	s.expectCheckoutOf(s.capture().Tree)
	s.sh("test ! -e ../store/git/objects/pack/tmp_pack_x")
}

func TestLinkedWorkTree(t *testing.T) {
	s := newScene(t, someFiles)
	s.must(s.store.Close())
	s.sh("git worktree add -q ../linked; echo x >.git/info/exclude")
	s.dir = filepath.Join(s.home, "linked")
	s.open()
	s.settle()
	s.sh("echo x | tee x y z.log")
	s.settle()
	s.sh("git add -f z.log")
	s.expect("the tree", s.capture().Tree, s.sh("git add -A; git write-tree"))
	commit, branch, err := Repository{Dir: s.dir}.Head()
	s.must(err)
	s.expect("the head", commit+" "+branch, s.sh("git rev-parse HEAD")+" linked")
}

func TestOldTreesAreDropped(t *testing.T) {
	s := newScene(t, someFiles)
	var trees []string
	for i := range sweepEvery + 1 {
		s.sh(fmt.Sprintf("for f in $(seq %d); do echo %d $f >src/$f; done", 1+manyFiles*(i%2), i))
		trees = append(trees, s.capture().Tree)
	}
	for _, tree := range append(trees[len(trees)-keptCaptures:], s.base) {
		s.must(checkWhole(t.Context(), s.store.git, tree))
	}
	for _, tree := range trees[:2] {
		if checkWhole(t.Context(), s.store.git, tree) == nil {
			t.Error("an old tree is still there")
		}
	}
	if packs, _ := filepath.Glob(s.store.path("git", "objects", "pack", "*.pack")); len(packs) > maxPacks {
		t.Errorf("%d packs", len(packs))
	}
}
