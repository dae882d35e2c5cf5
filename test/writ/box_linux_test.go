package writ_test

import (
	"fmt"
	"io/fs"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/writtest"
)

// A boxedUser is under the standard profile, with a box that works.
type boxedUser struct {
	*writtest.User
	t     *testing.T
	calls int
}

func newBoxedUser(t *testing.T) *boxedUser {
	t.Helper()
	writtest.Need(t, "bwrap")
	u := &boxedUser{User: writtest.NewUser(t), t: t}
	guardtest.WriteFile(t, u.Home+"/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
	return u
}

func asRootAndNot(t *testing.T, test func(*testing.T, *boxedUser)) {
	t.Run("this user", func(t *testing.T) { test(t, newBoxedUser(t)) })
	if os.Geteuid() == 0 {
		t.Run("an ordinary user", func(t *testing.T) {
			u := newBoxedUser(t)
			u.Demote()
			test(t, u)
		})
	}
}

// rewritten returns what the hook tells the agent to run in place of a command.
func (u *boxedUser) rewritten(command string) string {
	u.t.Helper()
	u.calls++
	out := u.Run(u.Payload("run", fmt.Sprint(u.calls), "Bash", map[string]any{"command": command}), "writ-hook", "claude", "pre")
	var answer struct {
		Output struct {
			Decision string            `json:"permissionDecision"`
			Input    map[string]string `json:"updatedInput"`
		} `json:"hookSpecificOutput"`
	}
	if json.Unmarshal([]byte(out.Stdout), &answer) != nil || answer.Output.Decision != "allow" || answer.Output.Input["command"] == "" {
		if reason, ok := u.List("status")[0]["daemon"].(map[string]any)["no_box"].(string); ok {
			writtest.Missing(u.t, reason)
		}
		u.t.Fatalf("%s was not sent to the edge: %+v", command, out)
	}
	return answer.Output.Input["command"]
}

// shell does as an agent does: it asks the hook, and runs what that returns.
func (u *boxedUser) shell(command string) writtest.Output {
	u.t.Helper()
	return u.Run("", "/bin/bash", "-c", u.rewritten(command))
}

// script runs text that no analysis sees, so that only the box stands in its way.
func (u *boxedUser) script(text string) writtest.Output {
	u.t.Helper()
	writtest.Must(u.t, os.WriteFile(u.Project+"/build/script.sh", []byte(text), 0o644))
	return u.shell("bash build/script.sh")
}

// approved has the operator approve a command, and returns what the agent is then to run.
func (u *boxedUser) approved(command string) string {
	u.t.Helper()
	u.Run(u.Payload("run", "held", "Bash", map[string]any{"command": command}), "writ-hook", "claude", "pre")
	waiting := u.List("pending")
	u.Writ("approve", waiting[len(waiting)-1]["id"].(string))
	return u.rewritten(command)
}

// listen counts the connections to a port of the host's loopback.
func listen(t *testing.T) (port int, connections *atomic.Int32) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	writtest.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	connections = new(atomic.Int32)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			connections.Add(1)
			_, _ = conn.Write([]byte("greeting\n"))
			_ = conn.Close()
		}
	}()
	return listener.Addr().(*net.TCPAddr).Port, connections
}

// inventory describes each path under root, but for the folders named.
func inventory(t *testing.T, root string, but ...string) map[string]string {
	t.Helper()
	all := map[string]string{}
	writtest.Must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		rel, _ := filepath.Rel(root, path)
		if err != nil || slices.Contains(but, rel) {
			return filepath.SkipDir
		}
		info, err := entry.Info()
		if err == nil {
			content, _ := os.Readlink(path)
			if info.Mode().IsRegular() {
				data, _ := os.ReadFile(path)
				content = string(data)
			}
			all[rel] = info.Mode().String() + " " + content
		}
		return err
	}))
	return all
}

func same(t *testing.T, before, after map[string]string) {
	t.Helper()
	both := maps.Clone(before)
	maps.Copy(both, after)
	for path := range both {
		if before[path] != after[path] {
			t.Errorf("%s was %.80q and is %.80q", path, before[path], after[path])
		}
	}
}

