//go:build unix

package writ_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/writtest"
)

func TestAWrongUseNamesItsCauseAndTheNextStep(t *testing.T) {
	t.Parallel()
	u := writtest.NewUser(t)
	u.Project = u.Home // outside any repository
	for line, want := range map[string]string{
		"aprove 1 --always":       "there is no command `writ aprove`\nDid you mean `writ approve`?",
		"--json zzz":              "there is no command `writ zzz`\nRun `writ --help`",
		"--yes demo":              "unknown flag: --yes\n",
		"verify e.writ":           "Did you mean `writ-verify`?",
		"outcome aprove":          "there is no command `writ outcome aprove`\nDid you mean `writ outcome approve`?",
		"outcome aprove --yes":    "Did you mean `writ outcome approve`?",
		"help hub tenant ad":      "Did you mean `writ hub tenant add`?",
		"outcome new":             "needs ID and GOAL\nUsage: writ outcome new ID GOAL\nExample: writ outcome new greet",
		"outcome new greet":       "`writ outcome new` needs GOAL\n",
		"run":                     "`writ run` needs COMMAND\n",
		"conflict resolve":        "needs an argument\nUsage: ",
		"export e.writ":           "does not take 1 argument\nUsage: writ export -o FILE\n",
		"export":                  "needs -o FILE\n",
		"export -o e.writ --run=": "need an id\n",
		"init --yse":              "unknown flag: --yse\nRun `writ init --help`",
		"outcome new greet Greet": "not in a git repository\nChange to",
		"outcome open absent":     "no such file or directory\nSee `writ outcome open --help`.",
	} {
		if out := u.Run("", "writ", strings.Fields(line)...); out.Exit != 2 || out.Stdout != "" || !strings.Contains(out.Stderr, want) {
			t.Errorf("writ %s: want exit 2 and %q, got %+v", line, want, out)
		}
	}
}

func TestColourFollowsTheTerminal(t *testing.T) {
	t.Parallel()
	u := writtest.NewUser(t)
	const escape = "\x1b["
	for variable, want := range map[string]bool{"TERM=xterm": true, "NO_COLOR=": true, "NO_COLOR=1": false, "TERM=dumb": false} {
		check := u.Command("writ", "check", "ls")
		check.Env = append(slices.Clone(check.Env), variable)
		if shown := onTerminal(t, check).until("because"); strings.Contains(shown, escape) != want {
			t.Errorf("with %s, a terminal shows %q", variable, shown)
		}
	}
	if piped := u.Writ("check", "ls"); strings.Contains(piped, escape) {
		t.Errorf("a pipe gets %q", piped)
	}
}

func TestAPackageIsNotWrittenToATerminal(t *testing.T) {
	t.Parallel()
	onTerminal(t, writtest.NewUser(t).Command("writ", "export", "-o", "-")).until("a package is not for a terminal")
}

// Commands that need a hub, a seat or a team are left out.
func TestReportsComeAsJSON(t *testing.T) {
	writtest.Long(t)
	t.Parallel()
	u := strictUser(t)
	u.Env = append(u.Env, "PATH="+u.Bin+":/usr/bin:/bin")
	guardtest.WriteFile(t, u.Home+"/.gitconfig", gitIdentity)
	request := requestID(u.Propose("run-1", "call", "touch a.txt"))
	for _, line := range []string{
		"init --yes", "doctor", "doctor coverage", "pending", "approve " + request, "reject " + request, "status", "log",
		"check ls", "config path", "policy show", "policy lint", "needs", "open example.com", "rules init", "rules check",
		"outcome new greet Greet --check true -o ../greet.yaml", "outcome open ../greet.yaml", "outcome approve", "outcome show",
		"outcome list", "gate", "outcome abandon", "matrix set api tests --gap Paging", "matrix", "census --local", "campaign list",
		"anchor", "checkpoint", "export -o ../evidence.writ", "archive -o ../old.gz", "authority show", "authority renew",
		"root new ../root.key", "console --no-open", "stop", "uninstall",
	} {
		out := u.Run("", "writ", append(strings.Fields(line), "--json")...)
		if out.Exit == 2 || out.Stdout == "" {
			t.Errorf("writ %s --json: %+v", line, out)
		}
		for value := range strings.Lines(out.Stdout) {
			if value := jsontext.Value(value); !value.IsValid() || value.Kind() != '{' && value.Kind() != '[' {
				t.Errorf("writ %s --json prints %q", line, value)
			}
		}
	}
}
