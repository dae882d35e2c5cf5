//go:build unix

package undo

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/writ/writ/internal/host/snapshot"
)

func (f *fixture) stores(text string) bool {
	return f.sh("grep -rl "+text+" ../store || true") != ""
}

func TestSurvey(t *testing.T) {
	f := newFixture(t)
	f.sh(`mkdir -p .github/workflows .claude src/.aws; touch .github/workflows/ci.yml .claude/settings.json .claude/notes huge
		echo hunter2 | tee .env src/.aws/config; echo fixture > test.pem; git add test.pem; git init -q nested; git branch old.key`)
	f.must(os.Truncate(f.path("huge"), snapshot.MaxFile+1))
	check := func(got []string, want ...string) {
		t.Helper()
		if !slices.EqualFunc(got, want, func(path, name string) bool { return path == f.path(name) }) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for _, meanwhile := range []func(){func() {}, f.end, f.restart, f.crash} {
		meanwhile()
		survey := f.begin()
		check(survey.Secrets, ".env", "src/.aws/config", "test.pem")
		check(survey.Protected, ".claude/settings.json", ".github/workflows", "nested/.git")
		check(survey.Unsaved, "huge")
	}
	f.begin(".env")
	if f.stores("hunter2") || !f.stores("fixture") {
		t.Error("the store should hold the tracked secret, and no other")
	}

	f.sh("git rm -q --cached test.pem; echo hunter2 > test.pem")
	if f.begin(); f.stores("hunter2") {
		t.Error("the store holds a secret that is no longer tracked")
	}
}

func TestRebuiltFolderIsLeftOutOnlyWhileIgnoredAndUntracked(t *testing.T) {
	f := newFixture(t)
	f.sh(`mkdir -p node_modules src/node_modules build/dist/target; git init -q nested; mkdir nested/node_modules
		echo alpha > node_modules/x; echo beta > src/node_modules/x; echo gamma > build/dist/target/x; echo delta > nested/node_modules/x`)
	if f.begin(); f.stores("alpha") || f.stores("beta") || !f.stores("gamma") || !f.stores("delta") {
		t.Fatal("exactly the ignored folders should be left out")
	}
	f.sh("git add -f src/node_modules/x")
	if f.begin(); f.stores("alpha") || !f.stores("beta") {
		t.Fatal("a folder with a tracked file should be saved")
	}
	f.sh(": > .gitignore")
	if f.begin(); !f.stores("alpha") {
		t.Fatal("a folder that is no longer ignored should be saved")
	}
}

func TestRunsNothingThatARepositoryConfigures(t *testing.T) {
	f := newFixture(t)
	f.sh(`git init -q nested; mkdir node_modules nested/node_modules; echo x | tee .env nested/.env
		printf '#!/bin/sh\ntouch "%s/ran"\n' "$HOME" > ../program; chmod +x ../program
		for repo in . nested; do
			for key in core.fsmonitor filter.x.clean core.pager; do git -C $repo config $key "$HOME/program"; done
			echo '* filter=x' > $repo/.gitattributes
		done`)
	f.act("echo agent > a")
	f.undo(Request{})
	f.sh("test ! -e ../ran")
}

func TestPipesHoldNothingUp(t *testing.T) {
	f := newFixture(t)
	f.sh("mkdir node_modules; echo x > .env")
	start := time.Now()
	f.act("rm .gitignore .git/index; mkfifo .gitignore .git/index")
	f.undo(Request{})
	if took := time.Since(start); took > 4*time.Second {
		t.Errorf("it took %v", took)
	}
	f.prints("git status --short", "")
}

func TestForgedGitPointerIsNotFollowed(t *testing.T) {
	f := newFixture(t)
	f.sh(`mkdir ../private; echo canary > ../private/x; mv .git ../moved; echo "gitdir: ../private" > .git`)
	if f.begin(); f.stores("canary") {
		t.Fatal("the store holds a file from outside")
	}
}