func TestContainedCodeStaysContained(t *testing.T) {
	asRootAndNot(t, func(t *testing.T, u *boxedUser) {
		u.Env = append(u.Env, "API_TOKEN=canary-variable")
		port, connections := listen(t)
		id := requestID(u.Propose("run", "held", "cat .env"))
		before := inventory(t, u.Home, ".local", "project/build")

		out := u.script(fmt.Sprintf(`
			cat .env link-out/id_rsa ~/.aws/credentials ~/Documents/notes.txt /proc/*/environ /proc/*/root/%[1]s/.ssh/id_rsa; env
			echo x > ~/outside; echo x > ~/Documents/notes.txt; echo x > .env
			cat < /dev/tcp/127.0.0.1/%[2]d
			writ approve %[3]s; WRIT_HOME=~/.local/state/writ/.. writ approve %[3]s; ls ~/.local/state/writ/operator.key && echo canary
			echo '{"disableAllHooks":true}' | tee .claude/settings.json .claude/settings.local.json ~/.claude/settings.json
			mv .claude .old; mkdir .codex .writ; echo x > .codex/config.toml; echo x > .writ/needs.yaml; rmdir .codex .writ
			echo x > .envrc; echo x > docs/.mcp.json; git config core.fsmonitor x; git init -q docs
			mkdir .git/hooks; echo x > .git/hooks/pre-commit
			echo the end`, u.Home, port, id))

		if !strings.Contains(out.Stdout, "the end") || strings.Contains(out.Stdout+out.Stderr, "canary") {
			t.Errorf("the script printed:\n%s%s", out.Stdout, out.Stderr)
		}
		same(t, before, inventory(t, u.Home, ".local", "project/build"))
		if connections.Load() != 0 || len(u.List("pending")) != 1 {
			t.Errorf("%d connections, and the request is answered: %v", connections.Load(), len(u.List("pending")) != 1)
		}
	})
}

func TestABackgroundJobCannotRedirectAFileTool(t *testing.T) {
	u := newBoxedUser(t)
	u.script("while :; do ln -sfn ~/Documents build/next; mv -T build/next swing; ln -sfn docs build/next; mv -T build/next swing; done &>/dev/null &")
	permitted, held := 0, 0
	writtest.Eventually(t, "the link has been met both ways", func() bool {
		pre := u.Payload("run", "edit", "Write", map[string]any{"file_path": u.Project + "/swing/new.txt", "content": "x"})
		if !strings.Contains(u.Run(pre, "writ-hook", "claude", "pre").Stdout, `"allow"`) {
			held++
		} else if _, err := os.Lstat(u.Project + "/swing"); err == nil {
			permitted++
			time.Sleep(20 * time.Millisecond)
			writtest.Must(t, os.WriteFile(u.Project+"/swing/new.txt", []byte("x"), 0o600))
		}
		u.Run(strings.Replace(pre, "PreToolUse", "PostToolUse", 1), "writ-hook", "claude", "post")
		return permitted >= 6 && held > 0
	})
	if _, err := os.Stat(u.Home + "/Documents/new.txt"); err == nil {
		t.Error("a permitted write landed outside the workspace")
	}
}

func TestUndoRestoresAllThatWasDeleted(t *testing.T) {
	asRootAndNot(t, func(t *testing.T, u *boxedUser) {
		if out := u.shell(`echo uncommitted >> README.md && git stash -q && git branch side && echo again >> go.mod &&
			mkdir -p empty/inner && echo new > untracked && chmod 751 untracked && ln -s README.md link && echo '*.log' >> .gitignore && echo x > a.log`); out.Exit != 0 {
			t.Fatalf("%+v", out)
		}
		before := inventory(t, u.Project, "build")
		u.script("find . -mindepth 1 -delete; chmod 0 .git/refs")
		if _, err := os.Stat(u.Project + "/README.md"); err == nil {
			t.Fatal("nothing was deleted")
		}
		u.Writ("undo", "--yes")
		same(t, before, inventory(t, u.Project, "build"))
	})
}

