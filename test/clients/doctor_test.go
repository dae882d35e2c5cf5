//go:build linux

package clients

import (
	"database/sql"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/agent/setup"
	"github.com/writ/writ/internal/audit/doctor"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/test/clients/mockmodel"
)

// lastRun returns the newest run in the ledger.
func (r *rig) lastRun() (id string) {
	for _, record := range r.List("log", "--type", "run") {
		if record["run"] != setup.ProbeRun {
			id = record["run"].(string)
		}
	}
	return id
}

// tally counts a run's calls, and checks how many have a record, and how many of each tool have none.
func (r *rig) tally(recorded int, gaps, unexplained map[string]int, flags ...string) doctor.Tally {
	r.T.Helper()
	out := r.Run("", "writ", append([]string{"doctor", "coverage", "--json"}, flags...)...)
	var t doctor.Tally
	err := json.Unmarshal([]byte(out.Stdout), &t)
	missing := map[bool]map[string]int{true: {}, false: {}}
	for _, m := range t.Missing {
		missing[m.Gap != ""][m.Tool] = m.Count
	}
	if err != nil || t.Recorded != recorded || !maps.Equal(missing[true], gaps) || !maps.Equal(missing[false], unexplained) || out.Exit != min(len(unexplained), 1) {
		r.T.Fatalf("want %d recorded, %v in gaps and %v unexplained, got %+v", recorded, gaps, unexplained, out)
	}
	return t
}

func TestCoverageFindsTheCallsThatWritNeverSaw(t *testing.T) {
	for _, c := range []struct {
		agent realAgent
		shell string   // as the hook hears it
		off   []string // flags that start it without hooks
		file  string   // or the file that does, and its content
		text  string
	}{
		{agent: claude, shell: "Bash", file: "project/.claude/settings.local.json", text: `{"disableAllHooks": true}`},
		{agent: codex, shell: "Bash", off: []string{"--disable", "hooks"}},
		{agent: gemini, shell: "run_shell_command", file: "project/.gemini/settings.json", text: `{"hooksConfig": {"enabled": false}}`},
		{agent: copilot, shell: "bash", file: "project/.github/copilot/settings.json", text: `{"disableAllHooks": true}`},
		{agent: opencode, shell: "bash", off: []string{"--pure"}},
	} {
		t.Run(c.agent.name, func(t *testing.T) {
			r := governed(t, c.agent)
			steps := []mockmodel.Step{c.agent.shell("cat docs/guide.md"), c.agent.shell(mark), c.agent.shell("cat docs/guide.md")}
			r.begin(steps...)()
			run := r.lastRun()
			first := r.tally(3, nil, nil, "--run", run[:len(run)-2]).Transcript
			if heard := r.Run("", "writ", "doctor", "--all", "--agent", c.agent.name).Stdout; !strings.Contains(heard, "last heard from") {
				t.Errorf("the doctor says\n%s", heard)
			}

			if r.agent.headless = slices.Concat(c.off, c.agent.headless); c.file != "" {
				r.writeHome(c.file, c.text)
			}
			r.begin(steps...)()
			r.expectFile("marker", "ran\n")
			r.tally(0, nil, map[string]int{c.shell: 3}, append(r.secondRun(first, run), "--agent", c.agent.name)...)
		})
	}
}

// secondRun returns the flags that name a run which the ledger lacks, given the one before and its transcript.
func (r *rig) secondRun(first, run string) []string {
	if filepath.Ext(first) == ".db" { // which holds every run
		db, err := sql.Open("sqlite", first)
		writtest.Must(r.T, err)
		defer db.Close()
		writtest.Must(r.T, db.QueryRow("SELECT id FROM session WHERE id != ?", run).Scan(&run))
		return []string{"--run", run}
	}
	pattern := filepath.Join(filepath.Dir(first), "*"+filepath.Ext(first))
	if strings.Contains(filepath.Dir(first), run) {
		pattern = strings.ReplaceAll(first, run, "*")
	}
	paths, _ := filepath.Glob(pattern)
	if paths = slices.DeleteFunc(paths, func(path string) bool { return path == first }); len(paths) != 1 {
		r.T.Fatalf("want one transcript beside %s, got %q", first, paths)
	}
	return []string{"--transcript", paths[0]}
}

func TestCoverageFollowsClaudesSubagentsAndSparesItsSlips(t *testing.T) {
	r := governed(t, claude)
	r.begin(
		mockmodel.Step{Tool: "Read", Args: map[string]any{"path": "no such argument"}},
		mockmodel.Step{Tool: "Agent", Args: map[string]any{"description": "look", "prompt": "look", "run_in_background": false}},
		claude.shell("cat docs/guide.md"), mockmodel.Step{Text: "looked"},
	)()
	r.tally(2, nil, nil, "--run", r.lastRun())
}

func TestCoverageKnowsCodexsGaps(t *testing.T) {
	r := governed(t, codex)
	r.begin(
		codex.shell("cat docs/guide.md"),
		mockmodel.Step{Tool: "write_stdin", Args: map[string]any{"session_id": 1, "chars": "typed\n"}},
		mockmodel.Step{Tool: "apply_patch", Text: "no patch"},
	)()
	r.tally(1, map[string]int{"write_stdin": 1}, nil, "--run", r.lastRun())

	// Newer models call tools from a script.
	config, err := os.ReadFile(filepath.Join(r.Home, ".codex/config.toml"))
	writtest.Must(t, err)
	r.writeHome(".codex/config.toml", strings.Replace(string(config), "gpt-5.5", "gpt-6.1-sol", 1))
	script := mockmodel.Step{Tool: "exec", Text: `text(await tools.exec_command({cmd: "cat docs/guide.md"}));`}
	r.begin(script)()
	r.tally(1, map[string]int{"exec": 1}, nil, "--run", r.lastRun())

	r.agent.headless = append([]string{"--disable", "hooks"}, codex.headless...)
	script.Text += `await tools.apply_patch("*** Begin Patch\n*** Add File: new\n+text\n*** End Patch");`
	r.begin(script)()
	transcripts, _ := filepath.Glob(filepath.Join(r.Home, ".codex/sessions/*/*/*/*.jsonl"))
	r.tally(0, map[string]int{"exec": 1}, map[string]int{"Bash": 1, "apply_patch": 1}, "--agent", "codex", "--transcript", transcripts[len(transcripts)-1])
}
