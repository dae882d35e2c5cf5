//go:build linux

package mcp

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/writtest"
)

func TestAnAgentCanLookAheadAndAsk(t *testing.T) {
	inBothProtocols(t, func(r *rig, version string) {
		c := r.connect(version, "serve")
		var names []string
		for _, tool := range c.tools() {
			names = append(names, tool.Name)
		}
		if !slices.Equal(names, []string{"check_action", "read_outcome", "request_approval", "run_gate"}) {
			r.T.Errorf("the tools are %q", names)
		}
		read, push, denied := object{"command": "cat README.md"}, object{"command": "git push"}, object{"command": "echo >> ~/.claude/settings.json"}
		c.runs("check_action", read, `"verdict":"allow"`, `"agent":"claude"`)
		c.runs("check_action", push, `"verdict":"review"`)
		c.runs("check_action", denied, `"verdict":"deny"`)
		c.runs("check_action", object{"command": "cat guide.md", "dir": "docs"}, filepath.Join(r.Project, "docs/guide.md"))
		c.refused("check_action", nil, "command")
		r.expectStory("run,decision,request")

		c.runs("request_approval", read, `"may_run":true`, "needs no approval")
		c.runs("request_approval", denied, `"may_run":false`, "Writ denied")
		for range 2 {
			r.has(c.runs("request_approval", push, `"may_run":false`), "writ approve "+r.onlyRequest())
		}
		r.Writ("approve", r.onlyRequest())
		for range 2 {
			c.runs("request_approval", push, `"may_run":true`, "approved")
		}
		r.expectStory("use")
		hook := func(id string) string {
			out := r.Run(r.Payload("run", id, "Bash", object{"command": "git push", "description": "Push"}), "writ-hook", "claude", "pre")
			return out.Stdout + out.Stderr
		}
		r.has(hook("1"), `"allow"`)
		r.has(hook("2"), "writ approve ")
	})
}

func TestTheAgentCanBeNamed(t *testing.T) {
	r := newRig(t)
	r.connect(withSession, "serve", "--agent", "codex").runs("request_approval", object{"command": "git push"}, `"may_run":false`)
	r.Writ("approve", r.onlyRequest())
	if out := r.Propose("run", "1", "git push"); out.Exit != 0 {
		t.Errorf("%+v", out)
	}
	r.expectStory("use", "use")
}

func TestAnAgentCanReadItsOutcomeAndRunTheGate(t *testing.T) {
	r := newRig(t)
	git := writtest.Need(t, "git")
	r.Run("", git, "add", "-A")
	r.Run("", git, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Start")
	c := r.connect(sessionless, "serve")
	c.refused("read_outcome", nil, "outcome")
	plan := filepath.Join(r.Home, "greet.yaml")
	guardtest.WriteFile(t, plan, "id: greet\ngoal: The app greets.\nscope: [\"src/**\"]\nchecks:\n  - {name: greets, run: grep -q welcome src/app.py}\n")
	r.Writ("outcome", "open", plan)
	c.runs("read_outcome", nil, `"id":"greet"`, `"state":"proposed"`)
	c.runs("run_gate", nil, `"clear":false`, "not-approved")
	r.Writ("outcome", "approve", "greet")
	if fault := r.List("status")[0]["daemon"].(object)["no_box"]; fault != nil {
		writtest.Missing(t, "there is no box")
	}
	guardtest.WriteFile(t, filepath.Join(r.Project, "src/app.py"), "print('welcome')\n")
	gate := call("run_gate", object{"id": "greet"})
	gate.SetProgressToken("the-token")
	c.result(false, gate, `"clear":true`)
	r.has(c.wire.String(), "notifications/progress")
	r.lacks(c.runs("read_outcome", object{"id": "greet"}), `"state":"complete`)
}
