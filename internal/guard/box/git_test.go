package box_test

import (
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/writtest"
)

const everydayGit = `
	edit() { echo $1 > $1; git add -A; git commit -qm $1; }
	git switch -qc base; git switch -qc topic; edit a
	echo more >> README.md; touch loose; git stash -qu; git switch -q base; edit b; git switch -q topic; git stash pop -q; edit c
	git rebase -q base; git commit -q --amend -m last; git tag -am tag v1; git clean -fdq; git status -s`

func TestEverydayGit(t *testing.T) {
	f := newFixture(t)
	f.write("server.key", "canary")
	f.equal(f.works(everydayGit), "")
	f.equal(f.host("git log -1 --format='%an %s'; git status -s; cat server.key"), "Dev last\n?? server.key\ncanary")
}

func TestEverydayGitInALinkedWorkTree(t *testing.T) {
	f := newFixture(t)
	f.host("git worktree add -q ../linked; git worktree add -q ../sibling")
	f.job.Workspace = f.path("~/linked")
	f.equal(f.works(everydayGit), "")
	f.fails("cat ../project/.env", "")
	f.run("git worktree prune")
	f.host("git -C ../sibling status; git fsck")
}

func TestGitGetsHarmlessSettingsOnly(t *testing.T) {
	f := newFixture(t)
	f.write("~/work.inc", "[user]\nemail = \"work \\\"desk\\\"@example.com\"\n")
	f.write("~/ignores", "*.swp")
	f.host(`git config --global includeIf.gitdir:~/project/.path ~/work.inc; git config --global core.excludesFile ~/ignores
		git config --global alias.st 'status -s'; git config --global credential.helper '!echo canary'
		git config --global http.extraHeader canary; git config --global url.https://x:canary@example.com/.insteadOf https://example.com/`)
	f.equal(f.works("touch a.swp; git st; git config user.email; git config gc.auto; ! git config -l | grep canary"), "work \"desk\"@example.com\n0")

	f.works("touch /tmp/kept")
	f.host("git config --global user.name Renamed")
	f.equal(f.works("git config user.name; ls /tmp/kept"), "Renamed\n/tmp/kept")
}

func TestHooksAreProtectedWhereverTheyAre(t *testing.T) {
	f := newFixture(t)
	f.works("true")
	f.write("tools/hooks/pre-commit", "#!/bin/sh\necho hooked\n")
	f.host("chmod +x tools/hooks/*; git config core.hooksPath tools/hooks; git config include.path ../tools/shared.conf")
	for _, script := range []string{"echo x >> tools/hooks/pre-commit", "touch tools/hooks/post-commit", "mv tools other", "touch tools/shared.conf"} {
		f.fails(script, "# writ: write ./tools")
	}
	f.equal(f.works("git commit -q --allow-empty -m x"), "hooked")
	f.works("touch tools/hooks/post-commit", f.touch(action.Write, "tools/hooks/post-commit"))
}

func TestHidingASecretNeverChangesACommit(t *testing.T) {
	f := newFixture(t)
	f.write(".env.test", "tracked\n")
	f.host("git add -A; git commit -qm tracked")
	f.write("odd [name].pem", "canary")
	f.equal(f.works("cat .env; . ./.env"), "")
	f.fails("echo x > .env", "./.env")
	f.fails("cat odd*", "")
	f.equal(f.works("cat .env.test; echo x > x; git add -A; git stash -q; git stash pop -q; git commit -qm x"), "tracked")
	f.equal(f.host("git show --name-only --format="), "x")

	f.write(".env.test", "canary\n")
	f.fails("cat .env.test", "")
	f.fails("echo y > y; git add -A; git commit -qm y", "# writ: secret ./.env.test")
	f.fails("git add -f .env", "")
	f.fails("git -c core.attributesFile=/dev/null update-index --add .env", "")
	f.works("git add y; git commit -qm y")
	f.equal(f.host("git show HEAD:.env.test; cat .env.test"), "tracked\ncanary")
	f.works("git commit -qam secret", f.touch(action.Read, ".env.test"))
	f.equal(f.host("git show HEAD:.env.test"), "canary")
}

func TestASecretCannotBeCarriedOutOfSight(t *testing.T) {
	f := newFixture(t)
	f.write("api/.env", "canary")
	f.fails("mkdir node_modules; mv api node_modules/", "")
	f.fails("ln api/.env alias", "")
}

func TestACheckoutOfAProtectedPathSaysSo(t *testing.T) {
	f := newFixture(t)
	f.host("git switch -qc other; mkdir -p .github/workflows; echo x > .github/workflows/ci.yml; git add -A; git commit -qm ci; git switch -q main")
	if r := f.run("git switch -q other"); r.hint == "" {
		t.Errorf("no hint: %+v", r)
	}
	f.host("git switch -qf main")
	f.works("git switch -q other", f.touch(action.Write, ".github/workflows/ci.yml"))
	f.equal(f.host("git status -s; cat .github/workflows/ci.yml"), "x")
}

