package writ_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/writ/writ/internal/writtest"
)

// asPowerShell5 returns text as its > writes it.
func asPowerShell5(t *testing.T, text string) string {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
	writtest.Must(t, err)
	return wide
}

func TestFilesThatPowerShellSaved(t *testing.T) {
	t.Parallel()
	p := planner{owner{writtest.NewUser(t), t}}
	const forbid = "@reason(\"Pas de café.\")\nforbid (principal, action, resource) when { context.command == \"git fetch\" };\n"
	for name, text := range map[string]string{
		"../.config/writ/config.yaml": "# mine\nprofile: strict\n",
		".writ/policy/a.cedar":        forbid,
		".writ/policy/tests.yaml":     "- {command: git fetch, want: deny}\n- {command: make, want: review}\n",
		".writ/rules/a.md":            "---\npaths: [src]\nforbid: café\n---\n# No coffee\n",
		"../plan.yaml":                "id: work\ngoal: Sans café.\nscope: [src]\nchecks: [{name: tests, run: 'true'}]\n",
		"../registry.yaml":            "tenant: acme\nserial: 1\nroots: [{name: risk, anchor: risk.anchor}]\n",
	} {
		p.write(name, asPowerShell5(t, text))
	}
	p.write("src/app.py", "print('café')\n")
	p.expect(0, "2 of 2", "writ", "policy", "test")
	p.expect(1, "src/app.py:1", "writ", "rules", "check")
	if out := p.Propose("run", "1", "git fetch"); out.Exit != 2 || !strings.Contains(out.Stderr, "Pas de café.") {
		t.Errorf("the hook gives %+v", out)
	}
	p.Writ("outcome", "open", "../plan.yaml")
	p.expect(0, "Sans café.", "writ", "outcome", "show", "work")

	p.Writ("root", "new", "../risk.key")
	p.write("../risk.anchor", asPowerShell5(t, p.Writ("root", "anchor", "../risk.key")))
	p.Writ("registry", "sign", "../registry.yaml", "--key", "../risk.key", "--output", "../registry.json", "--yes")

	p.write(".writ/policy/tests.yaml", "- {command: ls, want: allow}\n\n- {command: ls, want: Allow}\n")
	p.expect(2, "tests.yaml:3: a case needs", "writ", "policy", "test")
	for _, c := range [][3]string{
		{"b.cedar", "// Mine.\n// Caf\xe9.\n", "b.cedar:2: the file is not UTF-8"},
		{"b.cedar.txt", forbid, "b.cedar.txt would be ignored"},
	} {
		p.write(".writ/policy/"+c[0], c[1])
		if out := p.Propose("run", c[0], "ls"); out.Exit != 2 || !strings.Contains(out.Stderr, c[2]) {
			t.Errorf("with %s the hook gives %+v", c[0], out)
		}
		writtest.Must(t, os.Remove(filepath.Join(p.Project, ".writ/policy", c[0])))
	}
}

func TestTheWholeFlowInAwkwardFolders(t *testing.T) {
	writtest.Long(t)
	t.Parallel()
	writtest.Need(t, "bwrap")
	// It has both forms of an accent, and is longer than a socket's address may be.
	awkward := `Zoë O'Neil's "Cafe` + "\u0301" + `" [1] #2 50% $x ` + strings.Repeat("long ", 20) + "end"
	u := writtest.NewUser(t)
	u.Home = filepath.Join(u.Home, awkward)
	u.Project, u.Bin = filepath.Join(u.Home, awkward), filepath.Join(u.Home, "my bin")
	u.Env = append(u.Env, "HOME="+u.Home)
	p := planner{owner{u, t}}
	const settings, file = "// mine\r\n{\r\n\t\"theme\": \"café\" // this too\r\n}", "src/cafe\u0301 é.txt"
	p.write("../.gemini/settings.json", settings)
	p.write("../.gitconfig", gitIdentity)
	p.write(file, "start\n")
	p.copy(writtest.Bin, u.Bin)
	p.git("init", "-q")
	p.git("add", ".")
	p.git("commit", "-qm", "Start")
	holds := func(name, want string) {
		t.Helper()
		if got, err := os.ReadFile(filepath.Join(u.Project, name)); err != nil || string(got) != want {
			t.Fatalf("%s holds %q, %v", name, got, err)
		}
	}

	p.expect(0, "the hook works", "writ", "init", "--yes", "--agent", "gemini")
	if reason, ok := u.List("status")[0]["daemon"].(map[string]any)["no_box"].(string); ok {
		writtest.Missing(t, reason)
	}
	u.Writ("run", "--", "sh", "-c", "echo wrong >'"+file+"'")
	holds(file, "wrong\n")
	u.Writ("undo", "--yes")
	holds(file, "start\n")

	p.write("../plan.yaml", "id: work\ngoal: Work.\nscope: [src]\nchecks: [{name: tests, run: grep -q done src/*}]\n")
	u.Writ("outcome", "open", "../plan.yaml")
	u.Writ("outcome", "approve")
	u.Writ("run", "--", "sh", "-c", "echo done >'"+file+"' && git commit -qam Work")
	u.Writ("gate")
	u.Writ("complete")

	anchor, evidence := filepath.Join(u.Home, "an chor.json"), filepath.Join(u.Home, "évidence.writ")
	u.Writ("anchor", "--output", anchor)
	u.Writ("export", "--output", evidence)
	p.expect(0, "verified", "writ-verify", "--anchor", anchor, evidence)
	p.expect(0, "2 commits", "writ", "census", "--local", u.Project)
	u.Writ("uninstall")
	holds("../.gemini/settings.json", settings)
}

func TestAFolderWhoseNameIsNotUTF8IsRefused(t *testing.T) {
	t.Parallel()
	u := writtest.NewUser(t)
	latin, link := filepath.Join(u.Home, "caf\xe9"), filepath.Join(u.Home, "link")
	if err := os.Mkdir(latin, 0o755); err != nil {
		t.Skip("this file system has no such names:", err)
	}
	writtest.Must(t, os.Symlink(latin, link))
	const cause = `caf\xe9" is not UTF-8`
	for _, u.Project = range []string{latin, link} {
		for _, args := range [][]string{{"run", "--", "touch", "a"}, {"undo"}, {"gate"}, {"doctor"}} {
			owner{u, t}.expect(2, cause, "writ", args...)
		}
	}
	if out := u.Propose("run", "1", "ls"); out.Exit != 2 || !strings.Contains(out.Stderr, cause) {
		t.Errorf("the hook gives %+v", out)
	}
	u.Project = u.Home
	owner{u, t}.expect(2, "is not UTF-8", "/usr/bin/env", "WRIT_HOME="+latin, filepath.Join(u.Bin, "writ"), "status")
}
