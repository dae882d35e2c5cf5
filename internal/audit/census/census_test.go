package census

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/audit/census/codebook"
)

func change(c *Commit) []any {
	return []any{c.Class(), c.Files, c.Added, c.Deleted, "renames", c.Renames, "binaries", c.Binaries, "tests", c.TestFiles, c.TestLines}
}

func TestWhatEachCommitChanges(t *testing.T) {
	s := newScene(t)
	s.commit(person, "Start", "app.go", numbered("code", 20), "README.md", "Read\n")
	s.commit(person, "Docs", "docs/a b.MD", "1\n2\n", "LICENSE", "3\n")
	s.commit(person, "Nothing")
	s.commit(person, "A picture", "logo.png", "\x00\x01")
	s.commit(person, "Tests", "app_test.go", "1\n", "testdata/notes.txt", "2\n3\n", "contest.go", "4\n")
	s.commit(person, "Odd names", "tab\tand\nline.py", "1\n", "\"quoted\" é\xff.txt", "2\n", "-r", "3\n", strings.Repeat("a", 40), "4\n")
	s.git("mv", "app.go", "app.md")
	s.commit(person, "Code becomes a doc", "app.md", numbered("code", 21))
	s.commit(person, "Dependencies", "requirements.txt", "x\n")
	expect(t, s.take().Rows, change,
		"has_code 2 21 0 renames 0 binaries 0 tests 0 0",
		"docs_only 2 3 0 renames 0 binaries 0 tests 0 0",
		"empty 0 0 0 renames 0 binaries 0 tests 0 0",
		"other 1 0 0 renames 0 binaries 1 tests 0 0",
		"has_code 3 4 0 renames 0 binaries 0 tests 2 3",
		"has_code 4 4 0 renames 0 binaries 0 tests 0 0",
		"has_code 1 1 0 renames 1 binaries 0 tests 0 0",
		"other 1 1 0 renames 0 binaries 0 tests 0 0")
}

func TestWhoseCommitItIs(t *testing.T) {
	s := newScene(t)
	s.commit(person, "Mention #1 and noreply@anthropic.com")
	s.commit(person, "Squashed (#2)"+claude)
	s.commit("Cursor Agent <cursoragent@cursor.com>", "Its own")
	s.commit("github-actions[bot] <41898282+github-actions[bot]@users.noreply.github.com>", "Release")
	s.commit(person, "Take a suggestion\n\nCo-authored-by: Copilot <175728472+Copilot@users.noreply.github.com>")
	s.merge("Merge pull request #3 from person/feature\n\nA feature", func() {
		s.commit("Person (aider) <person@example.com>", "Edit")
		s.commit(person, "Tidy")
	})
	s.merge("Merge pull request #4 from acme/codex/task", func() { s.commit(person, "Task") })
	s.merge("Merge pull request #5 from acme/dependabot/x", func() { s.commit("dependabot[bot] <1+dependabot[bot]@users.noreply.github.com>", "Bump") })
	s.merge("Merge branch 'work'", func() { s.commit(person, "After the agents'") })
	s.merge("Merge branch 'claude/task' into 'main'", func() { s.commit(person, "With no pull request") })
	s.commit("GitHub Actions <Actions@github.com>", "Bump")
	c := s.take()
	expect(t, c.Rows, func(c *Commit) []any {
		return []any{c.Authorship(), c.Marks.Agents, c.MarkIn, c.Landing(), c.Named, c.Review()}
	},
		"unmarked [] direct 0 no_pull_request",
		"agent [Claude Code] message squash 2 unknown",
		"agent [Cursor] author direct 0 no_pull_request",
		"bot [] direct 0 no_pull_request",
		"unmarked [] direct 0 no_pull_request",
		"agent [Aider] merged_commits merge 3 unknown",
		"agent [Codex] message merge 4 unknown",
		"bot [] merge 5 unknown",
		"unmarked [] merge 0 no_pull_request",
		"agent [Claude Code] message merge 0 no_pull_request",
		"bot [] direct 0 no_pull_request")
	if c.ReviewBot != 1 || c.PRLinked != 4 || c.NoPullRequest != 7 || c.Result != CoverageUnknown || c.Standing != "exploratory" {
		t.Errorf("%+v", c.Summary)
	}
}

