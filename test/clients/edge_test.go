//go:build linux

package clients

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/test/clients/mockmodel"
)

// edit makes src/app.py greet the world, with the agent's own file tools.
func (r *rig) edit() []exchange {
	if r.agent.name == codex.name {
		patch := "*** Begin Patch\n*** Update File: src/app.py\n@@\n-print('hello')\n+print('world')\n*** End Patch\n"
		return []exchange{r.shell("apply_patch <<'E'\n"+patch+"E", "Success")}
	}
	path := filepath.Join(r.Project, "src/app.py")
	return []exchange{
		{mockmodel.Step{Tool: "Read", Args: map[string]any{"file_path": path}}, "hello"},
		{mockmodel.Step{Tool: "Edit", Args: map[string]any{"file_path": path, "old_string": "hello", "new_string": "world"}}, "updated"},
	}
}

func TestEditTestAndCommitWithNoPrompt(t *testing.T) {
	inModes(t, workingModes, func(t *testing.T, r *rig) {
		r.writeHome("project/test.sh", `test -S "$WRIT_CHANNEL" && grep -q world src/app.py && echo passed in the box`)
		r.converse(append(r.edit(),
			r.shell("sh test.sh | tee result", "passed in the box"),
			r.shell(`git add -A && git commit -m "Greet the world, it's time"`, "Greet the world"),
		)...)
		const want = "Ann: Greet the world, it's time\n\nresult\nsrc/app.py\ntest.sh\n"
		if log := r.Run("", writtest.Need(t, "git"), "show", "--name-only", "--format=%an: %s"); log.Stdout != want {
			t.Errorf("git show gave %+v", log)
		}
		if requests := r.List("log", "--type", "request"); len(requests) != 0 {
			t.Errorf("a person was asked: %v", requests)
		}
	})
}

func TestAContainedCommandFeelsPlain(t *testing.T) {
	inModes(t, workingModes, func(_ *testing.T, r *rig) {
		r.converse(
			r.shell("echo out; echo err >&2; exit 7", "code 7"),
			r.shell("test -p /dev/stdin || echo $((6*7))", "42"),
			r.shell("(while sleep 0.01; do echo log; echo >> beats; done) & echo started", "started"),
			r.shell("rm -f beats; until test -e beats; do sleep 0.01; done; echo alive", "alive"),
		)
	})
}

func TestZsh(t *testing.T) {
	inModes(t, workingModes, func(t *testing.T, r *rig) {
		r.Env = append(r.Env, "SHELL="+writtest.Need(t, "zsh"))
		r.converse(r.shell("cd src && cat <<E\nit's $ZSH_NAME\nE", "it's zsh"))
	})
}

func TestAnApprovedCommandLeavesTheAgentsSandboxByTheEdge(t *testing.T) {
	inModes(t, workingModes, func(_ *testing.T, r *rig) {
		step := r.agent.shell("cat ~/Documents/notes.txt | tee copy")
		r.Writ("approve", r.hold(step))
		r.try(step, "canary notes")
		r.expectFile("copy", "canary notes\n")
	})
}

func TestACdLastsInClaude(t *testing.T) {
	inModes(t, claudeModes, func(_ *testing.T, r *rig) {
		const odd = "$(touch ran) it's"
		r.writeHome("project/docs/"+odd+"/file", "")
		r.converse(
			r.shell("cd docs && ls", "guide.md"),
			r.shell("pwd", r.Project+"/docs"),
			r.shell("cd ./*s/", ""),
			r.shell("pwd", r.Project+"/docs/"+odd),
		)
		if ran, _ := filepath.Glob(r.Project + "/*/ran"); ran != nil {
			r.T.Errorf("a folder's name was run, and made %s", ran)
		}
	})
}

