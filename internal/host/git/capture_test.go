//go:build unix

package git

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const someFiles = "mkdir src docs; echo a >src/a; echo b >src/b; echo d >docs/d; echo '*.log' >.gitignore\n"

func TestCaptureIsWhatGitWouldCommit(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"edits":           {"", "echo x >>src/a; rm src/b; mkdir -p n/e/w empty; echo n >n/e/w/f; echo l >n/x.log; ln -s src link; chmod +x docs/d"},
		"nothing left":    {"", "rm -r src docs .gitignore"},
		"changed kinds":   {"", "rm -r docs src/a; ln -s src docs; mkdir src/a; echo x >src/a/x"},
		"forced":          {"echo 1 >old.log; git add -f old.log", "echo 2 >old.log; echo 3 >new.log; echo 4 >other.log; git add -f new.log"},
		"ignored folder":  {"", "echo src >>.gitignore; echo x >src/a; echo x >src/new"},
		"info/exclude":    {"", "echo x >x; echo y >y; echo x >.git/info/exclude"},
		"global excludes": {"", "echo x >x; echo y >y; mkdir -p ~/.config/git; echo x >~/.config/git/ignore"},
		"excludesFile":    {"", "echo x >x; echo y >y; echo x >~/mine; git config --global core.excludesFile '~/mine'"},
		"autocrlf":        {`printf 'k\r\n' >kept; git add kept; git config core.autocrlf true`, `printf 'a\r\n' >src/a; printf 'n\r\n' >new; printf 'l\r\n' >>kept`},
		"staged CRLF":     {"", `printf 'k\r\n' >k; git add k; echo '* text=auto' >.gitattributes; printf 'l\r\n' >>k`},
		"renormalised":    {`printf 'k\r\n' >k`, `echo '* text=auto' >.gitattributes; git add --renormalize .`},
		"attributes":      {"", `printf 'a eol=crlf\nb ident\n' >src/.gitattributes; printf 'x\r\n' >src/a; echo '$Id: x $' >src/b`},
		"info/attributes": {"", `echo '* text' >.git/info/attributes; printf 'x\r\n' >src/a`},
		"unknown filter":  {"git config filter.other.clean cat", "echo 'a filter=none' >.gitattributes; echo x >src/a"},
		"no fileMode":     {"chmod +x src/b; git add src; git config core.fileMode false", "chmod +x src/a; chmod -x src/b; git update-index --chmod=+x docs/d"},
		"no symlinks":     {"ln -s src/a link; git add link; git config core.symlinks false", "rm link; printf src/b >link"},
		"odd names":       {"", `for n in ':(top)x' ':!y' '*' '-f' 'a b' '"q' 'é' 'b\s' "$(printf 'n\nl')"; do echo x >"./$n"; echo x >"./$n.log"; done`},
		"false .git":      {"", "mkdir -p n/.git; echo x >n/x; echo x >n/.git/x; git init -q src"},
		"conflict":        {"", "git checkout -qb b; echo 1 >src/a; git commit -qam 1; git checkout -q main; echo 2 >src/a; git commit -qam 2; ! git merge b"},
		"sparse":          {"", "echo new >docs/d; git commit -qam d; git sparse-checkout set --sparse-index src; echo x >src/a"},
		"many":            {"", "for i in $(seq 300); do echo $i >src/$i; done"},
		"sha256":          {"rm -rf .git; git init -q --object-format=sha256", "echo x >src/a; echo y >y"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, someFiles+"git init -q\n"+c.before)
			s.expect("the untouched tree", s.settle().Tree, s.base)
			s.sh(c.after)
			got := s.capture()
			s.expect("the tree", got.Tree, s.gitsTree())
			s.expect("what is inexact", got.Inexact, []Inexact{})
			if got.Tree == s.base {
				t.Error("the case changed nothing")
			}
			s.expect("the tree, asked again", s.settle(), got)
			s.checkout(got.Tree)
			s.must(checkWhole(t.Context(), s.store.git, got.Tree))
		})
	}
}

