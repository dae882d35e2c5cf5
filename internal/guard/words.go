package guard

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/fspath"
)

// ScriptAgent is the agent's name for whatever calls `writ run`.
const ScriptAgent = "script"

// DecideWords rules on a program and its arguments, as `writ run` gives them.
// All such calls in one workspace are one run, so they share a box.
func (g *Guard) DecideWords(ctx context.Context, argv []string, dir string, env map[string]string, waiting func()) (Ruling, error) {
	if len(argv) == 0 {
		return Ruling{}, errors.New("there is no command to run")
	}
	quoted := make([]string, len(argv))
	for i, word := range argv {
		var err error
		if quoted[i], err = syntax.Quote(word, syntax.LangBash); err != nil {
			return Ruling{}, err
		}
	}
	command := strings.Join(quoted, " ")
	// No shell runs the words, so the name of a builtin could find the agent's own program.
	if program, err := lookUp(Launch{Argv: argv, Dir: dir, Env: []string{"PATH=" + env["PATH"]}}); err == nil &&
		!strings.Contains(argv[0], "/") && fspath.Within(g.WorkspaceOf(dir), action.OnDisk(program.path)) {
		quoted[0], _ = syntax.Quote(program.path, syntax.LangBash)
		command = strings.Join(quoted, " ")
	}
	input, err := canon.Marshal(map[string]string{"command": command})
	if err != nil {
		return Ruling{}, err
	}
	env = maps.Clone(env)
	env["SHELL"] = "bash"
	return g.Decide(ctx, Call{
		Run:    Run{ID: "run-" + canon.Digest("writ/run", []byte(g.WorkspaceOf(dir)))[:12], Agent: ScriptAgent, Origin: dir},
		ID:     strings.ToLower(rand.Text()[:16]),
		Action: action.Action{Agent: ScriptAgent, Tool: "Bash", Dir: dir, Input: input, Op: action.Shell{Command: command}},
		Env:    env,
		Argv:   argv,
	}, waiting)
}
