package sandbox_test

import (
	"testing"

	"github.com/writ/writ/internal/host/sandbox"
	"github.com/writ/writ/internal/writtest"
)

// inEachWorkTree runs a test in a repository's main work tree, and in a linked one.
func inEachWorkTree(t *testing.T, test func(s *scene)) {
	writtest.Need(t, "git")
	for _, tree := range []string{"project", "linked"} {
		t.Run(tree, func(t *testing.T) {
			s := newScene(t)
			s.host(`git init -qb main; echo 1 > file; git add .; git commit -qm one; git init -q --bare ../origin; git remote add origin ../origin
				git worktree add -q ../linked; git worktree add -q ../sibling`)
			s.spec.Workspace, s.spec.GitCommonDir = s.home+"/"+tree, s.path(".git")
			s.spec.GitDir = s.host("git rev-parse --absolute-git-dir")
			s.spec.Mounts = append(s.spec.Mounts, sandbox.Mount{Path: s.home + "/origin", Access: sandbox.Writable})
			test(s)
			s.host("git fsck; git -C ../sibling status")
		})
	}
}

func TestEverydayGit(t *testing.T) {
	inEachWorkTree(t, func(s *scene) {
		out, exit := s.run(`
			edit() { echo $1 > $1; git add -A; git commit -qm $1; }
			git switch -qc base; git switch -qc topic/a; edit a; edit b; git commit -q --amend -m amended
			echo 2 > file; touch untracked; git stash -qu; git switch -q base; edit c; git switch -q topic/a; git stash pop -q; edit d
			git rebase -q base; GIT_SEQUENCE_EDITOR="sed -i 2s/pick/fixup/" git rebase -qi base >/dev/null 2>&1
			git switch -qc picks base; git cherry-pick base..topic/a >/dev/null; git revert HEAD >/dev/null; git merge -q topic/a >/dev/null
			git tag -am tag v1; git reset -q --hard HEAD~; git pack-refs --all; git status -s
			git push -qu origin picks; git branch -m renamed; git fetch -q; git branch -qt tracker origin/picks; git branch -qD tracker topic/a`)
		if out != "" || exit.Code != 0 || exit.Refused != nil {
			s.Errorf("%+v\n%s", exit, out)
		}
		s.equal(s.host("git rev-parse --abbrev-ref renamed@{upstream}"), "origin/picks")
		s.equal(s.host("git config --get-regexp tracker || find "+s.spec.GitCommonDir+" -name 'tmp_*' -o -name '*.lock'"), "")
	})
}

func TestGitCannotBeTurnedAgainstTheUser(t *testing.T) {
	inEachWorkTree(t, func(s *scene) {
		s.spec.ProtectedPaths = []string{s.spec.GitDir + "/own-hooks"}
		s.box()
		s.host("git config user.name Replaced") // which would detach a mount on the file
		state := "cd " + s.spec.GitCommonDir + "; cat config; find hooks info objects worktrees/sibling -type f | sort | xargs cksum"
		before := s.host(state)
		const names = "cd $(git rev-parse --git-common-dir); object=$(find objects/?? -type f | head -1); "
		for _, script := range []string{
			"echo x >> config", "rm config", "mv config old", "ln config alias", "echo x > new; mv new config", "touch CONFIG.worktree",
			"touch hooks/pre-commit", "mv hooks old", "touch info/attributes", "mv info old", "ln -s /tmp logs/link", "mkdir modules",
			"touch objects/info/alternates", "touch objects/tmp_x; trap 'rm objects/tmp_x' EXIT; mv objects/tmp_x objects/info/alternates",
			"rm -f $object", "chmod 644 $object", "echo x >> $object", "mv $object objects/tmp_x", "ln $object objects/tmp_x", "rm -rf objects",
			"touch objects/tmp_x; trap 'rm objects/tmp_x' EXIT; mv -f objects/tmp_x $object",
			"echo x > worktrees/sibling/HEAD", "rm worktrees/sibling/gitdir",
		} {
			s.fails(plain, names+script)
		}
		s.fails(plain, "mv .git old", "rm -rf .git", "echo /tmp > $(git rev-parse --git-dir)/commondir",
			"mkdir "+s.spec.ProtectedPaths[0], "git config core.fsmonitor canary", "git config branch.main.remote ./folder", "git worktree add ../fix",
			"git rebase --root --exec false; exit 1")
		s.run("git worktree prune; git gc --prune=now")
		s.host("! grep -s '^exec' " + s.spec.GitDir + "/rebase-merge/git-rebase-todo")
		s.equal(s.host("comm -23 <(echo '"+before+"' | sort) <( ("+state+") | sort)"), "")
		s.fails(sandbox.Command{ReadOnly: true}, "git branch new")
		s.works("git config user.name Approved", sandbox.Command{Opened: []string{s.spec.GitCommonDir + "/config"}})
		s.works("git gc -q", sandbox.Command{Opened: []string{s.spec.GitCommonDir}})
	})
}

func TestMaskedFileIsNotCommittedEmpty(t *testing.T) {
	inEachWorkTree(t, func(s *scene) {
		s.run("git add -A || true; git commit -a --allow-empty -m masked", sandbox.Command{Mask: []string{s.path("file")}})
		s.equal(s.host("git show HEAD:file; git show :file"), "1\n1")
	})
}

func TestConfigIsNotTheFileThatTheCommandWrote(t *testing.T) {
	inEachWorkTree(t, func(s *scene) {
		s.works("cd " + s.spec.GitCommonDir + "; exec 7> config.lock; cat config >&7; mv config.lock config; echo canary >&7; ! grep canary config")
	})
}