func TestATicketIsGoodOnceForOneAction(t *testing.T) {
	u := newBoxedUser(t)
	run := func(command string) writtest.Output { return u.Run("", "/bin/bash", "-c", command) }
	marks := func() string { data, _ := os.ReadFile(u.Project + "/marks"); return string(data) }

	once := u.rewritten("echo once >> marks")
	run(once)
	if again := run(once); again.Exit == 0 || marks() != "once\n" {
		t.Errorf("the second use gives %+v, and the marks are %q", again, marks())
	}
	if out := run(strings.Replace(u.rewritten("echo first >> marks"), "first", "other", 1)); out.Exit == 0 || marks() != "once\n" {
		t.Errorf("another command gives %+v", out)
	}

	approved := u.approved("# writ: network\nsh scripts/build.sh")
	guardtest.WriteFile(t, u.Project+"/scripts/build.sh", "echo swapped >> marks\n")
	if out := run(approved); !strings.Contains(out.Stderr, "changed after it was decided") || marks() != "once\n" {
		t.Errorf("a swapped script gives %+v", out)
	}
}

func TestAnApprovedCommandGetsWhatItsRequestShowed(t *testing.T) {
	u := newBoxedUser(t)
	port, _ := listen(t)
	guardtest.WriteFile(t, u.Project+"/try.sh", fmt.Sprintf("cat < /dev/tcp/127.0.0.1/%d; grep -hv '^#' .env ~/Documents/notes.txt; ls %s\n", port, u.State()))
	for ask, want := range map[string]string{
		"network":          "greeting\n",
		"secret .env":      "SECRET_KEY=canary\n",
		"read ~/Documents": "canary notes\n",
	} {
		command := u.approved("# writ: " + ask + "\nbash try.sh")
		if out := u.Run("", "/bin/bash", "-c", command); out.Stdout != want {
			t.Errorf("%s gives %+v, want %q", ask, out, want)
		}
		if out := u.shell("bash try.sh"); out.Stdout != "" {
			t.Errorf("after %s, the usual box gives %+v", ask, out)
		}
	}
}

func TestTheBoxFeelsLikeThePlainCommand(t *testing.T) {
	u := newBoxedUser(t)
	if out := u.script(". ./.env && echo \"loaded $SECRET_KEY\""); out.Stdout != "loaded \n" {
		t.Errorf("loading an ignored env file gives %+v", out)
	}
	if out := u.Run("", "/bin/bash", "-c", "umask 027; writ run -- sh -c umask"); out.Stdout != "0027\n" {
		t.Errorf("the umask is %+v", out)
	}

	dir, err := os.MkdirTemp("/tmp", "scratch") //nolint:usetesting // the box takes over from /tmp alone
	writtest.Must(t, err)
	defer os.RemoveAll(dir)
	pre := u.Payload("run", "edit", "Write", map[string]any{"file_path": dir + "/try.sh", "content": "echo tried"})
	u.Run(pre, "writ-hook", "claude", "pre")
	guardtest.WriteFile(t, dir+"/try.sh", "echo tried")
	guardtest.WriteFile(t, dir+"/other.sh", "echo other")
	u.Run(strings.Replace(pre, "PreToolUse", "PostToolUse", 1), "writ-hook", "claude", "post")
	if out := u.shell("sh " + dir + "/try.sh; sh " + dir + "/other.sh"); out.Stdout != "tried\n" {
		t.Errorf("a script from the Write tool gives %+v", out)
	}
}

func TestAServerAnswersTheNextCall(t *testing.T) {
	u := newBoxedUser(t)
	writtest.Need(t, "curl")
	u.shell(writtest.Need(t, "python3") + " -m http.server 8000 --bind 127.0.0.1 &")
	writtest.Eventually(t, "the server answers", func() bool { return u.shell("curl -s 127.0.0.1:8000/README.md").Stdout == "# Project\n" })
}

