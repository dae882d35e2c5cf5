//go:build unix

package codex

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/agenttest"
	"github.com/writ/writ/internal/agent/internal/tools"
	"github.com/writ/writ/internal/guard/action"
)

func framed(body string) string { return "*** Begin Patch\n" + body + "\n*** End Patch\n" }

// outline says in one line what Codex's adapter makes of a tool's text.
func outline(t *testing.T, tool, text string, from agent.Process) string {
	t.Helper()
	m, err := Client{}.Parse(agent.Pre, agenttest.Payload(t, agenttest.Fields{"tool_name": tool, "tool_input": agenttest.Fields{"command": text}}), from)
	if err != nil {
		return "refused"
	}
	files, ok := m.Action.Op.(action.ChangeFiles)
	if !ok {
		return fmt.Sprintf("%T", m.Action.Op)
	}
	var parts []string
	for _, change := range files.Changes {
		switch {
		case change.Delete:
			parts = append(parts, "delete "+change.Path)
		case change.MoveTo != "":
			parts = append(parts, change.Path+" to "+change.MoveTo)
		default:
			parts = append(parts, change.Path)
		}
	}
	return strings.Join(parts, ", ")
}

// Where these name files, they are the files that Codex 0.177.4 touches.
var patches = map[string]string{
	framed("*** Add File: a\n+x\n*** Delete File: /etc/b"):                    "/app/a, delete /etc/b",
	framed("*** Update File: a\n*** Move to: b\n@@ f\n-x\n\n+y"):              "/app/a to /app/b",
	framed("*** Update File: a\n*** End of File\n*** Move to: b\n+y"):         "/app/a to /app/b",
	framed("  *** Add File: a\n+x\n\t*** Add File: b\n\u00a0*** Add File: c"): "/app/a, /app/b, /app/c",
	framed("*** Update File: a\n+y\n *** Add File: context"):                  "/app/a",
	framed("*** Add File: a\n+*** Add File: content"):                         "/app/a",
	framed("*** Add File:  a \u00a0\u0085"):                                   "/app/ a",
	framed("*** Add File: link/../a"):                                         "/app/a",
	framed("*** Environment ID: local\n*** Add File: a"):                      "/app/a",
	strings.ReplaceAll(framed("*** Add File: a\n+x"), "\n", "\r\n"):           "/app/a",
	"\n <<'EOF'\n" + framed("*** Add File: a") + "EOF\n":                      "/app/a",

	framed("*** Add File: .e\tnv"):                               "refused",
	framed("*** Update File: a\n*** Move to: .e\rnv\n+x"):        "refused",
	framed("*** Add File: ~/.profile"):                           "refused",
	framed("*** Update File: a\n*** Copy to: b\n+x"):             "refused",
	framed("*** Update File: a\n*** Move to: b\n*** Move to: c"): "refused",
	framed("*** Move to: b"):                                     "refused",
	framed("*** Delete File: a\n+x"):                             "refused",
	framed("*** Add File: "):                                     "refused",
	framed("*** Add File: a") + framed("*** Add File: b"):        "refused",
	framed(""):                             "refused",
	"*** Begin Patch\n*** Add File: a\n+x": "refused",
	"":                                     "refused",
}

func TestPatch(t *testing.T) {
	for patch, want := range patches {
		if got := outline(t, "apply_patch", patch, agenttest.InProject); got != want {
			t.Errorf("%q: got %q, want %q", patch, got, want)
		}
	}
}

