package box_test

import (
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/action"
)

func TestHomeIsHidden(t *testing.T) {
	f := newFixture(t)
	f.works("cat README.md; echo made > new; echo x > $TMPDIR/x; mktemp; command -v writ; cd ~")
	f.equal(f.host("cat new"), "made")
	f.fails("cat ~/Documents/notes.txt", "# writ: read ~/Documents/notes.txt")
	f.fails("cat ~/.ssh/id_rsa", "# writ: secret ~/.ssh/id_rsa")
	f.fails("cat link-out/id_rsa", "")
	f.fails("echo x > ~/new.txt", "# writ: write ~/new.txt")
	f.fails("mkdir ../sibling", "")
	f.fails("cat ~/.local/state/writ/operator.key", "")
	f.fails("head -c1 /etc/shadow", "")
	f.fails("echo {} > .claude/settings.json", "only the operator")
	f.fails("grep -rs canary ~ /var /run --exclude-dir=.git --exclude=writ", "")
}

func TestAnOrdinaryFailureGetsNoHint(t *testing.T) {
	f := newFixture(t)
	for _, script := range []string{"false", "cat missing", "cat /no/such/file", "cat $PWD/missing", "no-such-program", "echo .env; exit 1"} {
		f.equal(f.run(script).hint, "")
	}
}

func TestToolchainsAreShownWithoutTheirCredentials(t *testing.T) {
	f := newFixture(t)
	f.write("~/kit/bin/tool", "#!/bin/sh\ncat \"${0%/*}/../lib/data\"\n")
	f.write("~/kit/lib/data", "data")
	f.write("~/kit/notes", "canary")
	f.write("~/.nvm/.npmrc", "canary")
	f.write("~/.nvm/versions/node/v1/etc/npmrc", "canary")
	f.write("~/.cargo/credentials.toml", "canary")
	f.write("~/.npmrc", "registry=https://example.com/\n//example.com/:_authToken=canary\n@a:registry=https://u:canary@example.com/\n")
	f.host("chmod +x ~/kit/bin/tool; ln -s ~/Documents .venv")
	f.setenv("PATH=/usr/bin:/bin:"+strings.Join([]string{f.path("~/kit/bin"), f.path("~"), f.path("~/.ssh"), f.path("~/.local"), "/"}, ":"),
		"VIRTUAL_ENV="+f.path(".venv"), "GOROOT="+f.path("~/.local/state/writ"))

	f.equal(f.works("tool"), "data")
	f.equal(f.works("cat ~/.npmrc"), "registry=https://example.com/")
	f.fails("touch ~/kit/bin/other", "")
	f.fails("grep -Rs canary ~ --exclude-dir=.git", "")
}

func TestWritsOwnFilesInsideTheWorkspace(t *testing.T) {
	f := newFixture(t)
	f.pool.Dirs.Config = f.path("dotfiles/writ")
	f.write("dotfiles/writ/config.yaml", "")
	f.works("touch dotfiles/other")
	f.fails("echo x > dotfiles/writ/config.yaml || mv dotfiles moved", "")

	f.job.Run, f.pool.Dirs.State = "another", f.path("state")
	if _, err := f.try("true"); err == nil || !strings.Contains(err.Error(), "WRIT_HOME") {
		t.Errorf("got %v", err)
	}
}

func TestSecretVariablesAreWithheld(t *testing.T) {
	f := newFixture(t)
	f.setenv("API_TOKEN=canary1", "npm_config__auth=canary2", "DB=postgres://app:canary3@db/app", "MIRROR=https://canary4@example.com",
		"SSH_AUTH_SOCK=/canary5", "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=a.b", "GIT_CONFIG_VALUE_0=canary6", "PLAIN=ssh://git@example.com/x")
	f.equal(f.works("git status -s; env | grep canary || echo $PLAIN"), "ssh://git@example.com/x")
	f.fails(": ${API_TOKEN:?}", "# writ: secret API_TOKEN")

	secret := action.Effect{Kind: action.Secret, Target: "$API_TOKEN"}
	f.equal(f.works("env | grep canary", secret), "API_TOKEN=canary1")
	f.fails("env | grep canary", "", action.Effect{Kind: action.Secret, Target: "$*"}.With(action.Incidental))
	f.fails("env | grep canary", "")
}

