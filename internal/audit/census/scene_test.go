package census

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/audit/census/codebook"
	"github.com/writ/writ/internal/host/git"
)

const (
	person = "Person <person@example.com>"
	claude = "\n\nCo-Authored-By: Claude Opus <NoReply@anthropic.com>"
)

// A scene is a repository whose clock moves an hour with each command.
type scene struct {
	t          *testing.T
	dir, cache string
	now        time.Time
}

func newScene(t *testing.T, initOptions ...string) *scene {
	t.Parallel()
	s := &scene{t, t.TempDir(), t.TempDir(), time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
	s.git(append([]string{"init", "-q", "-b", "main"}, initOptions...)...)
	return s
}

func (s *scene) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *scene) git(args ...string) string {
	s.t.Helper()
	s.now = s.now.Add(time.Hour)
	cmd := exec.Command("git", append([]string{"-c", "user.name=Merger", "-c", "user.email=merger@example.com"}, args...)...)
	cmd.Dir, cmd.Env = s.dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_AUTHOR_DATE=" + s.now.Format(time.RFC3339), "GIT_COMMITTER_DATE=" + s.now.Format(time.RFC3339)}
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// commit writes files, given as names and contents in turn.
func (s *scene) commit(author, message string, files ...string) (id string) {
	s.t.Helper()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(s.dir, files[i])
		s.must(os.MkdirAll(filepath.Dir(path), 0o700))
		s.must(os.WriteFile(path, []byte(files[i+1]), 0o600))
	}
	s.git("add", "-A")
	s.git("commit", "-q", "--allow-empty", "--author", author, "-m", message)
	return s.git("rev-parse", "HEAD")
}

// merge lands what a function commits on a branch.
func (s *scene) merge(message string, work func()) {
	s.git("checkout", "-q", "-B", "work")
	work()
	s.git("checkout", "-q", "main")
	s.git("merge", "-q", "--no-ff", "-m", message, "work")
}

func (s *scene) try(changes ...func(*Request)) (*Census, error) {
	book, err := codebook.Load("")
	s.must(err)
	r := Request{Git: git.Repository{Dir: s.dir}, Codebook: book, Cache: s.cache, Progress: func(string) {}}
	r.Commit, r.LeastCoverage = "HEAD", DefaultCoverage
	for _, change := range changes {
		change(&r)
	}
	r.CodebookHash = r.Codebook.Digest
	if err := r.Pin(s.t.Context(), r.Git); err != nil {
		return nil, err
	}
	return Take(s.t.Context(), r)
}

func (s *scene) take(changes ...func(*Request)) *Census {
	s.t.Helper()
	c, err := s.try(changes...)
	s.must(err)
	return c
}

// expect compares a line for each commit.
func expect(t *testing.T, rows []*Commit, describe func(*Commit) []any, want ...string) {
	t.Helper()
	if len(rows) != len(want) {
		t.Fatalf("%d commits, want %d", len(rows), len(want))
	}
	for i, commit := range rows {
		if got := strings.Join(strings.Fields(fmt.Sprintln(describe(commit)...)), " "); got != want[i] {
			t.Errorf("%q:\n got %s\nwant %s", commit.Subject, got, want[i])
		}
	}
}

func numbered(prefix string, n int) (text string) {
	for i := range n {
		text += fmt.Sprintln(prefix, i)
	}
	return text
}
