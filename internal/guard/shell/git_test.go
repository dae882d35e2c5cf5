package shell_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/guardtest"
)

// gitScene returns a scene whose home is git's too, and a way to prepare its repository.
func gitScene(t *testing.T) (*action.Scene, func(script string)) {
	t.Helper()
	scene := guardtest.NewScene(t)
	t.Setenv("HOME", scene.Home)
	t.Setenv("XDG_CONFIG_HOME", "")
	guardtest.WriteFile(t, filepath.Join(scene.Home, ".gitconfig"), "[user]\nname = a\nemail = a@example.com\n")
	return scene, func(script string) {
		t.Helper()
		command := exec.Command("sh", "-ec", script)
		command.Dir, command.Env = scene.Workspace, []string{"HOME=" + scene.Home, "PATH=" + os.Getenv("PATH")}
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %s", script, err, output)
		}
	}
}

// expectHeld checks which protected paths and keys each command needs, and that none is denied.
func expectHeld(t *testing.T, scene *action.Scene, want string, commands ...string) {
	t.Helper()
	short := strings.NewReplacer(scene.Workspace+"/", "", scene.Home, "~")
	for _, command := range commands {
		effects := analyze(t, scene, command).Effects
		var held []string
		for _, e := range effects {
			if e.Has(action.RunsLater) || e.Kind == action.Secret {
				held = append(held, short.Replace(e.Target))
			}
		}
		slices.Sort(held)
		if got := strings.Join(slices.Compact(held), " "); got != want || gradeOf(effects) == catastrophic {
			t.Errorf("%s needs %q, want %q:%s", command, got, want, describe(scene, effects))
		}
	}
}

func TestGitMovesOfProtectedFiles(t *testing.T) {
	const settings, workflow = ".claude/settings.json", ".github/workflows/ci.yml"
	scene, run := gitScene(t)
	run(`git switch -c plain; echo x >> README.md; git commit -am plain
		git switch -c hooks main; echo x >> .claude/settings.json; git commit -am hooks; git switch main
		git remote add origin ../none; git update-ref refs/remotes/origin/theirs hooks; git branch -u origin/theirs`)
	expectHeld(t, scene, settings, "git switch hooks", "git switch -", "git switch theirs", "git checkout -b new hooks",
		"git checkout hooks -- .", "git restore -s hooks .", "git reset --hard hooks", "git merge hooks", "git rebase hooks",
		"git pull", "git pull origin theirs", "git cherry-pick hooks", "git revert main..hooks", "git rm -r '*.json'", "git -C src switch hooks")
	expectHeld(t, scene, "", "git switch plain", "git switch -c new", "git checkout -b new", "git checkout hooks -- src", "git reset hooks",
		"git merge plain", "git add -A", "git commit -am x", "git branch x", "git stash", "git stash -u", "git stash pop",
		"git reset --hard", "git checkout .", "git clean -fd", "git rm -r docs", "git switch missing")

	run(`echo y >> .claude/settings.json; mkdir -p .github/workflows; echo > ` + workflow)
	expectHeld(t, scene, settings, "git stash", "git reset --hard", "git checkout .", "git restore .", "git switch -f plain")
	expectHeld(t, scene, workflow, "git clean -fd")
	expectHeld(t, scene, "", "git clean -f", "git clean -nd", "git stash push src", "git restore --staged .", "git switch plain")
	run("git stash -u")
	expectHeld(t, scene, settings+" "+workflow, "git stash pop", "git stash apply 0")

	run("git switch hooks")
	expectHeld(t, scene, "", "git merge plain")
}

func TestAskingGitStartsNothing(t *testing.T) {
	scene, run := gitScene(t)
	run(`echo '* filter=x diff=x' > .gitattributes; echo [] > .claude/settings.json
		for key in filter.x.clean diff.x.textconv core.fsmonitor; do git config $key 'touch ../started; cat'; done`)
	expectHeld(t, scene, ".claude/settings.json", "git stash -u", "git reset --hard main; git commit; git clean -fdx")
	if _, err := os.Stat(filepath.Join(scene.Home, "started")); err == nil {
		t.Error("git started the repository's program")
	}
}

func TestGitSetUp(t *testing.T) {
	scene, _ := gitScene(t)
	guardtest.WriteFile(t, filepath.Join(scene.Workspace, ".gitmodules"), "[submodule \"a\"]\n\tpath = lib/a\n")
	expectHeld(t, scene, "sub/.git", "git init sub", "git clone https://example.com/team/sub.git", "git clone -b x ../a sub")
	expectHeld(t, scene, ".git/config .git/modules .gitmodules a/.git", "git submodule add https://example.com/a")
	expectHeld(t, scene, ".git/config .git/modules lib/a/.git", "git submodule update --init")
	expectHeld(t, scene, ".git/worktrees ~/fix/.git", "git worktree add -b fix ../fix")
	expectHeld(t, scene, ".git/config", "git config a.b c", "git config --unset a.b", "git remote add a b", "cd src && git remote set-url a b")
	expectHeld(t, scene, "~/.gitconfig", "git config --global user.name a")
	expectHeld(t, scene, "", "git config a.b", "git config --get a.b c", "git remote -v", "git worktree list", "git init /tmp/scratch")
}

func TestGitSigning(t *testing.T) {
	scene, run := gitScene(t)
	expectHeld(t, scene, "~/.gnupg", "git commit -S -m x", "git tag -s v1", "git -c commit.gpgSign=true commit")
	expectHeld(t, scene, "", "git commit -m -S", "git tag v1")
	run("git config --global commit.gpgSign true; git config gpg.format ssh; git config user.signingKey '~/.ssh/id_rsa.pub'")
	expectHeld(t, scene, "~/.ssh/id_rsa", "git commit -m x", "git revert --continue")
	expectHeld(t, scene, "", "git commit --no-gpg-sign", "git -c commit.gpgsign=false commit", "git tag v1")
}

func TestScratchRepositoriesAreContained(t *testing.T) {
	scene, _ := gitScene(t)
	expect(t, scene, unproven, "d=$(mktemp -d); cd $d; git init", `cd "$(mktemp -d)" && git init -q a`, "mkdir /tmp/a; cd /tmp/a; git init",
		`d=$(mktemp -d); git init "$d/a"; git -C "$d" init`, "writ gate")
	expectHeld(t, scene, "a/.git", "mkdir a; cd a && git init")
}

func TestRepackingNeedsNoBox(t *testing.T) {
	scene, _ := gitScene(t)
	for command, want := range map[string]bool{
		"git gc": true, "git repack -a -n": true, "git prune": true, "git maintenance run": true,
		"git prune -n": false, "git gc -h": false, "git remote prune origin": false, "./git gc": false,
	} {
		effects := analyze(t, scene, command).Effects
		if slices.ContainsFunc(effects, func(e action.Effect) bool { return e.Has(action.Unboxed) }) != want {
			t.Errorf("%s: unboxed should be %v:%s", command, want, describe(scene, effects))
		}
	}
}
