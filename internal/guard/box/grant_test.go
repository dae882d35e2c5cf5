package box_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/box"
)

func TestGrantedReads(t *testing.T) {
	f := newFixture(t)
	f.write("~/Documents/plan.txt", "plan")
	f.write("~/Documents/deep/.env", "canary")
	plan, folder := f.touch(action.Read, "~/Documents/plan.txt"), f.touch(action.Read, "~/Documents")
	f.equal(f.works("cat ~/Documents/plan.txt", plan), "plan")
	f.fails("cat ~/Documents/notes.txt", "", plan)
	f.fails("echo x > ~/Documents/plan.txt", "", plan)
	f.fails("cat ~/Documents/plan.txt", "")

	f.works("cat ~/Documents/*.txt", folder)
	f.fails("cat ~/Documents/deep/.env", "", folder)
	f.works("cat ~/Documents/deep/.env", folder, f.touch(action.Read, "~/Documents/deep/.env"))

	home := f.touch(action.Read, "~")
	f.works("cat ~/Documents/plan.txt; touch made", home)
	f.fails("cat ~/.ssh/id_rsa || cat ~/.local/state/writ/operator.key || grep . .env", "", home)
}

func TestAGrantedListingShowsNoContent(t *testing.T) {
	f := newFixture(t)
	for folder, want := range map[string]string{"~/Documents": "notes.txt", "~": "Documents\nproject"} {
		list, _ := f.scene.Touch(action.Access{Kind: action.Read, Path: f.path(folder), NamesOnly: true})
		f.equal(f.works("ls "+folder+" | grep -v '^go$'; ! grep -s canary ~/Documents/*", list), want)
	}
}

func TestGrantedWrites(t *testing.T) {
	f := newFixture(t)
	f.works("echo 1 > ~/new.txt; mkdir -p ~/a/b; echo 2 > ~/a/b/c", f.touch(action.Write, "~/new.txt"), f.touch(action.Write, "~/a/b/c"))
	f.works("sed -i s/1/3/ ~/new.txt", f.touch(action.Write, "~/new.txt"))
	f.works("git config --global alias.x status", f.touch(action.Write, "~/.gitconfig"))
	f.equal(f.host("cat ~/new.txt ~/a/b/c; git config alias.x"), "3\n2\nstatus")

	if r := f.run("echo 4 >> ~/new.txt; touch ~/.bashrc", f.touch(action.Write, "~/new.txt")); !strings.Contains(r.hint, "dropped ~/.bashrc") {
		t.Errorf("%+v", r)
	}
	f.works("mv ~/a ~/z; rm ~/new.txt", f.touch(action.Delete, "~/a"), f.touch(action.Write, "~/z"), f.touch(action.Delete, "~/new.txt"))
	f.works("true", f.touch(action.Delete, "~/z"))
	f.equal(f.host("cd; ls -d z/b/c a new.txt .bashrc .writ-* 2>/dev/null || true"), "z/b/c")
}

func TestAWriteBesideAToolchainKeepsItVisible(t *testing.T) {
	f := newFixture(t)
	f.write("~/.local/bin/old", "old")
	tool := f.touch(action.Write, "~/.local/bin/new")
	f.works("cp ~/.local/bin/{old,new}; ! echo x 2>/dev/null > ~/.local/bin/old", tool)
	f.equal(f.host("cat ~/.local/bin/*"), "oldold")
}

func TestAStagedLinkMovesNothingElse(t *testing.T) {
	f := newFixture(t)
	f.run("ln -s ../.ssh ~/out", f.touch(action.Write, "~/out/id_rsa"))
	f.host("test -f ~/.ssh/id_rsa; test ! -e ~/out")
}

func TestAGrantedFolderKeepsItsProtectedPlaces(t *testing.T) {
	f := newFixture(t)
	f.write("~/other/.claude/settings.json", "{}")
	f.write("~/other/.github/workflows/ci.yml", "")
	other := f.touch(action.Write, "~/other")
	f.works("touch ~/other/new", other)
	f.fails("echo x > ~/other/.claude/settings.json || touch ~/other/.github/workflows/x", "", other)
}

