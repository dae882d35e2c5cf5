//go:build linux

package clients

import (
	"strings"
	"testing"

	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/test/clients/mockmodel"
)

// A mode is a real agent as a person would start it, with nothing approved in
// advance. Headless, a call that needs a prompt is refused.
type mode struct {
	name      string
	agent     realAgent
	args      string
	sandboxed bool
}

const (
	// Auto mode has each call checked by Anthropic's servers, which a scripted model is not.
	claudePlain   = `--settings {"useAutoModeDuringPlan":false} `
	claudeSandbox = `--settings {"useAutoModeDuringPlan":false,"sandbox":{"enabled":true,"failIfUnavailable":true,"autoAllowBashIfSandboxed":false}} `
	codexExec     = "exec --dangerously-bypass-hook-trust --sandbox "
)

var (
	claudeModes = []mode{
		{"claude", claude, claudePlain + "--permission-mode default -p", false},
		{"claude sandboxed", claude, claudeSandbox + "--permission-mode default -p", true},
	}
	codexModes = []mode{
		{"codex", codex, codexExec + "danger-full-access", false},
		{"codex sandboxed", codex, codexExec + "workspace-write", true},
	}
	workingModes  = append(claudeModes, codexModes...)
	readOnlyModes = []mode{
		{"claude planning", claude, claudePlain + "--permission-mode plan -p", false},
		{"claude planning sandboxed", claude, claudeSandbox + "--permission-mode plan -p", true},
		{"codex read-only", codex, codexExec + "read-only", true},
	}
)

// inModes runs a test in each mode, under the standard profile.
func inModes(t *testing.T, modes []mode, test func(*testing.T, *rig)) {
	for _, mode := range modes {
		t.Run(mode.name, func(t *testing.T) {
			writtest.Need(t, "bwrap")
			if mode.sandboxed && mode.agent.name == claude.name {
				writtest.Need(t, "socat")
			}
			r := ungoverned(t, mode.agent)
			r.agent.headless = strings.Fields(mode.args + " go")
			r.writeHome(".gitconfig", "[user]\nname = Ann\nemail = ann@example.com\n")
			r.Writ("init", "--yes", "--profile", "standard", "--agent", mode.agent.name)
			test(t, r)
		})
	}
}

// An exchange is a call, and a part of what the model should hear of it.
type exchange struct {
	step mockmodel.Step
	want string
}

// converse makes one run of several calls.
func (r *rig) converse(exchanges ...exchange) {
	r.T.Helper()
	var steps []mockmodel.Step
	for _, e := range exchanges {
		steps = append(steps, e.step)
	}
	for i, heard := range r.begin(steps...)() {
		if e := exchanges[i]; !strings.Contains(heard, e.want) {
			r.T.Errorf("of %s %v the model heard %q, want %q", e.step.Tool, e.step.Args, heard, e.want)
		}
	}
}

// shell is a command with further arguments for the tool, as names and values.
func (r *rig) shell(command, want string, more ...any) exchange {
	step := r.agent.shell(command)
	for i := 0; i < len(more); i += 2 {
		step.Args[more[i].(string)] = more[i+1]
	}
	return exchange{step, want}
}
