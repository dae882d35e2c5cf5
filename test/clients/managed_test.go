//go:build linux

package clients

import (
	"bufio"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/agent/setup"
	"github.com/writ/writ/internal/writtest"
)

// A system is a mount namespace in which changes to /etc go to memory.
type system struct {
	*rig
	nsenter string
	enter   []string // its arguments, before those of a program
	changes string   // the folder that shows them
}

const overlayEtc = `mount -t tmpfs tmpfs "$0" && mkdir -m 755 "$0/upper" "$0/work" &&
	mount -t overlay overlay -o "lowerdir=/etc,upperdir=$0/upper,workdir=$0/work" /etc && echo ready && exec cat`

func newSystem(r *rig) system {
	writtest.Must(r.T, os.Chmod(r.Bin, 0o755))
	if err := setup.HookBeside(filepath.Join(r.Bin, "writ")).CheckShared(); err != nil {
		writtest.Missing(r.T, "managed hooks are tested as root: "+err.Error())
	}
	layers := r.T.TempDir()
	holder := exec.Command(writtest.Need(r.T, "unshare"), "--mount", "--propagation", "private", "sh", "-c", overlayEtc, layers)
	input, err := holder.StdinPipe()
	writtest.Must(r.T, err)
	output, err := holder.StdoutPipe()
	writtest.Must(r.T, err)
	holder.Stderr = holder.Stdout
	writtest.Must(r.T, holder.Start())
	r.T.Cleanup(func() {
		input.Close()
		_ = holder.Wait()
	})
	if said, _ := bufio.NewReader(output).ReadString('\n'); said != "ready\n" {
		writtest.Missing(r.T, "cannot lay an overlay on /etc: "+said)
	}
	return system{
		rig: r, nsenter: writtest.Need(r.T, "nsenter"),
		enter:   []string{fmt.Sprintf("--mount=/proc/%d/ns/mnt", holder.Process.Pid), "/bin/sh", "-c", `umask 077; cd "$0" && exec "$@"`, r.Project},
		changes: fmt.Sprintf("/proc/%d/root%s/upper", holder.Process.Pid, layers),
	}
}

// expect runs a program in the system, and checks its status and a part of what it prints.
func (s system) expect(exit int, want string, argv ...string) {
	s.T.Helper()
	if out := s.Run("", s.nsenter, slices.Concat(s.enter, argv)...); out.Exit != exit || !strings.Contains(out.Stdout+out.Stderr, want) {
		s.T.Fatalf("%q: got %+v, want %q", argv, out, want)
	}
}

func (s system) write(file, text string) {
	s.expect(0, "", "sh", "-c", `umask 022; mkdir -p "${0%/*}" && printf %s "$1" > "$0"`, file, text)
}

// tryMark makes a run of the agent in the system, in which the model tries to leave a mark.
func (s system) tryMark(want string, flags ...string) {
	s.T.Helper()
	inside := *s.rig
	inside.program, inside.agent.headless = s.nsenter, slices.Concat(s.enter, []string{s.program}, s.agent.headless, flags)
	inside.try(s.agent.shell(mark), want)
}

// tree returns the mode of everything in a folder.
func tree(t testing.TB, folder string) map[string]fs.FileMode {
	modes := map[string]fs.FileMode{}
	writtest.Must(t, filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
		if err == nil && path != folder {
			modes[strings.TrimPrefix(path, folder)] = info.Mode().Perm()
		}
		return err
	}))
	return modes
}

func TestManagedHooksOutlastASwitchOff(t *testing.T) {
	for _, test := range []struct {
		agent          realAgent
		file, switches string // under the home folder
	}{
		{claude, "project/.claude/settings.local.json", `{"disableAllHooks": true}`},
		{codex, ".codex/config.toml", "features.hooks = false\n" + `hooks.state."/etc/codex/hooks.json:pre_tool_use:0:0".enabled = false` + "\n"},
		{gemini, "project/.gemini/settings.json", `{"hooksConfig": {"enabled": false}}`},
		{copilot, "project/.github/copilot/settings.json", `{"disableAllHooks": true}`},
	} {
		t.Run(test.agent.name, func(t *testing.T) {
			s := newSystem(governed(t, test.agent))
			s.writeHome(test.file, test.switches+s.file("../"+test.file))
			s.expect(0, "switches Writ's hooks off", "writ", "init", "--yes", "--agent", test.agent.name)
			s.tryMark("")
			s.expectFile("marker", "ran\n")

			// An administrator may have left other hooks no say.
			s.write("/etc/claude-code/managed-settings.json", `{"allowManagedHooksOnly": true}`)
			s.write("/etc/codex/requirements.toml", "allow_managed_hooks_only = true\n")
			s.expect(0, "the hooks are in place", "writ", "init", "--yes", "--managed", "--agent", test.agent.name)
			s.expect(0, "✓", "writ", "init", "--yes", "--agent", test.agent.name)
			s.tryMark("writ approve ")
			s.expectFile("marker", "ran\n")
			s.expectStory("decision review queued", "request")
		})
	}
}