func TestReadOnly(t *testing.T) {
	f := newFixture(t)
	f.job.ReadOnly = true
	f.works("git status; touch /tmp/x")
	f.fails("touch new", "read-only")
}

func TestUnsavedFilesAreReadOnly(t *testing.T) {
	f := newFixture(t)
	f.write("large.bin", "data")
	f.write("build/.envrc", "")
	f.job.Unsaved, f.job.Protected = []string{f.path("large.bin")}, []string{f.path("build/.envrc")}
	f.fails("echo x > large.bin", "# writ: write ./large.bin")
	f.fails("rm large.bin", "")
	f.fails("rm build/.envrc", "")
	f.works("echo x > large.bin", f.touch(action.Write, "large.bin"))
}

func TestChannel(t *testing.T) {
	f := newFixture(t)
	f.pool.Channel = func(run, workspace string, conn net.Conn) { fmt.Fprint(conn, run, " ", workspace) }
	f.equal(f.works("writ call unix $WRIT_CHANNEL"), "run "+f.job.Workspace)
	f.equal(f.works("writ call unix $WRIT_CHANNEL", network), "run "+f.job.Workspace)
}

func TestAScriptCannotCreateWhatPolicyProtects(t *testing.T) {
	f := newFixture(t)
	for _, path := range []string{
		".codex/p.config.toml", "s/dist/.claude/settings.json", "build/.envrc", ".venv/.envrc", "opencode.jsonc", ".opencode/plugin/x.js", "lefthook.yaml",
		"tui.json", ".opencode/tui.jsonc", ".opencode/modes/build.md",
	} {
		if !action.ProtectedPath(f.path(path)) {
			t.Errorf("policy does not protect %s", path)
		}
		f.fails("mkdir -p $(dirname "+path+"); touch "+path, "refused")
	}
	f.works("mkdir -p node_modules/p/.claude; touch node_modules/p/.claude/settings.local.json .codex/notes.toml")
}

func TestAScriptCannotSetTheVariablesOfAnAgentsNextStart(t *testing.T) {
	f := newFixture(t)
	f.host("rm .env")
	f.fails("echo GEMINI_RESTRICTED_MODE=true > .env", "# writ: write ./.env")
	f.fails("echo GEMINI_RESTRICTED_MODE=true > next; mv next .env", "refused")
	f.fails("ln -s next .env", "refused")
	f.works("echo A=1 > docs/.env; echo A=1 > .env", f.touch(action.Write, ".env"))

	f = newFixture(t)
	f.host("rm .env; mkdir .env") // Python's
	f.works("mkdir .env/bin; touch .env/bin/pip")
}

func TestANewSecretIsHiddenFromRunningJobs(t *testing.T) {
	f := newFixture(t)
	f.works("(set +e; until [ -e /tmp/go ]; do sleep 0.02; done; cat new.pem > /tmp/read; touch /tmp/done) >/dev/null 2>&1 &")
	f.write("new.pem", "canary")
	f.equal(f.works("touch /tmp/go; until [ -e /tmp/done ]; do sleep 0.02; done; cat /tmp/read"), "")
}

func TestASecretNamedFileOfTheBoxsOwnStaysReadable(t *testing.T) {
	f := newFixture(t)
	f.works("echo one > k.key")
	f.works("echo two >> k.key")
	f.equal(f.works("cat k.key"), "one\ntwo")
	f.write("k.key", "canary from the user")
	f.fails("cat k.key", "# writ: secret ./k.key")

	f.works("cp .env copy.key", f.touch(action.Read, ".env"))
	f.fails("cat copy.key", "")
}