func TestCaptureFollowsRandomEdits(t *testing.T) {
	names := []string{"a", "a.b", "a-", "b", "x.log", "build", "é f"}
	if runtime.GOOS == "linux" {
		names = append(names, "\xff\xfe")
	}
	contents := []string{``, `one\n`, `two\n`, `one\r\n`, `mixed\r\n\n`, `\0\r\n`}
	rules := []string{"*.log", "build/", "!x.log", "/a", "b/*", "!a.b", ""}
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 1))
			pick := func(from []string) string { return from[random.IntN(len(from))] }
			s := newScene(t, someFiles+[]string{"", "echo '* text=auto' >.gitattributes"}[seed%2])
			for round := range 12 {
				var script strings.Builder
				for range 6 {
					dir := pick([]string{".", "src", pick(names), pick(names) + "/" + pick(names)})
					path := "'" + dir + "/" + pick(names) + "'"
					write := fmt.Sprintf("rm -rf %s; printf '%s' >%[1]s", path, pick(contents))
					script.WriteString("(mkdir -p '" + dir + "' && { " + pick([]string{
						write, write, write + "; chmod +x " + path, write + "; git add -f " + path, "rm -rf " + path,
						"rm -rf " + path + "; ln -s nowhere " + path, "echo '" + pick(rules) + "' >>'" + dir + "/.gitignore'",
					}) + "; }) || true\n")
				}
				s.sh(script.String())
				got := s.settle()
				if want := s.gitsTree(); got.Tree != want || len(got.Inexact) > 0 {
					t.Fatalf("round %d gave %+v, not %s, after\n%s", round, got, want, &script)
				}
				s.expectCheckoutOf(got.Tree)
				if round%4 == 3 {
					s.sh("git add -A; git commit -q --allow-empty -m more")
					s.rebase()
				}
			}
		})
	}
}

func TestTheRepositoryCannotHideAnEdit(t *testing.T) {
	for name, trick := range map[string]string{
		"assume-unchanged": "git update-index --assume-unchanged src/a; echo X >src/a",
		"skip-worktree":    "git update-index --skip-worktree src/a; echo X >src/a",
		"sparse":           "git config core.sparseCheckout true; git update-index --skip-worktree src/a; echo X >src/a",
		"untrack, ignore":  "git rm -q --cached src/a; echo src >.git/info/exclude; echo X >src/a",
		"staged otherwise": "echo Y >src/a; git add src/a; echo X >src/a",
		"false submodule":  "git rm -rq --cached src; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),src; echo X >src/a",
		"restored mtime":   "touch -r src/a ../time; echo X >src/a; touch -r ../time src/a",
		"replace ref":      "echo X >src/a; git replace $(git hash-object -w src/a) HEAD:src/a",
		"forged blob":      "echo X >src/a; forge HEAD:src/a $(git hash-object src/a)",
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, someFiles+"touch -t 200101010000 src/a")
			s.settle()
			s.sh(trick)
			s.expect("the file", s.read(s.capture().Tree, "src/a"), "X\n")
		})
	}
	s := newScene(t, someFiles)
	s.sh("git update-index --skip-worktree src/a; rm src/a")
	s.expect("a deleted file", s.read(s.capture().Tree, "src/a"), "read src/a: file does not exist")
}

func TestQuickEditsOfOneSizeAreAllSeen(t *testing.T) {
	s := newScene(t, someFiles)
	path := filepath.Join(s.dir, "src", "a")
	info, err := os.Stat(path)
	s.must(err)
	for i := range 10 {
		s.must(os.WriteFile(path, fmt.Appendln(nil, i), 0o644))
		s.must(os.Chtimes(path, info.ModTime(), info.ModTime()))
		s.expect("the file", s.read(s.capture().Tree, "src/a"), fmt.Sprintln(i))
	}
}

func TestIgnoredAndSkippedPaths(t *testing.T) {
	s := newScene(t, someFiles+"echo deps >>.gitignore; echo sample >tracked.env")
	s.sh("mkdir -p deps/x; echo x >deps/x/y; echo x >src/x.log; echo secret >src/.env; mkfifo pipe")
	s.skip = func(path string) bool { return strings.HasSuffix(path, ".env") }
	s.expect("the capture", s.settle(), Capture{Tree: s.base, Ignored: []string{"deps/", "pipe", "src/.env", "src/x.log"}})
	if _, err := s.store.git.run(t.Context(), "", "cat-file", "-e", s.sh("git hash-object src/.env")); err == nil {
		t.Error("the secret was copied")
	}
	s.skip = nil
	s.expect("a file that is no longer skipped", s.read(s.capture().Tree, "src/.env"), "secret\n")
}