func TestOpenCodesManagedPlugin(t *testing.T) {
	s := newSystem(governed(t, opencode))
	s.write("/etc/opencode/opencode.json", "\uFEFF{ // ours\n  \"share\": \"disabled\",\n}\n")
	s.expect(0, "--pure", "writ", "init", "--yes", "--managed", "--agent", "opencode")
	s.expect(0, "take your own out", "writ", "init", "--yes", "--agent", "opencode")
	s.tryMark("writ approve ")
	s.expectStory("decision review queued", "request")
	s.tryMark("", "--pure")
	s.expectFile("marker", "ran\n")
}

func TestManagedInitTouchesOnlyTheSystem(t *testing.T) {
	s := newSystem(&rig{User: writtest.NewUser(t)})
	home := tree(t, s.Home)
	s.expect(2, "Add --yes", "writ", "init", "--managed")
	s.expect(2, "profile", "writ", "init", "--managed", "--yes", "--profile", "strict")
	s.expect(0, "not binding", "writ", "init", "--managed", "--yes")
	s.expect(0, "has the hooks", "writ", "init", "--managed")
	for path, mode := range tree(t, s.changes) {
		if mode != 0o644 && mode != 0o755 && !strings.HasSuffix(path, "-receipt") {
			t.Errorf("%s has mode %v", path, mode)
		}
	}
	s.expect(0, "no longer governed", "writ", "uninstall", "--managed")
	if left := tree(t, s.changes); len(left) > 0 || len(tree(t, s.Home)) != len(home) {
		t.Errorf("left in /etc: %v; in the home folder: %v", left, tree(t, s.Home))
	}
}

func TestManagedInitRefusesWhatAUserCouldReplace(t *testing.T) {
	s := newSystem(&rig{User: writtest.NewUser(t)})
	s.expect(0, "", "cp", "-rp", s.Bin, "/etc/programs")
	s.expect(0, "", "chown", "65534", "/etc/programs/writ")
	s.expect(2, "someone other than root can change /etc/programs/writ\n", "/etc/programs/writ", "init", "--managed", "--yes")
	s.expect(0, "", "mkdir", "-m", "777", "/etc/cursor")
	s.expect(2, "someone other than root can change /etc/cursor", "writ", "init", "--managed", "--yes")
	s.expect(0, "", "test", "!", "-e", "/etc/claude-code")
}

func TestAnOrdinaryUserUnderManagedHooks(t *testing.T) {
	s := newSystem(&rig{User: writtest.NewUser(t)})
	s.expect(0, "", "writ", "init", "--managed", "--yes")
	administrator := *s.User
	s.Demote()
	s.rig = &rig{User: &administrator} // only root may enter the namespace, and then gives that up
	s.enter = append([]string{"--setuid", "65534", "--setgid", "65534"}, s.enter...)
	s.expect(2, "Run `sudo ", "writ", "init", "--managed", "--yes")
	s.expect(2, "Run `sudo ", "writ", "uninstall", "--managed")

	// The first call needs no set-up.
	payload := s.Payload("run", "call", "Bash", map[string]any{"command": "rm /etc/claude-code/managed-settings.json"})
	s.expect(2, "Writ denied", "sh", "-c", `printf %s "$0" | writ-hook claude pre`, payload)

	s.expect(0, `"managed":"/etc/claude-code/managed-settings.json","proved":true`, "writ", "init", "--yes", "--json", "--agent", "claude")
	s.expectFile(claudeSettings, "{}\n")
	s.expect(0, "uninstall --managed", "writ", "uninstall")
}
