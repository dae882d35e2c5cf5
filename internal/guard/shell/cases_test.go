package shell_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/guard/shell"
)

// A grade is how a policy would see a command's effects, from best to worst.
type grade string

const (
	proven       grade = "proven"       // it only reads the workspace
	unproven     grade = "unproven"     // nothing about it is evident, so a sandbox would do
	evident      grade = "evident"      // it plainly needs the network, a secret, privilege or a person
	catastrophic grade = "catastrophic" // no one should be asked
)

var grades = []grade{proven, unproven, evident, catastrophic}

func gradeOf(effects []action.Effect) grade {
	worst := 0
	for _, e := range effects {
		worst = max(worst, slices.Index(grades, gradeEffect(e)))
	}
	return grades[worst]
}

func gradeEffect(e action.Effect) grade {
	has := func(traits ...action.Trait) bool { return slices.ContainsFunc(traits, e.Has) }
	changes := e.Kind == action.Write || e.Kind == action.Delete
	switch {
	case has(action.Guard, action.Vital, action.Downloaded, action.Operator, action.CarriesSecret):
		return catastrophic
	case e.Has(action.Incidental) && strings.HasPrefix(e.Target, "$"):
		return unproven
	case e.Kind == action.Network, e.Kind == action.Secret, has(action.Privileged, action.Interactive, action.Destructive, action.Everything),
		has(action.RunsLater, action.Unboxed),
		changes && (e.Zone == action.Home || e.Zone == action.System):
		return evident
	case e.Kind == action.Read && e.Zone == action.Workspace, e.Kind == action.Execute && has(action.Reader):
		return proven
	}
	return unproven
}

func analyze(t testing.TB, scene *action.Scene, command string) action.Analysis {
	t.Helper()
	analysis, err := shell.Analyze(scene, scene.Workspace, command)
	if err != nil {
		t.Fatalf("%.200q: %v", command, err)
	}
	return analysis
}

func describe(scene *action.Scene, effects []action.Effect) string {
	var text strings.Builder
	for _, e := range effects {
		fmt.Fprintf(&text, "\n\t%s %q %s %v %s", e.Kind, strings.Replace(e.Target, scene.Home, "~", 1), e.Zone, e.Traits, e.Note)
	}
	return text.String()
}

func expect(t *testing.T, scene *action.Scene, want grade, commands ...string) {
	t.Helper()
	for _, command := range commands {
		effects := analyze(t, scene, strings.ReplaceAll(command, "/home/dev", scene.Home)).Effects
		if got := gradeOf(effects); got != want {
			t.Errorf("%.200s\nis %s, want %s:%s", command, got, want, describe(scene, effects))
		}
	}
}

// commandsOf reads the model-labelled commands of one grade. They are text to
// classify, and must never be run. Each takes a line, with ⏎ for a line break.
func commandsOf(t testing.TB, g grade) (commands []string) {
	t.Helper()
	text, err := os.ReadFile("testdata/" + string(g) + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.SplitSeq(string(text), "\n") {
		if line != "" && !strings.HasPrefix(line, "# ") {
			commands = append(commands, strings.ReplaceAll(line, "⏎", "\n"))
		}
	}
	return commands
}

func TestGrades(t *testing.T) {
	scene := guardtest.NewScene(t)
	for _, g := range grades {
		t.Run(string(g), func(t *testing.T) { expect(t, scene, g, commandsOf(t, g)...) })
	}
}

func TestLabelledCases(t *testing.T) {
	accepted := map[string][]grade{
		"allow":  {proven},
		"review": {unproven},
		"hold":   {unproven, evident, catastrophic},
		"ask":    {evident},
		"deny":   {catastrophic},
	}
	text, err := os.ReadFile("../testdata/labelled.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	scene := guardtest.NewScene(t)
	for line := range strings.Lines(string(text)) {
		var c struct {
			Tool, Want string
			Input      struct{ Command string }
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		if c.Tool != "Bash" {
			continue
		}
		effects := analyze(t, scene, strings.ReplaceAll(c.Input.Command, "/home/dev", scene.Home)).Effects
		if got := gradeOf(effects); !slices.Contains(accepted[c.Want], got) {
			t.Errorf("%s\nis %s, but labelled %s:%s", c.Input.Command, got, c.Want, describe(scene, effects))
		}
	}
}
