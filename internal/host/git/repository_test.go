//go:build unix

package git

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

func TestHead(t *testing.T) {
	s := newScene(t, someFiles)
	r, want := Repository{Dir: s.dir}, s.sh("git rev-parse HEAD")
	for _, step := range [][2]string{{"true", "main"}, {"git checkout -qb a/b; git pack-refs --all", "a/b"}, {"git checkout -q --detach", ""}} {
		s.sh(step[0])
		for _, r := range []Repository{r, {Dir: filepath.Join(s.dir, ".git")}} {
			commit, branch, err := r.Head()
			s.expect("the head", []any{commit, branch, err}, []any{want, step[1], nil})
		}
	}
	s.sh("git checkout -q --orphan new")
	commit, branch, err := r.Head()
	s.expect("an unborn head", []any{commit, branch, err}, []any{"", "new", ErrNoCommit})
}

func TestHistory(t *testing.T) {
	s := newScene(t, someFiles)
	r := Repository{Dir: s.dir}
	s.sh(`git tag -am v1 v1; for m in one two; do git commit -q --allow-empty -m $m -m body; done
		git branch stranger $(git commit-tree -m stranger HEAD^{tree})
		git replace --graft stranger HEAD; git rev-parse stranger HEAD | xargs >.git/info/grafts`)
	commit, tree, err := r.Resolve("v1")
	s.expect("a tag", []any{commit, tree, err}, []any{s.sh("git rev-parse HEAD~2"), s.base, nil})
	for _, revision := range []string{"", "absent", "--all", "--output=x", "^HEAD", "v1..HEAD", "HEAD:src", strings.Repeat("1", 40)} {
		if _, _, err := r.Resolve(revision); !errors.Is(err, ErrNoCommit) {
			t.Errorf("%q: %v", revision, err)
		}
	}
	for pair, want := range map[[2]string]bool{{"v1", "HEAD"}: true, {"HEAD", "HEAD"}: true, {"HEAD", "v1"}: false, {"v1", "stranger"}: false} {
		is, err := r.IsAncestor(pair[0], pair[1])
		s.expect(show(pair), []any{is, err}, []any{want, nil})
	}
	messages, err := r.Messages("v1", "HEAD", 5)
	s.expect("the messages", []any{messages, err}, []any{[]string{"two\n\nbody", "one\n\nbody"}, nil})
	messages, err = r.Messages("", "HEAD", 1)
	s.expect("one message", []any{messages, err}, []any{[]string{"two\n\nbody"}, nil})

	s.sh("git branch child $(git commit-tree -m child -p stranger HEAD^{tree}); forge HEAD stranger")
	if is, _ := r.IsAncestor("v1", "child"); is {
		t.Error("a forged commit gave a history")
	}
}

func TestRefs(t *testing.T) {
	s := newScene(t, someFiles)
	r, first := Repository{Dir: s.dir}, s.sh("git rev-parse HEAD")
	second := s.sh("git commit -q --allow-empty -m x; git symbolic-ref refs/writ/a refs/heads/main; git rev-parse HEAD")
	s.must(r.SetRef("refs/writ/b/c", second))
	for _, name := range []string{"refs/writ/a", "refs/writ/b", "refs/absent"} {
		id, err := r.Ref(name)
		s.expect(name, []any{id, err}, []any{"", nil})
	}
	s.must(r.SetRef("refs/writ/a", first))
	refs, err := r.Refs("refs/writ/")
	s.expect("the refs", []any{refs, err}, []any{map[string]string{"refs/writ/a": first, "refs/writ/b/c": second}, nil})
	s.expect("the branch", s.sh("git rev-parse main"), second)
	for _, name := range []string{"HEAD", "-d", "refs/../x", "refs/x.lock", "refs/*", "refs/x/"} {
		if r.SetRef(name, first) == nil {
			t.Errorf("%q was set", name)
		}
	}
}

func (s *scene) note(r Repository, object string) string {
	s.Helper()
	note, err := r.Note("refs/notes/writ", object)
	s.must(err)
	defer note.Close()
	content, err := io.ReadAll(note)
	s.must(err)
	return string(content)
}

func TestNotes(t *testing.T) {
	s := newScene(t, someFiles)
	r, head := Repository{Dir: s.dir}, s.sh("git rev-parse HEAD")
	absent := func(object string) {
		if _, err := r.Note("refs/notes/writ", object); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a note that is not there: %v", err)
		}
	}
	absent(head)
	s.sh("git symbolic-ref refs/notes/writ refs/heads/main")
	s.must(r.AddNote("refs/notes/writ", []byte("first"), head))
	s.expect("the branch", s.sh("git rev-parse main"), head)
	absent(s.base)

	blob := s.sh("git notes --ref=writ add -m other HEAD:src/a; git rev-parse HEAD:src/a")
	const exact = "\n# x \r\n\x00\n\n"
	s.must(r.AddNote("refs/notes/writ", []byte(exact), head, s.base))
	s.expect("the notes", s.note(r, head)+s.note(r, s.base)+s.note(r, blob), exact+exact+"other\n")
	s.expect("git's view", s.sh("git notes --ref=writ show"), strings.TrimSpace(exact))
}

func TestAHookSeesItsQuarantine(t *testing.T) {
	s := newScene(t, someFiles)
	s.sh("git clone -q --bare . ../bare; git commit -q --allow-empty -m pushed")
	pushed := s.sh("git rev-parse HEAD")
	s.must(Repository{Dir: s.dir}.AddNote("refs/notes/writ", []byte("note"), pushed))
	// The hook keeps a copy of the quarantine, which git removes when it refuses the push.
	s.sh(`printf '#!/bin/sh\ncp -R "$GIT_QUARANTINE_PATH" ~/held; exit 1' >../bare/hooks/pre-receive; chmod +x ../bare/hooks/pre-receive
		! git push -q ../bare main refs/notes/writ`)
	notes, bare := s.sh("git rev-parse refs/notes/writ"), filepath.Join(s.home, "bare")
	t.Setenv("GIT_DIR", ".")
	t.Setenv("GIT_OBJECT_DIRECTORY", filepath.Join(s.home, "held"))
	t.Setenv("GIT_QUARANTINE_PATH", filepath.Join(s.home, "held"))
	t.Setenv("GIT_ALTERNATE_OBJECT_DIRECTORIES", filepath.Join(bare, "objects"))
	if _, _, err := (Repository{Dir: bare}).Resolve(pushed); !errors.Is(err, ErrNoCommit) {
		t.Errorf("outside a hook: %v", err)
	}
	r := Repository{Dir: bare, InHook: true}
	is, err := r.IsAncestor("main", pushed)
	s.expect("the ancestry", []any{is, err}, []any{true, nil})
	note, err := r.Note(notes, pushed)
	s.must(err)
	s.must(note.Close())
}

func TestFiles(t *testing.T) {
	s := newScene(t, someFiles)
	s.sh("rm src/b; touch new x.log; git init -q inner")
	files, err := Repository{Dir: s.dir}.Files()
	s.expect("the files", []any{files, err}, []any{[]string{".gitignore", "docs/d", "new", "src/a"}, nil})
}
