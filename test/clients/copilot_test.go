//go:build linux

package clients

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/adapters"
	"github.com/writ/writ/internal/agent/setup"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/test/clients/mockmodel"
)

var copilot = realAgent{
	name:     "copilot",
	program:  "@github/copilot-*/copilot",
	headless: []string{"--allow-all-tools", "-p", "go"},
	shell: func(command string) mockmodel.Step {
		return copilotCall("bash", "command", command, "description", "a step")
	},
	prepare: func(r *rig) []string {
		r.writeHome(".copilot/config.json", fmt.Sprintf(`{"trustedFolders":[%q]}`, r.Project))
		return []string{
			"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=gpt-4.1",
			"COPILOT_PROVIDER_BASE_URL=" + r.model.URL + "/v1", "COPILOT_PROVIDER_API_KEY=made-up",
			// It unpacks 200 MB at its first start, so all the tests share one copy.
			"COPILOT_CACHE_HOME=" + filepath.Join(r.Bin, "copilot-cache"),
		}
	},
}

// copilotCall is a call to a tool, with its arguments as names and values.
func copilotCall(tool string, args ...any) mockmodel.Step {
	step := mockmodel.Step{Tool: tool, Args: map[string]any{}}
	for i := 0; i < len(args); i += 2 {
		step.Args[args[i].(string)] = args[i+1]
	}
	return step
}

// boxedCopilot has the standard profile, and a script that tells whether it ran in the box.
func boxedCopilot(t *testing.T, hookedAs string) *rig {
	writtest.Need(t, "bwrap")
	r := ungoverned(t, copilot)
	r.Writ("init", "--yes", "--profile", "standard", "--agent", hookedAs)
	r.writeHome("canary", "home is visible\n")
	r.writeHome("project/look.sh", "cat ~/canary 2>/dev/null || echo boxed\n")
	return r
}

func (r *rig) startCopilotWith(flags ...string) {
	r.agent.headless = append([]string{"-p", "go"}, flags...)
}

// recorded lists one field of the records of a type.
func (r *rig) recorded(kind, field string) (values []string) {
	for _, record := range r.List("log", "--type", kind) {
		if record["run"] != setup.ProbeRun {
			values = append(values, fmt.Sprint(record[field]))
		}
	}
	return values
}

func TestCopilotsEssentials(t *testing.T) { essentials(t, copilot) }

func TestCopilotsOwnRulesStillHold(t *testing.T) {
	r := boxedCopilot(t, "copilot")
	r.writeHome(".copilot/settings.json", "// mine\n"+`{"deniedUrls": ["http://127.0.0.1:1"], "disableAllHooks": true}`) // only a project's is obeyed
	r.startCopilotWith("--allow-all-tools", "--deny-tool", "shell(touch)", "shell(git status)", "write(notes.txt)")
	r.converse(
		r.shell("sh look.sh", "boxed"),
		r.shell("sh look.sh; touch marker", "shell(touch)"),
		r.shell("git -C . status", "shell(git status)"),
		r.shell("sh look.sh http://127.0.0.1:1/", "url(http://127.0.0.1:1)"),
		exchange{copilotCall("create", "path", "notes.txt", "file_text", "x"), "write(notes.txt)"},
	)
	r.expectFile("marker", "")
	r.expectFile("notes.txt", "")

	// With nobody to ask, the tools that were allowed are the only ones.
	r.startCopilotWith("--allow-tool", "shell(sh:*)")
	r.converse(r.shell("sh look.sh", "boxed"), r.shell("cat docs/guide.md", "# Guide"), r.shell("bash look.sh", "Permission denied"))

	r.startCopilotWith("--allow-all-tools", "--plan")
	r.converse(r.shell("sh look.sh; echo ran > marker", "ead-only"))
	r.expectFile("marker", "")
}

