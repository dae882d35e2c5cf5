//go:build linux

package writ_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/writtest"
)

func TestTheExampleAgent(t *testing.T) {
	writtest.Long(t)
	bin := t.TempDir()
	writtest.Must(t, writtest.Build(bin, "../../examples/agent"))
	const mark = "echo ran >> marker"
	// hears runs the agent on a script, and checks what its model is told.
	hears := func(u *writtest.User, script []string, want ...string) {
		u.T.Helper()
		out := u.Run("", filepath.Join(bin, "agent"), script...)
		for _, text := range want {
			if out.Exit != 0 || !strings.Contains(out.Stdout, text) {
				u.T.Fatalf("the model never heard %q: %+v", text, out)
			}
		}
	}
	holds := func(u *writtest.User, name, want string) {
		u.T.Helper()
		if got, _ := os.ReadFile(filepath.Join(u.Project, name)); string(got) != want {
			u.T.Fatalf("%s holds %q, want %q", name, got, want)
		}
	}

	t.Run("allow, deny and approve once", func(t *testing.T) {
		u := strictUser(t)
		hears(u, []string{"cat docs/guide.md", mark + "; echo >> ~/.claude/settings.json", mark}, "# Guide", "Writ denied", "writ approve ")
		holds(u, "marker", "")
		u.Writ("approve", u.List("pending")[0]["id"].(string))
		hears(u, []string{mark, mark}, "writ approve ")
		holds(u, "marker", "ran\n")
		if results := u.List("log", "--type", "result"); len(results) != 2 {
			t.Errorf("two calls ran, and the results are %v", results)
		}
	})
	t.Run("contain", func(t *testing.T) {
		u := newBoxedUser(t).User
		guardtest.WriteFile(t, u.Home+"/canary", "home is visible\n")
		guardtest.WriteFile(t, u.Project+"/look.sh", "cat ~/canary > seen; echo looked >> seen; exit 3\n")
		hears(u, []string{"sh look.sh"}, "exit status 3")
		holds(u, "seen", "looked\n")
	})
	t.Run("the gate", func(t *testing.T) {
		u := newBoxedUser(t).User
		guardtest.WriteFile(t, u.Home+"/plan.yaml", `{id: greet, goal: Greet the world., scope: [src], checks: [{name: tests, run: "grep -q world src/app.py"}]}`)
		u.Writ("outcome", "open", "../plan.yaml")
		u.Writ("outcome", "approve")
		hears(u, []string{"echo '# wrold' > src/app.py", "", "echo '# world' > src/app.py"}, "Goal: Greet the world.", "it is not done")
		holds(u, "src/app.py", "# world\n")
	})
	t.Run("no hook", func(t *testing.T) {
		u := strictUser(t)
		u.Env = append(u.Env, "PATH=/usr/bin:/bin")
		hears(u, []string{mark}, "Writ did not allow this")
		holds(u, "marker", "")
	})
}
