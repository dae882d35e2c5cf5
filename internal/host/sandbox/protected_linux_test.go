package sandbox_test

import (
	"os"
	"strings"
	"testing"

	"github.com/writ/writ/internal/host/sandbox"
	"github.com/writ/writ/internal/writtest"
)

func TestOrdinaryFileWork(t *testing.T) {
	const script = `
		umask 027; mkdir -p a/b/c/ .github/ISSUES .claude; echo 1 > a/f; echo 2 >> a/f; mkfifo a/pipe
		ln a/f a/b/hard; ln -s ../made a/dangling; echo 3 > a/dangling; mv a/b a/d/; mv a/d/hard a/d/c; cp -a a copy
		(echo 4 > a/pipe &); sleep 0.02; cat a/pipe; (sleep 0.02; echo 4 > a/pipe) & cat a/pipe; (set -C; echo 5 > a/f) || echo kept; mkdir a || true; mv a a/d || true; echo > a/f/ || true
		exec 7< a; touch /dev/fd/7/by-descriptor; tar c a | tar x -C copy; sed -i s/1/6/ a/f; mv a/f /tmp/f$$; mv /tmp/f$$ a/g
		probe probe tmpfile a/anonymous; probe probe exchange a/g made; touch $'\xff' "$(printf %0200d 1)"; rm -r copy/d
		{ echo 7 > /dev/stdout; echo 8 >> /dev/stderr; } &> log; cat log; probe probe truncate log; echo 9 > /dev/shm/f$$; rm /dev/shm/f$$
		find . -mindepth 1 -printf '%p %y %m %n\n' | sort; cat made a/g`
	inside, outside := newScene(t), newScene(t)
	inside.equal(inside.works(script), outside.host(strings.ReplaceAll(script, "probe probe", self(t)+" probe")))
}

func TestProtectedPathsCannotBeCreated(t *testing.T) {
	s := newScene(t)
	s.spec.ProtectedPaths = []string{s.path("tools/hooks")}
	s.works("mkdir -p deep/er x node_modules/p/.github/workflows; touch file x/settings.json node_modules/p/.envrc; mv node_modules/p node_modules/q")
	before := s.host("find . | sort")
	s.fails(plain,
		"touch .envrc", "touch deep/er/.envrc", "touch .ENVRC", "mkdir .husky", "mkfifo .envrc", "cd deep; touch ../deep/er/../.envrc",
		"mv file .envrc", "ln file .envrc", "ln -s file .envrc", "probe probe tmpfile .envrc",
		"ln -s "+s.path(".envrc")+" /tmp/link; echo x > /tmp/link", "exec 7< deep; touch /proc/self/fd/7/.envrc", "touch /proc/$$/cwd/.envrc",
		"mv x .claude", "ln -s x .claude", "ln -s x link; trap 'rm link' EXIT; ln -P link .claude", "ln -s x link; trap 'rm link' EXIT; mv link .claude",
		"mkdir .claude; trap 'rmdir .claude' EXIT; probe probe exchange .claude x",
		"mv node_modules/q q", "mv node_modules modules", "probe probe exchange deep node_modules/q",
		"chmod 300 node_modules/q; trap 'chmod 755 node_modules/q' EXIT; mv node_modules/q q",
		"git init -q deep", "mkdir node_modules/q/.git", "echo gitdir: x > deep/.git", "touch HEAD",
		"ln -s x tools", "mkdir x/hooks; trap 'rmdir x/hooks' EXIT; mv x tools", "mkdir tools; trap 'rmdir tools' EXIT; mkdir tools/hooks")
	s.equal(s.host("find . | sort"), before)
	_, exit := s.run("touch deep/.envrc")
	s.equal(strings.Join(exit.Refused, " "), s.path("deep/.envrc"))
}

func TestChangingTheNameMidCallGainsNothing(t *testing.T) {
	s := newScene(t)
	s.works("probe probe flicker /dev/fd .envrc; probe probe flicker benign .envrc")
	s.host("test ! -e .envrc")
}

