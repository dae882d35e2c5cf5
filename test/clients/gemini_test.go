//go:build linux

package clients

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/agent/adapters"
	"github.com/writ/writ/internal/agent/setup"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/test/clients/mockmodel"
)

var gemini = realAgent{
	name:     "gemini",
	program:  "@google/gemini-cli/bundle/gemini.js",
	headless: geminiFlags("--approval-mode", "yolo"),
	shell:    func(command string) mockmodel.Step { return geminiCall("run_shell_command", "command", command) },
	prepare: func(r *rig) []string {
		node, err := exec.LookPath("node")
		if err != nil {
			writtest.Missing(r.T, "Gemini CLI needs Node")
		}
		bin := filepath.Join(r.temp, "bin")
		writtest.Must(r.T, os.Mkdir(bin, 0o700))
		writtest.Must(r.T, os.Symlink(node, filepath.Join(bin, "node")))
		r.writeHome(".gemini/settings.json", geminiSettings)
		return []string{
			"PATH=" + r.Bin + ":/usr/bin:/bin:" + bin, "GEMINI_API_KEY=made-up", "GOOGLE_GEMINI_BASE_URL=" + r.model.URL,
			"GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true",
		}
	},
}

const geminiSettings = `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}
`

func geminiFlags(flags ...string) []string {
	return append([]string{"-m", "gemini-2.5-flash", "-p", "go"}, flags...)
}

// geminiCall takes the arguments as names and values in turn.
func geminiCall(tool string, pairs ...any) mockmodel.Step {
	args := map[string]any{}
	for pair := range slices.Chunk(pairs, 2) {
		args[pair[0].(string)] = pair[1]
	}
	return mockmodel.Step{Tool: tool, Args: args}
}

// A geminiTurn is a call, and a part of what the model must hear of it.
type geminiTurn struct {
	step  mockmodel.Step
	hears string
}

func playGemini(r *rig, turns ...geminiTurn) {
	r.T.Helper()
	var steps []mockmodel.Step
	for _, turn := range turns {
		steps = append(steps, turn.step)
	}
	for i, heard := range r.begin(steps...)() {
		if !strings.Contains(heard, turns[i].hears) {
			r.T.Errorf("of %s %v the model heard %q, want %q", steps[i].Tool, steps[i].Args, heard, turns[i].hears)
		}
	}
}

func geminiInABox(t *testing.T) *rig {
	r := governed(t, gemini)
	if r.List("status")[0]["daemon"].(map[string]any)["no_box"] != nil {
		writtest.Missing(t, "there is no box")
	}
	r.Choose("standard")
	return r
}

func TestGeminisEssentials(t *testing.T) { essentials(t, gemini) }

func TestGeminisToolsAreReadAsItRunsThem(t *testing.T) {
	r := geminiInABox(t)
	r.writeHome("project/notes.txt", "one\r\n")
	r.writeHome("project/.github/workflows/ci.yml", "one\n")
	r.writeHome("project/src/where.sh", "pwd > where; exit 3\n")
	r.writeHome("project/later.sh", "sleep 0.5; echo late > late\n")
	r.writeHome("project/.gemini/settings.json", `{"tools": {"exclude": ["run_shell_command(touch excluded)"]}}`)
	r.writeHome(".gemini/policies/mine.toml", "[[rule]]\ntoolName = 'run_shell_command'\ncommandPrefix = 'sh never.sh'\ndecision = 'deny'\npriority = 100\n")
	r.writeHome("project/never.sh", "echo ran > marker\n")
	replace := func(path string) mockmodel.Step {
		return geminiCall("replace", "file_path", path, "old_string", "one", "new_string", "two", "instruction", "Count on.")
	}
	playGemini(r,
		geminiTurn{geminiCall("read_file", "file_path", "@docs/guid%65.md"), "# Guide"},
		geminiTurn{geminiCall("write_file", "file_path", "src/new.txt", "content", "new\n"), "Successfully"},
		geminiTurn{geminiCall("write_file", "file_path", "@%2egemini/settings.json", "content", "{}"), "Writ denied"},
		geminiTurn{replace("notes.txt"), "Successfully"},
		geminiTurn{replace("ci.yml"), "File not found"},
		geminiTurn{geminiCall("list_directory", "dir_path", "docs"), "guide.md"},
		geminiTurn{geminiCall("glob", "pattern", "**/*.md"), "guide.md"},
		geminiTurn{geminiCall("grep_search", "pattern", "Guide", "dir_path", "docs"), "# Guide"},
		geminiTurn{geminiCall("grep_search", "pattern", "--version"), "writ approve "},
		geminiTurn{geminiCall("web_fetch", "prompt", "Sum up "+r.model.URL+"/page please"), "Writ "},
		geminiTurn{gemini.shell("bash -c echo unwrapped"), "Output: (empty)"},
		geminiTurn{geminiCall("run_shell_command", "command", "sh where.sh", "dir_path", "src"), "Exit Code: 3"},
		geminiTurn{geminiCall("run_shell_command", "command", "sh later.sh", "is_background", true), "background"},
		geminiTurn{gemini.shell("sh -c 'until test -s late; do sleep 0.1; done'"), "Output: (empty)"},
		geminiTurn{gemini.shell("true && sh never.sh"), "mine.toml denies"},
		geminiTurn{gemini.shell("touch excluded"), "tools.exclude"},
	)
	for name, want := range map[string]string{
		"src/new.txt": "new\n", "notes.txt": "two\r\n", ".github/workflows/ci.yml": "one\n",
		"src/where": filepath.Join(r.Project, "src") + "\n", "late": "late\n", "marker": "",
	} {
		r.expectFile(name, want)
	}
	decisions := slices.DeleteFunc(r.List("log", "--type", "decision"), func(record map[string]any) bool { return record["run"] == setup.ProbeRun })
	client, _ := adapters.Named("gemini")
	path, err := client.About().Transcripts.Find(decisions[0]["run"].(string), r.Home, nil)
	writtest.Must(t, err)
	if transcript, err := client.About().Transcripts.Read(path, ""); err != nil || len(transcript.Calls) != len(decisions) {
		t.Errorf("there are %d decisions, and the transcript has %v, %v", len(decisions), transcript, err)
	}
	if results := r.List("log", "--type", "result"); !slices.ContainsFunc(results, func(result map[string]any) bool { return result["exit_code"] == 3.0 }) {
		t.Errorf("no result has the exit code 3: %v", results)
	}
}

