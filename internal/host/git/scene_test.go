//go:build unix

package git

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A scene is a real repository with a store, under a home folder of its own.
type scene struct {
	testing.TB
	home, dir string
	store     *Store
	base      string
	skip      func(string) bool
}

// newScene commits what the script makes, and imports that as the base.
func newScene(t testing.TB, script string) *scene {
	home, err := filepath.EvalSymlinks(t.TempDir())
	s := &scene{TB: t, home: home, dir: filepath.Join(home, "work")}
	s.must(err)
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	s.must(os.Mkdir(s.dir, 0o755))
	s.must(os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(
		"[user]\nname=A\nemail=a@example.com\n[init]\ndefaultBranch=main\n[protocol \"file\"]\nallow=always\n[gc]\nauto=0\n[core]\nsafecrlf=false\n"), 0o600))
	s.sh(script + "\ntest -e .git || git init -q; git add -A; git commit -q --allow-empty -m base")
	s.open()
	s.rebase()
	return s
}

func (s *scene) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *scene) open() {
	s.Helper()
	store, err := OpenStore(filepath.Join(s.home, "store"), s.dir)
	s.must(err)
	s.store = store
	s.Cleanup(func() { store.Close() })
}

func (s *scene) rebase() {
	s.Helper()
	var err error
	s.base, err = s.store.Import(s.Context(), "HEAD")
	s.must(err)
}

// forge FROM TO gives object TO the content of object FROM.
const shellFunctions = `set -e
loose() { echo .git/objects/$(git rev-parse $1 | sed 's|..|&/|'); }
forge() { to=$(loose $2); mkdir -p ${to%/*}; cp -f $(loose $1) $to; }
`

func (s *scene) sh(script string) string {
	s.Helper()
	cmd := exec.Command("sh", "-c", shellFunctions+script)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = s.dir, &stderr
	cmd.Env = []string{"HOME=" + s.home, "PATH=" + os.Getenv("PATH"), "LC_ALL=C"}
	output, err := cmd.Output()
	if err != nil {
		s.Fatalf("%s: %v: %s%s", script, err, output, &stderr)
	}
	return strings.TrimSpace(string(output))
}

func (s *scene) capture() Capture {
	s.Helper()
	c, err := s.store.Capture(s.Context(), s.base, s.skip)
	s.must(err)
	return c
}

// settle captures once the files are old enough for the store to rely on their fingerprints.
func (s *scene) settle() Capture {
	s.Helper()
	time.Sleep(2 * fineTick)
	return s.capture()
}

func (s *scene) checkout(tree string) string {
	s.Helper()
	dir, err := s.store.Checkout(s.Context(), tree)
	s.must(err)
	return dir
}

// read returns a file of a tree, or the error.
func (s *scene) read(tree, path string) string {
	content, err := s.store.Tree(tree).Read(path)
	if err != nil {
		return err.Error()
	}
	return string(content)
}

// gitsTree is what git itself would commit, worked out in a copy.
func (s *scene) gitsTree() string {
	s.Helper()
	return s.sh(`rm -rf ../copy; cp -RP . ../copy; cd ../copy; git add -A; git write-tree`)
}

func (s *scene) expect(what string, got, want any) {
	s.Helper()
	if a, b := show(got), show(want); a != b {
		s.Errorf("%s is\n%s\nand should be\n%s", what, a, b)
	}
}

func show(value any) string { return fmt.Sprintf("%+v", value) }

func inexactPaths(c Capture) (paths []string) {
	for _, i := range c.Inexact {
		paths = append(paths, i.Path)
	}
	return paths
}