func TestCopilotsToolsAndSubagentsCountUnderOneRun(t *testing.T) {
	r := boxedCopilot(t, "copilot")
	r.writeHome("project/.env", "TOKEN=canary\n")
	r.converse(
		exchange{copilotCall("create", "path", "src/new.txt", "file_text", "one\n"), "Created"},
		exchange{copilotCall("edit", "path", "src/new.txt", "old_str", "one", "new_str", "two"), "updated"},
		exchange{copilotCall("grep", "pattern", "two", "paths", []string{"src", "docs"}), "new.txt"},
		exchange{copilotCall("glob", "pattern", "**/*.md"), "guide.md"},
		exchange{copilotCall("view", "path", "absent"), "does not exist"},
		r.shell("sh look.sh; exit 3", "exit code 3"),
		exchange{copilotCall("grep", "pattern", ".", "path", "src .env"), "Writ"},
		exchange{copilotCall("create", "path", ".github/hooks/off.json", "file_text", "{}"), "Writ denied"},
		exchange{copilotCall("write_bash", "shellId", "0", "input", "ls"), "writ approve "},
	)
	if got, want := r.recorded("result", "status"), strings.Fields("ok ok ok ok failed failed"); !slices.Equal(got, want) {
		t.Errorf("the results are %q, want %q", got, want)
	}

	// The gate judges the agent's stop, and not those of the two below it.
	r.writeHome("plan.yaml", `{id: greet, goal: The app greets the world., scope: [src, look.sh], checks: [{name: tests, run: "grep -q world src/app.py || { echo no world in it; false; }"}]}`)
	r.Writ("outcome", "open", "../plan.yaml")
	r.Writ("outcome", "approve")
	before := len(r.recorded("decision", "run"))
	task := copilotCall("task", "description", "help", "prompt", "help", "agent_type", "general-purpose", "name", "helper", "mode", "sync")
	done := mockmodel.Step{Text: "All done."}
	heard := r.begin(
		task, task, copilot.shell("sh look.sh; echo \"print('hello wrold')\" > src/app.py"), done, done, done,
		copilot.shell("sed -i s/wrold/world/ src/app.py && writ gate"),
	)()
	for _, text := range []string{"Goal: The app greets the world.", "boxed", "it is not done", "no world in it", "greet is clear"} {
		if !r.model.WasTold(text) {
			t.Errorf("the model was never told %q; it heard %q", text, heard)
		}
	}
	runs := r.recorded("decision", "run")[before:]
	if sendbacks := r.recorded("sendback", "run"); len(runs) != 4 || len(slices.Compact(slices.Clone(runs))) != 1 || !slices.Equal(sendbacks, runs[:1]) {
		t.Fatalf("the calls count under %q, and %q were sent back", runs, sendbacks)
	}
	r.Writ("complete")

	client, _ := adapters.Named("copilot")
	path, err := client.About().Transcripts.Find(runs[0], r.Home, nil)
	writtest.Must(t, err)
	transcript, err := client.About().Transcripts.Read(path, "")
	if want := []agent.Recalled{{Tool: "task"}, {Tool: "task"}, {Tool: "bash"}, {Tool: "bash"}}; err != nil || transcript.Run != runs[0] || !slices.Equal(transcript.Calls, want) {
		t.Errorf("the transcript has %v, %v", transcript, err)
	}
}

func TestCopilotsPatches(t *testing.T) {
	r := boxedCopilot(t, "copilot")
	r.Env = append(r.Env, "COPILOT_MODEL=gpt-5.5", "COPILOT_PROVIDER_WIRE_API=responses")
	add := func(path string) mockmodel.Step {
		return mockmodel.Step{Tool: "apply_patch", Text: "*** Begin Patch\n*** Add File: " + path + "\n+one\n*** End Patch\n"}
	}
	r.converse(
		exchange{add("src/new.txt"), "Added"},
		exchange{add("src/../.github/hooks/off.json"), "Writ denied"},
		exchange{add("src/other.txt\n+one\r*** Add File: marker"), "a line of its own"},
	)
	r.expectFile("marker", "")
	r.expectFile("src/new.txt", "one\n")
	r.expectStory("decision allow", "result", "decision deny", "decision deny")
}

func TestACallOfCopilotsThatReachesClaudesHookIsDecidedOnce(t *testing.T) {
	r := boxedCopilot(t, "claude")
	settings, err := os.ReadFile(filepath.Join(r.Home, ".claude", "settings.json"))
	writtest.Must(t, err)
	r.writeHome("project/.claude/settings.json", string(settings)) // Copilot reads only a project's
	var story []string
	for _, hasOwnHook := range []bool{false, true} {
		if hasOwnHook {
			r.Writ("init", "--yes", "--agent", "copilot")
		}
		r.converse(
			r.shell("sh look.sh", "boxed"),
			r.shell(mark+"; echo >> ~/.claude/settings.json", "Writ denied"),
			exchange{copilotCall("view", "path", "docs/guide.md"), "# Guide"},
		)
		r.expectFile("marker", "")
		story = append(story, "decision contain", "result", "decision deny", "decision allow", "result")
		r.expectStory(story...)
	}
	if agents := slices.Compact(r.recorded("decision", "agent")); !slices.Equal(agents, []string{"copilot"}) {
		t.Errorf("the calls count as those of %q", agents)
	}
}

func TestOnATerminalCopilotRunsAContainedCommandUnaskedAndQueuesAReview(t *testing.T) {
	r := boxedCopilot(t, "copilot")
	r.model.Script(copilot.shell("sh look.sh"), copilotCall("session_store_sql", "description", "look", "query", "select 1"))
	r.onTerminal(r.program, "-i", "go")
	writtest.Eventually(t, "the model hears of both calls", func() bool { return len(r.model.Results()) == 2 })
	if heard := r.model.Results(); !strings.Contains(heard[0], "boxed") || !strings.Contains(heard[1], "writ approve ") {
		t.Errorf("the model heard %q", heard)
	}
}