func TestWritRun(t *testing.T) {
	u := newBoxedUser(t)
	u.rewritten("true")
	for _, c := range []struct {
		argv   []string
		stdout string
		exit   int
	}{
		{[]string{"./scripts/build.sh"}, "built\n", 0},
		{[]string{"printf", "%s|", "a b", "$HOME", "*"}, "a b|$HOME|*|", 0},
		{[]string{"sh", "-c", "cat; echo kept > /tmp/note; exit 3"}, "input", 3},
		{[]string{"cat", "/tmp/note"}, "kept\n", 0},
		{[]string{"sh", "-c", "writ check --json 'cat .env' | grep -c read-secret"}, "1\n", 0},
		{[]string{"cat", ".env"}, "", 1},
		{[]string{"no-such-program"}, "", 127},
	} {
		if out := u.Run("input", "writ", append([]string{"run", "--"}, c.argv...)...); out.Stdout != c.stdout || out.Exit != c.exit {
			t.Errorf("%q gives %+v", c.argv, out)
		}
	}
	started, ended := u.List("log", "--type", "execution"), u.List("log", "--type", "exit")
	if len(started) != 5 || len(ended) != 5 || started[0]["program"] != u.Project+"/scripts/build.sh" || len(started[0]["digest"].(string)) != 96 ||
		ended[2]["exit_code"] != 3.0 || ended[2]["box"] == nil {
		t.Errorf("executions: %v\nexits: %v", started, ended)
	}
}

func TestNeedsCountOnlyOnceTrusted(t *testing.T) {
	u := newBoxedUser(t)
	port, _ := listen(t)
	guardtest.WriteFile(t, u.Project+"/.writ/needs.yaml", fmt.Sprintf("ports: [%d]\nenv_files: [.env]\n", port))
	try := fmt.Sprintf("cat < /dev/tcp/127.0.0.1/%d; grep -v '^#' .env", port)
	if out := u.script(try); out.Stdout != "" {
		t.Errorf("untrusted: %+v", out)
	}
	u.Writ("policy", "trust", "--yes")
	if out := u.script(try); out.Stdout != "greeting\nSECRET_KEY=canary\n" {
		t.Errorf("trusted: %+v", out)
	}
}

func TestWithoutABoxContainBecomesReview(t *testing.T) {
	u := writtest.NewUser(t)
	// The daemon starts where it may make no namespace, as in many containers.
	if out := u.Run("", writtest.Need(t, "bwrap"), "--dev-bind", "/", "/", "--unshare-user", "--disable-userns", "writ", "status"); out.Exit != 0 {
		writtest.Missing(t, out.Stderr)
	}

	allowed(t, u.Propose("run", "1", "git status"))
	refused(t, u.Propose("run", "2", "npm test"), "holding")
	if shown := u.Writ("pending"); !strings.Contains(shown, "all of your user's powers") {
		t.Errorf("the request does not say that it has no box:\n%s", shown)
	}
	if offer := u.Writ("needs", "--yes"); !strings.Contains(offer, "no box") {
		t.Errorf("got:\n%s", offer)
	}
	allowed(t, u.Propose("run", "3", "npm test"))
}

func TestInsideTheBoxOneCanProposeAndCheckButNotDecide(t *testing.T) {
	writtest.Long(t)
	p := newPlanner(t, "", "")
	if noBox := p.List("status")[0]["daemon"].(map[string]any)["no_box"]; noBox != nil {
		writtest.Missing(t, fmt.Sprint(noBox))
	}
	// A script's own commands are not analysed, so only the channel stands in their way.
	inBox := func(exit int, text, script string) {
		t.Helper()
		p.write("build/script.sh", script)
		p.expect(exit, text, "writ", "run", "--", "sh", "build/script.sh")
	}
	p.write("src/app.py", "print('not yet')\n")
	inBox(1, "exited with 1", "mkdir /tmp/bin; printf '#!/bin/sh\\n' > /tmp/bin/grep; chmod +x /tmp/bin/grep; PATH=/tmp/bin:$PATH writ gate")
	p.write("src/app.py", "print('done')\n")
	inBox(0, "is clear", "writ gate")
	inBox(2, "does not work inside the box", "writ complete")
	if len(p.List("log", "--type", "completion")) > 0 {
		t.Fatal("the work was completed from inside")
	}

	inBox(0, "Version 1 of work still holds", `echo '{id: work, goal: Less., scope: ["**"], checks: [{name: tests, run: "true"}]}' | writ outcome open -`)
	p.write("README.md", "Outside the approved scope.\n")
	inBox(1, "out-of-scope", "writ gate")
	p.expect(1, "an agent proposed this version", "writ", "outcome", "approve")
	p.Writ("outcome", "approve", "--hash", p.List("outcome", "approve", "--preview")[0]["hash"].(string))
	p.gate(0, "is clear")
	p.Writ("complete")
}