func TestPatchCommand(t *testing.T) {
	const shell = "action.Shell"
	plain, active := framed("*** Add File: a\n+x"), framed("*** Add File: a\n+$(id)")
	for command, want := range map[string]string{
		"apply_patch <<'E'\n" + active + "E":                "/app/a",
		"\napplypatch << \"END\"\n" + active + "END\n\n":    "/app/a",
		"apply_patch <<E\n" + plain + "E":                   "/app/a",
		"cd src && apply_patch <<'E'\n" + plain + "E":       "/app/src/a",
		"cd '/my app' && apply_patch <<'E'\n" + plain + "E": "/my app/a",
		"apply_patch <<'E'\nnot a patch\nE":                 "refused",

		"apply_patch <<E\n" + active + "E":                         shell,
		"apply_patch <<'E'\n" + plain + "E\nid":                    shell,
		"apply_patch <<'E'\n" + plain + "E\nid\nE":                 shell,
		"apply_patch <<'E'\n" + plain:                              shell,
		"apply_patch <<'E'\r\n" + plain + "E":                      shell,
		"apply_patch <<'E' && id\n" + plain + "E":                  shell,
		"apply_patch # <<'E'\n" + plain + "E":                      shell,
		"apply_patch >b <<'E'\n" + plain + "E":                     shell,
		"apply_patch 3<<'E'\n" + plain + "E":                       shell,
		"apply_patch other <<'E'\n" + plain + "E":                  shell,
		"./apply_patch <<'E'\n" + plain + "E":                      shell,
		"PATH=. apply_patch <<'E'\n" + plain + "E":                 shell,
		"id; apply_patch <<'E'\n" + plain + "E":                    shell,
		"cd src || apply_patch <<'E'\n" + plain + "E":              shell,
		"cd src >b && apply_patch <<'E'\n" + plain + "E":           shell,
		"cd \"$X\" && apply_patch <<'E'\n" + plain + "E":           shell,
		"cd ~ && apply_patch <<'E'\n" + plain + "E":                shell,
		"cd - && apply_patch <<'E'\n" + plain + "E":                shell,
		"apply_patch <<'E'\n" + framed("*** Add File: ../a") + "E": shell,
	} {
		if got := outline(t, "Bash", command, agenttest.InProject); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
	searching := agent.Process{Env: map[string]string{"CDPATH": "/etc"}}
	if got := outline(t, "Bash", "cd src && apply_patch <<'E'\n"+plain+"E", searching); got != shell {
		t.Errorf("with CDPATH: got %q", got)
	}
}

func TestBothHalvesOfAPatchCommandAgree(t *testing.T) {
	patch := framed("*** Add File: a\n+x\n*** Delete File: b")
	first := agenttest.MustParse(t, Client{}, agent.Pre, agenttest.Fields{"tool_input": agenttest.Fields{"command": "cd src && apply_patch <<'E'\n" + patch + "E"}}, agenttest.InProject)
	second := agenttest.MustParse(t, Client{}, agent.Pre, agenttest.Fields{
		"tool_name": "apply_patch", "tool_input": agenttest.Fields{"command": strings.TrimSpace(patch)},
		"cwd": "/app/src", "tool_use_id": "call-2", "parent_tool_use_id": first.Call,
	}, agenttest.InProject)
	want := action.ChangeFiles{Changes: []action.Change{
		{Path: "/app/src/a", Patch: "*** Add File: a\n+x\n"},
		{Path: "/app/src/b", Patch: "*** Delete File: b\n", Delete: true},
	}}
	if !reflect.DeepEqual(first.Action.Op, want) || !reflect.DeepEqual(second.Action.Op, want) || second.ParentCall != first.Call {
		t.Errorf("first  %+v\nsecond %+v", first, second)
	}
}

// FuzzPatch checks that a patch which is accepted hides no file: each line that
// starts with a marker has its path reported.
func FuzzPatch(f *testing.F) {
	header := regexp.MustCompile(`^\*\*\* (Add File|Delete File|Update File|Move to): `)
	for patch := range patches {
		f.Add(patch)
		f.Add("cd a && apply_patch <<'E'\n" + patch + "E")
	}
	f.Fuzz(func(t *testing.T, patch string) {
		if command, ok := parsePatchCommand(patch); ok {
			patch = command.patch
		}
		changes, err := tools.ParsePatch(patch)
		if err != nil {
			return
		}
		for line := range strings.Lines(patch) {
			marker := header.FindString(line)
			if marker == "" {
				continue
			}
			path := strings.TrimRightFunc(line[len(marker):], unicode.IsSpace)
			if !slices.ContainsFunc(changes, func(c action.Change) bool { return path != "" && (c.Path == path || c.MoveTo == path) }) {
				t.Errorf("%q is not among %+v", line, changes)
			}
		}
	})
}