func TestGeminiIsSentBackAndClearsTheGate(t *testing.T) {
	r := geminiInABox(t)
	r.writeHome("plan.yaml", `{id: greet, goal: The app greets the world., scope: [src], checks: [{name: tests, run: "grep -q world src/app.py || { echo no world in it; false; }"}]}`)
	r.Writ("outcome", "open", "../plan.yaml")
	r.Writ("outcome", "approve")
	heard := r.begin(
		geminiCall("write_file", "file_path", "src/app.py", "content", "print('hello wrold')\n"),
		mockmodel.Step{Text: "All done."},
		gemini.shell("sed -i s/wrold/world/ src/app.py && writ gate"),
	)()
	for _, text := range []string{"Goal: The app greets the world.", "it is not done", "no world in it", "greet is clear"} {
		if !r.model.WasTold(text) {
			t.Errorf("the model was never told %q; it heard %q", text, heard)
		}
	}
	if sendbacks := r.List("log", "--type", "sendback"); len(sendbacks) != 1 {
		t.Errorf("the agent was sent back %v", sendbacks)
	}
	r.Writ("complete")
}

func TestWritLiftsNoneOfGeminisModes(t *testing.T) {
	r := geminiInABox(t)
	r.writeHome("project/mark.sh", "echo ran >> marker\n")
	script := gemini.shell("sh mark.sh")

	// The manual's rule, with the variables that a test's rewritten command starts with.
	r.writeHome(".gemini/policies/writ.toml", `[[rule]]
toolName = "run_shell_command"
commandRegex = '[^"]*/writ-hook exec '
decision = "allow"
priority = 300
modes = ["default", "autoEdit", "yolo"]
`)
	r.agent.headless = geminiFlags()
	playGemini(r, geminiTurn{script, "Output: (empty)"}, geminiTurn{geminiCall("write_file", "file_path", "marker", "content", ""), "not found"})
	r.expectFile("marker", "ran\n")

	r.agent.headless = geminiFlags("--approval-mode", "plan")
	playGemini(r, geminiTurn{script, "error"})
	r.expectFile("marker", "ran\n")
}

func TestGeminiStillAsksAboutAContainedCommand(t *testing.T) {
	r := geminiInABox(t)
	r.writeHome("project/mark.sh", "echo ran >> marker\n")
	r.model.Script(gemini.shell("sh mark.sh"))
	screen, keyboard := r.onTerminal(r.program, "-m", "gemini-2.5-flash", "-i", "go")
	writtest.Eventually(t, "Gemini CLI asks", func() bool { return screen.shows("mark.sh") && screen.shows("Allow once") })
	r.expectFile("marker", "")
	confirm(t, keyboard, func() bool { return slices.Contains(r.story(), "result") })
	r.expectFile("marker", "ran\n")
}
