package git_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/host/git"
)

// repository returns a new one, and a way to run shell commands in it.
func repository(t *testing.T) (string, func(string)) {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		t.Setenv("HOME", t.TempDir())
		err = git.Init(root)
	}
	if err != nil {
		t.Fatal(err)
	}
	return root, func(script string) {
		t.Helper()
		cmd := exec.Command("sh", "-ec", script)
		cmd.Dir = root
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME"), "EMAIL=a@example.com", "GIT_AUTHOR_NAME=a", "GIT_COMMITTER_NAME=a"}
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", script, err, output)
		}
	}
}

func TestHazards(t *testing.T) {
	const nested = "git init -q sub; git -C sub commit -qm x --allow-empty; git add sub; "
	for script, want := range map[string]string{
		"git remote add origin https://example.com/a; git config user.name A; git config alias.st '!touch ran'": "",
		"git config core.hooksPath .husky; mkdir .husky; touch .husky/pre-commit":                               "",
		nested: "",

		"git config core.fsmonitor 'touch ran'":                                     "sets core.fsmonitor",
		"git config diff.https://me:token@example.com.textconv 'touch ran'":         "sets diff.*.textconv",
		"git config filter.x.clean 'touch ran'":                                     "sets filter.*.clean",
		"git config include.path ../elsewhere":                                      "sets include.path",
		"git config brand.new setting":                                              "sets brand.new",
		"git config core.worktree ../..":                                            "has its work tree at",
		"mkdir .git/hooks; touch .git/hooks/post-index-change":                      "would run",
		"git config core.hooksPath h; mkdir h; touch h/post-index-change":           "would run",
		nested + "git -C sub config core.fsmonitor 'touch ../ran'":                  "sub sets core.fsmonitor",
		"git config extensions.worktreeConfig 1; git config --worktree pager.log x": "sets pager.log",
	} {
		root, sh := repository(t)
		inspector := &git.Inspector{IsSecret: func(string) bool { return false }}
		// Asking first fills the memory that the change must then get past.
		if hazard, err := inspector.Hazard(root); hazard != "" || err != nil {
			t.Fatalf("a new repository: %q, %v", hazard, err)
		}
		sh(script)
		hazard, err := inspector.Hazard(root)
		if err != nil || !strings.Contains(hazard, want) || (hazard == "") != (want == "") {
			t.Errorf("after %s: got %q, %v; want %q", script, hazard, err, want)
		}
		if _, err := os.Stat(filepath.Join(root, "ran")); err == nil {
			t.Errorf("after %s: asking ran the repository's program", script)
		}
	}
}

func TestABareRepositoryInTheWorkTreeIsAHazard(t *testing.T) {
	root, sh := repository(t)
	sh("git init -q --bare planted")
	if hazard, err := new(git.Inspector).Hazard(filepath.Join(root, "planted/refs")); hazard == "" || err != nil {
		t.Errorf("got %q, %v", hazard, err)
	}
}

func TestTrackedSecretsFollowTheIndex(t *testing.T) {
	root, sh := repository(t)
	inspector := &git.Inspector{IsSecret: func(path string) bool { return filepath.Ext(path) == ".pem" }}
	for _, step := range []struct {
		script string
		want   []string
	}{
		{"touch a.pem b.txt", nil},
		{"git add .", []string{filepath.Join(root, "a.pem")}},
		{"git rm -q --cached a.pem", nil},
	} {
		sh(step.script)
		if got, err := inspector.TrackedSecrets(root); err != nil || !slices.Equal(got, step.want) {
			t.Errorf("after %s: got %v, %v", step.script, got, err)
		}
	}
}