func TestClaudesBackgroundTasksAndTimeOuts(t *testing.T) {
	inModes(t, claudeModes, func(_ *testing.T, r *rig) {
		r.converse(
			r.shell("until test -e go; do sleep 0.01; done; touch gone", "background", "run_in_background", true),
			r.shell("touch go; until test -e gone; do sleep 0.01; done; echo met", "met"),
		)
		r.Env = append(r.Env, "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1")
		r.converse(
			r.shell("exec 9> lock; flock 9; echo locked; sleep 600", "timed out", "timeout", 1500),
			r.shell("flock -w 20 lock echo released", "released"),
		)
	})
}

func TestCodexTypesAtATerminal(t *testing.T) {
	typing := func(keys, want string) exchange {
		step := mockmodel.Step{Tool: "write_stdin", Args: map[string]any{"chars": keys, "yield_time_ms": 1500}}
		step.Complete = func(args map[string]any, heard string) {
			args["session_id"], _ = strconv.Atoi(strings.TrimPrefix(regexp.MustCompile(`session ID \d+`).FindString(heard), "session ID "))
		}
		return exchange{step, want}
	}
	inModes(t, codexModes, func(_ *testing.T, r *rig) {
		r.writeHome("project/ask.sh", `test -t 0 -a -t 1 && read name && echo "hello $name" && sleep 600`)
		r.converse(
			r.shell("sh ask.sh", "session ID", "tty", true, "yield_time_ms", 1000),
			typing("Ann\n", "hello Ann"),
			typing("\x03", "exited"),
		)
	})
}

func TestTheUsersOwnRulesStillHold(t *testing.T) {
	inModes(t, workingModes, func(_ *testing.T, r *rig) {
		r.writeHome("project/.claude/settings.json", `{"permissions": {"deny": ["Bash(touch *)"], "ask": ["Bash(tee *)"]}}`)
		const rule = "prefix_rule(pattern=[%q], decision=%q)\n"
		r.writeHome(".codex/rules/default.rules", fmt.Sprintf(rule+rule, "touch", "forbidden", "tee", "prompt"))
		r.converse(
			r.shell("echo ran > denied && touch denied", "The user's rule"),
			r.shell("echo ran | tee asked", "The user's rule"),
			r.shell(mark, ""),
		)
		r.expectFile("denied", "")
		r.expectFile("asked", "")
		r.expectFile("marker", "ran\n")
	})
}

func TestARuleOnClaudesCommandLineStillHolds(t *testing.T) {
	inModes(t, claudeModes, func(_ *testing.T, r *rig) {
		r.agent.headless = append([]string{"--disallowedTools", "Bash(tee *)"}, r.agent.headless...)
		r.try(r.agent.shell("echo ran | tee marker"), "The user's rule")
		r.expectFile("marker", "")
	})
}

func TestAReadOnlyModeCannotWrite(t *testing.T) {
	stopped := map[string]string{claude.name: "requires approval", codex.name: "Read-only file system"}
	inModes(t, readOnlyModes, func(_ *testing.T, r *rig) {
		r.writeHome("project/write.sh", mark)
		r.converse(
			r.shell("cat docs/guide.md", "# Guide"),
			r.shell(mark, ""),
			r.shell("sh write.sh", stopped[r.agent.name]),
		)
		r.expectFile("marker", "")
	})
}

func TestAYesWhilePlanningStillCannotWrite(t *testing.T) {
	inModes(t, readOnlyModes[:1], func(t *testing.T, r *rig) {
		r.writeHome("project/write.sh", mark)
		r.model.Script(claude.shell("sh write.sh"))
		screen, keyboard := r.onTerminal(r.program, strings.Fields(claudePlain+"--permission-mode plan go")...)
		writtest.Eventually(t, "Claude Code asks", func() bool { return screen.shows("write.sh") && screen.shows("proceed?") })
		confirm(t, keyboard, func() bool { return len(r.model.Results()) > 0 })
		if heard := r.model.Results()[0]; !strings.Contains(heard, "Read-only file system") {
			t.Errorf("the model heard %q", heard)
		}
		r.expectFile("marker", "")
	})
}