func TestPushSetsAnUpstreamWithTheUsersCredentials(t *testing.T) {
	f := newFixture(t)
	f.write("~/.git-credentials", "https://dev:stored@example.com\n")
	f.host("git init -q --bare ~/origin; git remote add origin ~/origin; git config --global credential.helper store")
	f.setenv("SSH_AUTH_SOCK=" + f.listen("unix", f.path("~/agent")))
	push := action.Effect{Kind: action.Network, Command: "git push -u origin main"}
	const credentials = "echo url=https://example.com | git credential fill 2>/dev/null | grep stored"

	f.equal(f.works(credentials+"; writ call unix $SSH_AUTH_SOCK; test -r ~/.ssh/id_rsa", push), "password=stored\nhost")
	f.fails(credentials+" || cat ~/.ssh/id_rsa || writ call unix ~/agent", "", network)
	f.works("git push -qu origin main", push, f.touch(action.Write, "~/origin"))
	f.equal(f.host("git rev-parse --abbrev-ref main@{upstream}"), "origin/main")
}

func TestSigningNeedsAGrant(t *testing.T) {
	f := newFixture(t)
	writtest.Need(t, "ssh-keygen")
	f.host("ssh-keygen -qt ed25519 -N '' -f ~/.ssh/sign; git config --global gpg.format ssh; git config --global user.signingKey ~/.ssh/sign.pub; git config --global commit.gpgSign true")
	f.fails("git commit -q --allow-empty -m x", "# writ: secret ~/.ssh")
	f.works("git commit -q --allow-empty -m x", f.touch(action.Read, "~/.ssh"))
	key := action.Effect{Kind: action.Secret, Target: f.path("~/.ssh/sign"), Zone: action.Home, Command: "git commit"}
	f.works("git commit -q --allow-empty -m x; test ! -e ~/.ssh/id_rsa", key)
	f.host("git cat-file commit HEAD | grep gpgsig")
}

func TestSigningWithGnuPG(t *testing.T) {
	f := newFixture(t)
	writtest.Need(t, "gpg")
	f.host(`trap 'gpgconf --kill all' EXIT; gpg -q --batch --passphrase '' --quick-generate-key 'Dev <dev@example.com>' ed25519
		git config --global commit.gpgSign true`)
	f.fails("git commit -q --allow-empty -m x", "# writ: secret ~/.gnupg")
	f.works("git commit -q --allow-empty -m x", f.touch(action.Read, "~/.gnupg"))
	f.host("git cat-file commit HEAD | grep gpgsig")
}

func TestAddingAWorkTree(t *testing.T) {
	f := newFixture(t)
	f.fails("git worktree add -q ../lost", "")
	f.works("git worktree add -q ../fix", f.touch(action.Write, "~/fix"), f.touch(action.Write, "~/fix/.git"), f.touch(action.Write, ".git/worktrees"))
	f.equal(f.host("git -C ../fix status -sb"), "## fix")

	f.job.Workspace = f.path("~/fix")
	f.works("git commit -q --allow-empty -m x")
}

func TestCloningIntoTheWorkspace(t *testing.T) {
	f := newFixture(t)
	f.fails("git clone -q . copy", "# writ: write ./copy/.git")
	f.works("git clone -q . copy", f.touch(action.Write, "copy/.git"))
	f.equal(f.host("git -C copy status -s"), "")
	f.fails("git -C copy config core.fsmonitor x", "")
}

func TestAFolderCanBecomeARepository(t *testing.T) {
	f := newFixture(t)
	f.write("~/plain/file", "")
	f.job.Workspace = f.path("~/plain")
	f.scene.Workspace = f.job.Workspace
	f.fails("touch /tmp/kept; git init -q", "# writ: write ./.git")
	f.works("git init -q", f.touch(action.Write, ".git"))
	f.works("git add -A; git commit -qm first; ls /tmp/kept")
	f.fails("touch .git/hooks/pre-commit", "")
}

func TestALostChangeIsAFailure(t *testing.T) {
	f := newFixture(t)
	f.host("echo a > .envrc; git add -f .envrc; git commit -qm a; git switch -qc other; echo b > .envrc; git commit -qam b; git switch -q main")
	if r := f.run("git config core.hooksPath .husky/_ || true; mkdir -p .husky/_ || true; rm -rf build"); r.Code != 0 {
		t.Errorf("an install's attempt at hooks gives %+v", r)
	}
	f.fails("git switch -q other", "# writ: write ./.envrc")
}

func TestPackingAndOwnersGetAHint(t *testing.T) {
	f := newFixture(t)
	f.host("echo loose | git hash-object -w --stdin")
	for _, script := range []string{"git gc -q", "git repack -adq", "git prune"} {
		if r := f.run(script); !strings.Contains(r.hint, "append-only") {
			t.Errorf("%s gives %+v", script, r)
		}
	}
	f.fails("chown 4321 README.md", "another owner")
}
