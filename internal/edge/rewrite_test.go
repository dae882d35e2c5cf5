//go:build unix

package edge_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/writ/writ/internal/edge"
	"github.com/writ/writ/internal/writtest"
)

func inEachShell(t *testing.T, test func(*testing.T, *rig)) {
	for _, name := range []string{"bash", "zsh"} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.shell = writtest.Need(t, name)
			test(t, r)
		})
	}
}

func TestTheOriginalStaysReadable(t *testing.T) {
	server := newRig(t).Server
	server.Client = []string{"/opt/writ-hook"}
	for command, want := range map[string]string{
		`go test ./...`:           `/opt/writ-hook exec T 'go test ./...'`,
		`git commit -m 'Fix it'`:  `/opt/writ-hook exec T "git commit -m 'Fix it'"`,
		`echo "$HOME" 'and more'`: `/opt/writ-hook exec T 'echo "$HOME" '\''and more'\'''`,
	} {
		if got, err := server.Offer("T", command, true); got != want {
			t.Errorf("got %s, %v, want %s", got, err, want)
		}
	}
	for ticket, command := range map[string]string{"../T": "true", "": "true", "T\n": "true", "T": "a\x00b"} {
		if got, err := server.Offer(ticket, command, false); err == nil {
			t.Errorf("got %q", got)
		}
	}
}

func TestTheAgentsShellRunsNoneOfTheCommand(t *testing.T) {
	inEachShell(t, func(t *testing.T, r *rig) {
		r.Serve = func(_ context.Context, s *edge.Session) {
			s.Say(s.Command)
			s.Finish(0, 0)
		}
		for _, text := range []string{
			"", "--keep-dir", "'", "''", `"`, `\`, `'\`, "it's \\\n x", "it's!", "$(echo a) `echo b` ${c} '", "a\n\n", ") # ", "' ) #",
			"cat <<'E'\n)'\nE", "~ * {a,b} =ls é\t\r\x01\x7f", "'~ * {a,b} =ls\x01\x7f\n'",
		} {
			for _, keepDir := range []bool{false, true} {
				if got := edge.Original(r.offer("cd "+text, keepDir)); got != "cd "+text {
					t.Errorf("the original of %q is taken to be %q", "cd "+text, got)
				}
			}
			r.expect(r.command(r.offer(text, false)), outcome{"", text + "\n", success})
			r.expect(r.command(r.offer("cd "+text, true)), outcome{"", "cd " + text + "\n", success})
		}
	})
}

func TestACdLasts(t *testing.T) {
	inEachShell(t, func(t *testing.T, r *rig) {
		const odd = "-a'b $(touch ran) `touch ran`; *\n"
		writtest.Must(t, os.MkdirAll(filepath.Join(r.dir, "src", odd), 0o700))
		for command, want := range map[string]outcome{
			"cd src && echo moved # note":        {"moved\n" + r.dir + "/src\n", "", success},
			"cd src/*":                           {r.dir + "/src/" + odd + "\n", "", success},
			"cd src; exec 3>../x; trap : EXIT":   {r.dir + "/src\n", "", success},
			"(cd src)":                           {r.dir + "\n", "", success},
			"cd src; exit":                       {r.dir + "\n", "", success},
			"cd src; echo no >&2; (exit 3)":      {"", "no\n", "exit status 3"},
			"set -e; cd src; false; echo passed": {status: "exit status 1"},
		} {
			r.expect(r.command("chpwd() { touch ~/ran; }; "+r.offer(command, true)+" && pwd"), want)
		}
		if r.exists("ran") {
			t.Error("the agent's shell ran something on the way")
		}
	})
}

func TestAFolderThatOnlyTheBoxHasIsNotFollowed(t *testing.T) {
	r := newRig(t)
	r.Serve = func(_ context.Context, s *edge.Session) {
		_, _ = s.Extra[0].WriteString("/only/in/the/box\n")
		s.Started()
		s.Finish(0, 0)
	}
	got := collect(r.command(r.offer("cd /only/in/the/box", true) + " && pwd"))
	if got.stdout != r.dir+"\n" || !strings.Contains(got.stderr, "only in the box") {
		t.Errorf("got %q", got)
	}
}

func TestTheCommandNamesAMovedStateFolder(t *testing.T) {
	r := newRig(t)
	t.Setenv("XDG_STATE_HOME", filepath.Dir(r.Dirs.State))
	r.env = []string{"HOME=/elsewhere"}
	r.expect(r.command(r.offer("echo found", false)), outcome{"found\n", "", success})
}