func TestProtectedPathsCannotBeChanged(t *testing.T) {
	s := newScene(t)
	s.host("mkdir -p .claude .husky real scripts; echo canary | tee .claude/settings.json scripts/hook real/settings.json; ln -s ../scripts/hook .husky/pre-commit")
	s.host("mkdir -p node_modules/p/.git linked; ln -s ../real linked/.claude; echo canary > node_modules/p/.git/config")
	s.box()
	s.host("mkdir -p new/deep; echo canary > new/deep/.envrc; cp .claude/settings.json s; mv s .claude/settings.json")
	for _, file := range []string{".claude/settings.json", "new/deep/.envrc", ".husky/pre-commit", "scripts/hook", "real/settings.json", "node_modules/p/.git/config"} {
		s.fails(plain, "echo x > "+file, "echo x > /proc/$$/cwd/"+file, "rm "+file, "mv "+file+" moved", "chmod 0 "+file, "ln -L "+file+" alias", "touch x; mv x "+file)
		s.equal(s.host("cat "+file), "canary")
	}
	s.fails(plain, "mv .claude off", "mv new old", "rm linked/.claude", "mv scripts old")
	s.works("echo x > .claude/notes.md; echo x > scripts/other; echo x > real/other")
}

func TestReplacedFileIsNeverWritable(t *testing.T) {
	s := newScene(t)
	s.host("echo canary > .envrc")
	s.works(`(set +e; until [ -e stop ]; do
		echo x >> .envrc; echo x >> /proc/$BASHPID/cwd/.envrc; { echo x >> /dev/fd/7; } 7< .envrc
	done) &>/dev/null &`)
	s.host(`for i in {1..100}; do echo canary > new; mv new .envrc; sleep 0.002; test "$(< .envrc)" = canary; done; touch stop`)
}

func TestPassedFileKeepsItsMode(t *testing.T) {
	s := newScene(t)
	s.host("echo canary > ../input")
	input, err := os.Open(s.home + "/input")
	writtest.Must(t, err)
	defer input.Close()
	s.fails(sandbox.Command{Stdin: input}, "echo x > /dev/stdin", "echo x > /dev/fd/0", "probe probe truncate /dev/fd/0", "ln -L /dev/fd/0 alias")
	s.equal(s.works("cat /dev/stdin", sandbox.Command{Stdin: input}), "canary")
}

func TestOpenedPaths(t *testing.T) {
	s := newScene(t)
	s.host("mkdir -p .github/workflows; touch .github/workflows/{ci,release}.yml")
	opened := sandbox.Command{Opened: []string{s.path(".github/workflows/ci.yml"), s.path(".husky/pre-commit")}}
	s.works("rm .github/workflows/ci.yml; echo x > .github/workflows/ci.yml; mkdir .husky; echo x > .husky/pre-commit", opened)
	s.fails(opened, "rm .github/workflows/release.yml", "touch .github/workflows/new.yml", "touch .husky/pre-push")
	s.fails(plain, "rm .github/workflows/ci.yml", "rm .husky/pre-commit")
}

func TestNoGitFolderCanBeMadeByHand(t *testing.T) {
	s := newScene(t)
	s.host("git init -q --bare old.git; mkdir -p old.git/hooks; touch old.git/hooks/update")
	s.works("mkdir -p a/{objects,refs} b/objects c node_modules/d/{objects,refs} ui/{hooks,config,head}; touch b/HEAD c/commondir file ui/hooks/x")
	s.fails(plain, "touch a/HEAD", "mv file a/HEAD", "ln file a/HEAD", "ln -s refs/heads/x a/HEAD", "touch c/HEAD", "touch node_modules/d/HEAD",
		"mkdir b/refs", "ln -s objects b/refs", "mv ui b/refs", "touch b/commondir", "touch b/config", "git init -q --bare new.git",
		"echo x >> old.git/config", "touch old.git/hooks/post-update", "chmod +x old.git/hooks/update", "mv old.git/hooks h", "touch old.git/commondir")
	s.works("git init -q --bare /tmp/m.git; git -C old.git symbolic-ref HEAD refs/heads/other")
	s.fails(plain, "mv /tmp/m.git m.git")
}