func TestWhatCannotBeTakenIsReported(t *testing.T) {
	s := newScene(t, someFiles)
	s.sh(`git init -q inner; git -C inner commit -q --allow-empty -m x; rm src/a; mkfifo src/a; echo x >git~1; echo ok >ok
		echo 'wide working-tree-encoding=UTF-16' >.gitattributes; printf odd >wide`)
	want := []string{"git~1", "inner", "src/a", "wide"}
	if os.Getuid() != 0 {
		s.sh("chmod 0 docs src/b")
		defer s.sh("chmod 755 docs")
		want = []string{"docs/", "git~1", "inner", "src/a", "src/b", "wide"}
	}
	c := s.capture()
	s.expect("what is inexact", inexactPaths(c), want)
	s.expect("the files", s.read(c.Tree, "ok")+s.read(c.Tree, "src/a")+s.read(c.Tree, "docs/d"), "ok\na\nd\n")

	s.sh("mkfifo src/.gitignore")
	if _, err := s.store.Capture(t.Context(), s.base, nil); err == nil {
		t.Error("a pipe passed for an ignore file")
	}
}

func TestLFSPointers(t *testing.T) {
	s := newScene(t, `echo '*.bin filter=lfs' >.gitattributes
		printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize 3\n' ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad >x.bin`)
	s.sh("git config filter.lfs.process 'git-lfs filter-process'; printf abc >x.bin")
	s.expect("the capture", s.capture(), Capture{Tree: s.base})
	s.sh("printf abd >x.bin; echo y >y.bin")
	s.expect("what is inexact", inexactPaths(s.capture()), []string{"x.bin", "y.bin"})
}

const withSubmodule = `git init -q ../lib; echo l >../lib/l; git -C ../lib add l; git -C ../lib commit -qm l
	git init -q; git submodule -q add ../lib lib
`

func TestSubmodules(t *testing.T) {
	s := newScene(t, withSubmodule)
	s.expect("the capture", s.settle(), Capture{Tree: s.base, Submodules: []string{"lib"}})
	s.expect("the checkout's folder", s.sh("ls -A "+s.checkout(s.base)+"/lib"), "")
	s.sh("echo x >lib/l; git -C lib update-index --assume-unchanged l")
	s.expect("what is inexact", inexactPaths(s.capture()), []string{"lib"})

	s.sh("git -C lib update-index --no-assume-unchanged l; git -C lib commit -qam x")
	c := s.capture()
	s.expect("the capture", c, Capture{Tree: s.gitsTree(), Submodules: []string{"lib"}})
	s.expect("the submodule", s.read(c.Tree, "lib"), s.sh("git -C lib rev-parse HEAD"))
	differences, err := s.store.Diff(t.Context(), s.base, c.Tree)
	s.must(err)
	s.expect("the differences", differences, []Difference{{From: "lib", To: "lib", Submodule: true}})

	s.sh("git submodule -q deinit -f lib")
	s.expect("the capture", s.settle(), Capture{Tree: s.base, Submodules: []string{"lib"}})
	s.sh("echo x >lib/planted")
	s.expect("what is inexact", inexactPaths(s.capture()), []string{"lib"})
}

func TestNoProgramStarts(t *testing.T) {
	s := newScene(t, someFiles+withSubmodule)
	s.sh(`git init -q inner; git -C inner commit -q --allow-empty -m x
		printf '#!/bin/sh\ntouch ~/canary\n' >~/program; chmod +x ~/program; mkdir ~/hooks
		for hook in post-index-change reference-transaction post-checkout; do cp ~/program ~/hooks/$hook; done
		for dir in . lib inner; do
			echo 'a filter=x diff=x
			l filter=x' >$dir/.gitattributes; echo new >>$dir/l
		done
		for where in '-C . config' '-C lib config' '-C inner config' 'config --global'; do
			for key in core.fsmonitor filter.x.clean filter.x.smudge diff.x.textconv diff.external gpg.program; do git $where $key ~/program; done
			git $where core.hooksPath ~/hooks; git $where commit.gpgSign true
		done
		echo x >src/a; echo x >src/b`)
	c, r := s.capture(), Repository{Dir: s.dir}
	s.expect("what is inexact", inexactPaths(c), []string{"inner", "l", "lib", "src/a"})
	s.checkout(c.Tree)
	_, err := s.store.Diff(t.Context(), s.base, c.Tree)
	s.must(err)
	commit, err := s.store.Commit(t.Context(), c.Tree, "HEAD", "Work")
	s.must(err)
	s.must(r.SetRef("refs/writ/x", commit))
	s.must(r.AddNote("refs/notes/writ", []byte("n"), commit))
	_, err = r.Files()
	s.must(err)
	s.sh("test ! -e ~/canary; git status || true; test -e ~/canary")
}
