//go:build unix

package install

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/writtest"
)

func TestMain(m *testing.M) { writtest.Main(m) }

const (
	rule = "---\npaths: [src]\nforbid: ['eval\\(']\n---\n# No eval\n"
	plan = "id: greet\ngoal: It greets.\nscope: [src]\nchecks: [{name: greets, run: grep -q Hi src/app.py}]\n"
)

func TestTheWorkflowPassesOnlyCompletedWorkThatKeepsTheRules(t *testing.T) {
	writtest.Long(t)
	author := writtest.NewUser(t)
	guardtest.WriteFile(t, filepath.Join(author.Home, ".gitconfig"), "[user]\nname = dev\nemail = dev@example.com\n")
	guardtest.WriteFile(t, filepath.Join(author.Project, ".writ/rules/no-eval.md"), rule)
	guardtest.WriteFile(t, filepath.Join(author.Home, "greet.yaml"), plan)
	do := func(script string) string {
		t.Helper()
		out := shell(author, script)
		if out.Exit != 0 {
			t.Fatalf("%s: %+v", script, out)
		}
		return strings.TrimSpace(out.Stdout)
	}
	base := do(`mkdir .github; writ anchor -o .github/writ-anchor.json >&2
		git add -A; git commit -qm Start
		git init -q --bare ~/origin; git remote add origin ~/origin; git push -q origin main
		git rev-parse HEAD`)

	// check runs the workflow on the author's HEAD, as someone who has nothing of Writ's.
	check := func(wants map[string]string, failing ...string) {
		t.Helper()
		head := do("git push -qf origin HEAD:refs/heads/change; git rev-parse HEAD")
		temp := t.TempDir()
		runner := *author
		runner.Project = t.TempDir()
		runner.Env = append(slices.Clone(author.Env), "HOME="+t.TempDir(), "RUNNER_TEMP="+temp, "BASE="+base,
			"GITHUB_BASE_REF=main", "GITHUB_STEP_SUMMARY="+filepath.Join(temp, "summary"), "ORIGIN="+author.Home+"/origin")
		if out := shell(&runner, `git clone -qn "$ORIGIN" .; git checkout -q `+head); out.Exit != 0 {
			t.Fatalf("%+v", out)
		}
		for _, step := range checkingSteps(t) {
			out := shell(&runner, step.Run)
			if (out.Exit != 0) != slices.Contains(failing, step.ID) || !strings.Contains(out.Stdout, wants[step.ID]) {
				t.Errorf("%s, where %q should fail and it should say %q: %+v", step.ID, failing, wants[step.ID], out)
			}
		}
	}

	do(`git switch -qc change; writ outcome open ~/greet.yaml; writ outcome approve
		echo 'print("Hi")' >src/app.py; git commit -qam Greet`)
	check(map[string]string{"admit": "no completion"}, "admit")

	do("writ gate --uncontained; writ complete; git push -q origin refs/notes/writ")
	check(map[string]string{"admit": "greet", "rules": "1 rule", "census": "2 commits"})

	// A change cannot drop the rule that it breaks.
	do(`echo 'eval("1")' >>src/app.py; git rm -qr .writ; git commit -qam Eval`)
	check(map[string]string{"admit": "no completion", "rules": "src/app.py:2"}, "admit", "rules")

	// Nor can it bring the anchor of whoever completed it.
	do(`git reset -q --hard main; export WRIT_HOME=~/other; trap 'writ stop' EXIT
		writ anchor >.github/writ-anchor.json; git commit -qam 'Trust me'
		writ outcome open ~/greet.yaml; writ outcome approve
		echo 'print("Hi there")' >src/app.py; git commit -qam Greet
		writ gate --uncontained; writ complete; git push -q origin refs/notes/writ`)
	check(map[string]string{"admit": "does not verify"}, "admit")
}

// shell runs a script as GitHub does for `shell: bash`.
func shell(u *writtest.User, script string) writtest.Output {
	return u.Run("", "/bin/bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script)
}

type step struct{ ID, Run string }

// checkingSteps are the workflow's scripts that have an id, which leaves out the installation.
func checkingSteps(t *testing.T) []step {
	text, err := os.ReadFile("../../examples/github/writ.yml")
	writtest.Must(t, err)
	var workflow struct {
		Jobs map[string]struct{ Steps []step }
	}
	writtest.Must(t, yaml.Unmarshal(text, &workflow))
	steps := slices.DeleteFunc(workflow.Jobs["writ"].Steps, func(s step) bool { return s.ID == "" || s.Run == "" })
	if len(steps) != 3 {
		t.Fatalf("want admit, rules and census, got %v", steps)
	}
	return steps
}
