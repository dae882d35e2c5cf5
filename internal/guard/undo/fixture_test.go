//go:build unix

package undo

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
)

// A fixture is a throw-away repository and a journal for it.
type fixture struct {
	*Journal
	t          testing.TB
	base, root string
	run        string
	calls      int
	skew       atomic.Int64
}

func newFixture(t testing.TB) *fixture {
	base, err := filepath.EvalSymlinks(t.TempDir())
	f := &fixture{t: t, base: base, root: filepath.Join(base, "project"), run: "run-1"}
	f.must(err)
	t.Setenv("HOME", base)
	t.Setenv("XDG_CONFIG_HOME", base)
	f.must(os.Mkdir(f.root, 0o755))
	f.sh(`git config --global user.name Test; git config --global user.email test@example.com; git config --global gc.auto 0
		git init -qb main; mkdir src; echo one > a; echo two > src/b; printf '%s\n' node_modules/ '*.log' .env > .gitignore
		git add -A; git commit -qm start`)
	l, err := ledger.Open(filepath.Join(base, "ledger.db"), time.Now)
	f.must(err)
	f.start(l)
	t.Cleanup(func() {
		f.must(f.Close())
		f.must(l.Close())
		_ = exec.Command("chmod", "-R", "u+rwx", base).Run()
	})
	return f
}

func (f *fixture) start(l *ledger.Ledger) {
	f.Journal = NewJournal(l, filepath.Join(f.base, "store"), func() time.Time { return time.Now().Add(time.Duration(f.skew.Load())) })
}

// crash starts a new journal without letting the old one save anything.
func (f *fixture) crash() {
	f.background.Wait()
	f.start(f.ledger)
}

func (f *fixture) restart() {
	f.must(f.Close())
	f.start(f.ledger)
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) path(name string) string { return filepath.Join(f.root, name) }

// sh runs a script in the workspace, as the user would.
func (f *fixture) sh(script string) string {
	f.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = f.root, []string{"HOME=" + f.base, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	output, err := cmd.CombinedOutput()
	if err != nil {
		f.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (f *fixture) prints(script, want string) {
	f.t.Helper()
	if got := f.sh(script); got != want {
		f.t.Fatalf("%s prints %q, want %q", script, got, want)
	}
}

// begin takes the snapshot for a command, or for an edit of some files.
func (f *fixture) begin(files ...string) Survey {
	f.t.Helper()
	var paths []string
	for _, file := range files {
		paths = append(paths, f.path(file))
	}
	f.calls++
	survey, err := f.Before(Subject{f.run, fmt.Sprint(f.calls), f.root, "an action"}, paths)
	f.must(err)
	return survey
}

func (f *fixture) end() {
	f.t.Helper()
	f.After(f.run, fmt.Sprint(f.calls))
	f.must(f.within(f.root, f.catchUp))
}

// act runs a script as an agent's action, and returns the step's id.
func (f *fixture) act(script string, files ...string) string {
	f.t.Helper()
	survey := f.begin(files...)
	f.sh(script)
	f.end()
	return survey.Snapshot
}

func (f *fixture) preview(r Request) *Plan {
	f.t.Helper()
	r.Workspace = f.root
	plan, err := f.Preview(r)
	f.must(err)
	return plan
}

func (f *fixture) try(r Request) (Result, error) {
	r.Workspace = f.root
	plan, err := f.Preview(r)
	if err != nil {
		return Result{}, err
	}
	r.Digest = plan.Digest
	return f.Undo(r)
}

func (f *fixture) undo(r Request) string {
	f.t.Helper()
	result, err := f.try(r)
	if err != nil || len(result.Failed) > 0 {
		f.t.Fatalf("undo: %v %v", err, result.Failed)
	}
	return result.ID
}

func (f *fixture) refuses(r Request, want error) {
	f.t.Helper()
	if _, err := f.try(r); !errors.Is(err, want) {
		f.t.Fatalf("undo gives %v, want %v", err, want)
	}
}

// A picture is every path's type, mode and content, as read without the store's help.
type picture map[string]string

func (f *fixture) picture() picture {
	f.t.Helper()
	p := picture{}
	f.must(filepath.Walk(f.root, func(path string, info fs.FileInfo, err error) error {
		if err != nil || path == f.path(".git/objects") {
			return cmp.Or(err, filepath.SkipDir)
		}
		target, _ := os.Readlink(path)
		var content []byte
		if info.Mode().IsRegular() {
			content, err = os.ReadFile(path)
		}
		p[strings.TrimPrefix(path, f.root)] = fmt.Sprintf("%v %.4x %s", info.Mode(), sha256.Sum256(content), target)
		return err
	}))
	return p
}

func (f *fixture) looksLike(want picture) {
	f.t.Helper()
	got := f.picture()
	both := maps.Clone(got)
	maps.Copy(both, want)
	for _, path := range slices.Sorted(maps.Keys(both)) {
		if got[path] != want[path] {
			f.t.Errorf("%q is %q, want %q", path, got[path], want[path])
		}
	}
	if f.t.Failed() {
		f.t.FailNow()
	}
}

func (f *fixture) leaves(plan *Plan, want ...string) {
	f.t.Helper()
	var got []string
	for _, note := range plan.Left {
		got = append(got, note.Path)
	}
	if !slices.Equal(got, want) {
		f.t.Fatalf("the plan leaves %v, want %q", plan.Left, want)
	}
}
