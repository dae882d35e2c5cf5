package shell_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/action"
)

// expectReach checks what each command needs of remotes, hooks and keys.
func expectReach(t *testing.T, scene *action.Scene, want string, commands ...string) {
	t.Helper()
	short := strings.NewReplacer(scene.Workspace+"/", "", scene.Home, "~")
	for _, command := range commands {
		analysis := analyze(t, scene, command)
		var got []string
		for _, e := range analysis.Effects {
			hook := e.Kind == action.Execute && e.Command == "" && e.Note != "" && slices.Contains(analysis.Bound, e.Target)
			if hook || e.Kind == action.Network || e.Kind == action.Secret || e.Has(action.Recursive) {
				got = append(got, fmt.Sprintf("%s:%s", e.Kind, short.Replace(e.Target)))
			}
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("%s reaches %q, want %q:%s", command, got, want, describe(scene, analysis.Effects))
		}
	}
}

func TestGitRemotes(t *testing.T) {
	scene, run := gitScene(t)
	expectReach(t, scene, "network:", "git push origin HEAD", "git fetch", "git fetch --all", "git pull src", `git push "$(cat x)"`, "git fetch ext::x")
	expectReach(t, scene, "write:m.git", "git push ./m.git", "git -C src push m.git", "git push --repo ./m.git")
	expectReach(t, scene, "", "git push . HEAD:other", "git fetch . main:other")

	run(`git remote add origin ../rem.git; git remote add Hub https://me:hunter2@Example.com/a.git
		git remote add short work:a; git config url.git@git.example.org:.insteadOf work:`)
	expectReach(t, scene, "write:~/rem.git", "git push", "git push -fu origin HEAD", "git -C src push", "git push file://"+filepath.Join(scene.Home, "rem.git"))
	expectReach(t, scene, "read:~/rem.git", "git fetch", "git pull -X ours", "git ls-remote origin", "git fetch --depth 1 origin main")
	expectReach(t, scene, "network:example.com", "git push Hub", "git fetch Hub", "git fetch git@example.com:a/b")
	expectReach(t, scene, "network:git.example.org", "git fetch short", "git push work:b")
	expectReach(t, scene, "network:example.com network:git.example.org read:~/rem.git", "git fetch --all")
	expectReach(t, scene, "network:", "git remote set-url Hub x:y; git push Hub", "git -c remote.Hub.url=x:y push Hub", "GIT_DIR=x git push Hub")

	run("git config branch.main.remote Hub; git config remote.pushDefault origin; git remote set-url --add origin a.example.com:b")
	expectReach(t, scene, "network:example.com", "git fetch")
	expectReach(t, scene, "network:a.example.com write:~/rem.git", "git push")
}

func TestGitHooksThatWouldHaveKeys(t *testing.T) {
	scene, run := gitScene(t)
	run(`git remote add origin git@example.com:a; mkdir -p .git/hooks moved; cd .git/hooks
		touch pre-push pre-commit post-merge commit-msg ../../moved/pre-push; chmod +x pre-push pre-commit post-merge ../../moved/pre-push`)
	expectReach(t, scene, "execute:.git/hooks/pre-push network:example.com secret:~/.ssh",
		"git push", "git push -n", "git push -o --no-verify", "git push --no-verify --verify", "git -C src push")
	expectReach(t, scene, "execute:.git/hooks/post-merge network:example.com secret:~/.ssh", "git pull --no-verify")
	expectReach(t, scene, "network:example.com", "git push --no-verify", "git fetch")
	expectReach(t, scene, "execute:.git/hooks/pre-commit secret:~/.gnupg", "git commit -S -m -n")
	expectReach(t, scene, "secret:~/.gnupg", "git commit -S -nm x")
	expectReach(t, scene, "", "git commit -m x")
	expectReach(t, scene, "write:m.git", "git push ./m.git")
	run("git config core.hooksPath moved")
	expectReach(t, scene, "execute:moved/pre-push network:example.com secret:~/.ssh", "git -C src push")
}