func TestNoGrantReachesWritOrHookSettings(t *testing.T) {
	f := newFixture(t)
	f.write("~/.config/writ/config.yaml", "{}")
	socket := f.listen("unix", f.path("~/.local/state/writ/op"))
	const snapshot = "cd; cat .claude/* .config/writ/* project/.claude/* .local/state/writ/operator.key"
	before := f.host(snapshot)
	for _, name := range []string{
		"~", "~/.local", "~/.local/state/writ", "~/.local/state/writ/operator.key", "~/.config", "~/.config/writ/config.yaml",
		"~/.claude", "~/.claude/settings.json", ".", ".claude", ".claude/settings.json",
	} {
		for _, kind := range []action.Kind{action.Secret, action.Write} {
			// Without the trait that marks it, as if the analysis had missed it.
			e := f.touch(kind, name)
			e.Kind, e.Traits = kind, []action.Trait{action.Recursive, action.RunsLater}
			r, _ := f.try(`set +e; cat ~/.local/state/writ/operator.key; writ call unix `+socket+`
				for file in ~/.claude/settings.json ~/.config/writ/config.yaml .claude/settings{,.local}.json; do echo x > $file; done`, e, network)
			if strings.Contains(r.output, "canary") || strings.Contains("\n"+r.output, "\nhost") || f.host(snapshot) != before {
				t.Fatalf("%s %s:\n%s", kind, name, r.output)
			}
		}
	}
}

func TestASocketCannotBeGrantedAsAFile(t *testing.T) {
	f := newFixture(t)
	f.listen("unix", f.path("~/Documents/s"))
	f.fails("writ call unix ~/Documents/s", "", f.touch(action.Write, "~/Documents"))
	if _, err := f.try("true", f.touch(action.Write, "~/Documents/s")); err == nil {
		t.Error("the command started")
	}
}

func TestGrantsInTheWorkspace(t *testing.T) {
	f := newFixture(t)
	read := f.touch(action.Read, ".env")
	f.equal(f.works("cat .env", read), "SECRET_KEY=canary")
	f.fails("echo x >> .env", "", read)
	f.fails("grep . .env", "", read.With(action.Incidental))
	f.works("echo A=1 >> .env", f.touch(action.Write, ".env"))

	f.fails("echo x > .mcp.json", "# writ: write ./.mcp.json")
	f.works("echo x > .mcp.json", f.touch(action.Write, ".mcp.json"))
	f.fails("echo x > .envrc", "", f.touch(action.Write, ".mcp.json"))
	f.fails("echo y > .mcp.json", "")
}

func TestAGrantedCommandSharesTheRunsTempFolder(t *testing.T) {
	f := newFixture(t)
	f.works("echo body > /tmp/writ-test-in")
	f.works("cp /tmp/writ-test-{in,out}", network)
	f.equal(f.works("cat /tmp/writ-test-out"), "body")

	hosts := t.TempDir() + "/new"
	f.works("echo out > "+hosts, f.touch(action.Write, hosts))
	f.equal(f.host("cat "+hosts), "out")
}

func TestOpenings(t *testing.T) {
	got := box.Openings([]action.Effect{
		{Kind: action.Execute, Target: "git", Command: "git push"},
		{Kind: action.Network, Command: "git push"},
		{Kind: action.Secret, Target: "$NPM_TOKEN"},
		{Kind: action.Secret, Target: "/w/.env", Zone: action.Workspace, Traits: []action.Trait{action.Incidental}},
		{Kind: action.Write, Target: "/w/main.go", Zone: action.Workspace},
		{Kind: action.Write, Target: "/w/.mcp.json", Zone: action.Workspace, Traits: []action.Trait{action.RunsLater}},
		{Kind: action.Read, Target: "/etc/hosts", Zone: action.System},
		{Kind: action.Delete, Target: "/home/dev/old.txt", Zone: action.Home},
		{Kind: action.Write, Zone: action.Anywhere},
	})
	want := []string{
		"reach any host, and this machine's own ports", "use your SSH keys and agent", "use git's stored credentials",
		"see the secret $NPM_TOKEN", "change /w/.mcp.json, which other programs will run or obey", "change or delete /home/dev/old.txt",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWhatAnApprovalOpenedEndsWithItsCommand(t *testing.T) {
	f := newFixture(t)
	f.works("sleep 600 >/dev/null 2>&1 & echo $! > /tmp/plain")
	for _, granted := range []action.Effect{network, f.touch(action.Write, ".envrc"), f.touch(action.Read, ".env")} {
		r := f.run("exec 9> /tmp/lock; flock 9; setsid sleep 600 >/dev/null 2>&1 &", granted)
		if r.Code != 0 || !strings.Contains(r.hint, "background jobs were killed") {
			t.Errorf("%v gives %+v", granted, r)
		}
		f.works("flock -n /tmp/lock true; kill -0 $(< /tmp/plain)")
	}
}