func TestAMailmapRenamesPeopleAndHidesNoMark(t *testing.T) {
	s := newScene(t)
	s.commit("Old <old@example.com>", "One")
	s.commit("Nameless <>", "Two")
	s.commit("Claude <noreply@anthropic.com>", "Three", ".mailmap", person+" <old@example.com>\r\n"+person+" <noreply@anthropic.com>\r\n")
	s.must(os.WriteFile(filepath.Join(s.dir, ".mailmap"), []byte("Uncommitted <u@example.com> <old@example.com>\n"), 0o600))
	expect(t, s.take().Rows, func(c *Commit) []any { return []any{c.Author, c.Authorship()} }, person+" unmarked", "Nameless <> unmarked", person+" agent")
}

func TestNoSettingOfACloneChangesTheResult(t *testing.T) {
	s := newScene(t, "--object-format=sha256")
	first := s.commit(person, "Start", "a.go", numbered("a", 9))
	s.git("mv", "a.go", "b.go")
	s.commit(person, "Move")
	last := s.commit(person, "Grow"+claude, "b.go", numbered("a", 12), ".gitattributes", "*.go binary\n")
	want := s.take()
	s.git("config", "diff.renames", "false")
	s.git("config", "log.showSignature", "true")
	s.git("replace", "--graft", last, first)
	s.must(os.WriteFile(filepath.Join(s.dir, ".git/info/attributes"), []byte("* -diff\n"), 0o600))
	if s.cache = t.TempDir(); !reflect.DeepEqual(s.take().Summary, want.Summary) || want.LinesAdded != 13 {
		t.Errorf("got %+v\nwant %+v", s.take().Summary, want.Summary)
	}
}

func TestTheCacheNeverChangesTheResult(t *testing.T) {
	s := newScene(t)
	same := func(when string, changes ...func(*Request)) {
		t.Helper()
		got, want := s.take(changes...), s.take(append(changes, func(r *Request) { r.Cache = t.TempDir() })...)
		if !reflect.DeepEqual(got.Rows, want.Rows) {
			t.Errorf("%s: got %+v\nwant %+v", when, got.Summary, want.Summary)
		}
	}
	for i := range 5 {
		s.commit("Old <old@example.com>", fmt.Sprint("Step ", i), "a.go", numbered("a", i))
	}
	same("a sample", func(r *Request) { r.Sample = 2 })
	same("all, after a sample")
	s.merge("Merge pull request #1 from a/b", func() { s.commit(person, "Work"+claude, ".mailmap", person+" <old@example.com>\n") })
	same("new commits")
	same("an older commit", func(r *Request) { r.Commit = "HEAD~3" })
	s.git("reset", "-q", "--hard", "HEAD~2")
	s.commit(person, "Rewritten", "b.go", "b\n")
	same("a rewritten history")

	path := filepath.Join(t.TempDir(), "codebook.yaml")
	s.must(os.WriteFile(path, []byte(strings.Replace(string(codebook.Default), " go, gradle", " gradle", 1)), 0o600))
	same("another codebook", func(r *Request) { r.Codebook, _ = codebook.Load(path) })

	s.take()
	files, _ := filepath.Glob(filepath.Join(s.cache, "*"))
	whole, err := os.ReadFile(files[0])
	s.must(err)
	for _, damaged := range []string{string(whole[:len(whole)-9]), strings.Replace(string(whole), "Rewritten", "Rewrotten", 1)} {
		s.must(os.WriteFile(files[0], []byte(damaged), 0o600))
		same("a damaged cache")
	}
}

// Git stops looking for what a commit already has once a few dates run backwards.
func TestAMergeOnARepeatTakesNoMarkFromTheMainline(t *testing.T) {
	s := newScene(t)
	fork := s.commit(person, "An agent's"+claude)
	s.now = s.now.AddDate(-1, 0, 0)
	for range 8 {
		s.commit(person, "From a slow clock")
	}
	s.take()
	s.now = s.now.AddDate(2, 0, 0)
	s.merge("Merge", func() {
		s.git("reset", "-q", "--hard", fork)
		s.commit(person, "Unmarked")
	})
	if c := s.take(); c.Authorship[Agent] != 1 {
		t.Errorf("%v", c.Authorship)
	}
}

func TestASampleIsRepeatableAndNested(t *testing.T) {
	s := newScene(t)
	for i := range 12 {
		s.commit(person, fmt.Sprint("Step ", i, []string{"", claude}[i%2]), "a.go", fmt.Sprintln(i))
	}
	draw := func(n, seed int) (ids []string) {
		for _, commit := range s.take(func(r *Request) { r.Sample, r.Seed = n, seed }).Rows {
			ids = append(ids, commit.ID)
		}
		return ids
	}
	small, large := draw(3, 1), draw(7, 1)
	if !slices.Equal(small, draw(3, 1)) || slices.Equal(large, draw(7, 2)) || len(draw(99, 1)) != 12 || slices.ContainsFunc(small, func(id string) bool { return !slices.Contains(large, id) }) {
		t.Errorf("drew %v and %v", small, large)
	}
	if c := s.take(func(r *Request) { r.Sample = 7 }); c.Population != 12 || c.Commits != 7 || c.AgentShare.Of != 7 || *c.Unreviewed.Low != 0 || *c.Unreviewed.High != 1000 {
		t.Errorf("%+v", c.Summary)
	}
}

func TestClonesThatLackSomething(t *testing.T) {
	s := newScene(t)
	for i := range 3 {
		s.commit(person, "Step", "a.go", numbered("a", i+1))
	}
	s.git("config", "uploadpack.allowFilter", "true")
	origin := "file://" + s.dir
	shallow, partial := t.TempDir(), t.TempDir()
	s.git("clone", "-q", "--depth=2", origin, shallow)
	s.git("clone", "-q", "--filter=blob:none", origin, partial)

	s.dir = shallow
	if c := s.take(); !c.Shallow || c.Commits != 2 {
		t.Errorf("a shallow clone: %+v", c.Summary)
	}
	if _, err := s.take().Passes(99); err == nil {
		t.Error("a limit was judged on part of the history")
	}
	if passes, err := s.take(func(r *Request) { r.Since = "HEAD~" }).Passes(0); !passes {
		t.Errorf("a span that the clone holds whole: %v", err)
	}
	s.git("fetch", "-q", "--unshallow")
	if c := s.take(); c.Shallow || c.Commits != 3 || c.Rows[1].Added != 1 {
		t.Errorf("once it is deepened: %+v", c.Summary)
	}

	s.dir = partial
	_, err := s.try()
	if err == nil || !strings.Contains(err.Error(), "partial clone") {
		t.Fatalf("a partial clone: %v", err)
	}
	s.git(strings.Fields(strings.Split(err.Error(), "`")[1])[1:]...)
	if c := s.take(); c.LinesAdded != 3 {
		t.Errorf("after the remedy: %+v", c.Summary)
	}
}

func TestTermsThatCannotBeMet(t *testing.T) {
	s := newScene(t)
	if _, err := s.try(); err == nil {
		t.Error("a repository with no commit was counted")
	}
	s.commit(person, "Start")
	s.merge("Merge", func() { s.commit(person, "Aside") })
	for want, change := range map[string]func(*Request){
		"first-parent":   func(r *Request) { r.Since = "work" },
		"nowhere":        func(r *Request) { r.Commit = "nowhere" },
		"--all":          func(r *Request) { r.Commit = "--all" },
		"OWNER/NAME":     func(r *Request) { r.Repository = "a/b/c" },
		"no date":        func(r *Request) { r.Since = "2026-01-01" },
		"not a folder":   func(r *Request) { r.Git.Dir += "/missing" },
		"--seed":         func(r *Request) { r.Seed = 1 },
		"--min-coverage": func(r *Request) { r.LeastCoverage = 101 },
	} {
		if _, err := s.try(change); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
	if c := s.take(func(r *Request) { r.Since, r.Follow = "HEAD", true }); c.Commits != 0 {
		t.Errorf("since the commit itself: %+v", c.Summary)
	}
}
