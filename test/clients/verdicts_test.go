//go:build unix

package clients

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/test/clients/mockmodel"
)

// mark leaves one line each time that it runs.
const mark = "echo ran >> marker"

func TestAReadGoesThrough(t *testing.T) {
	forEachAgent(t, func(t *testing.T, r *rig) {
		r.try(r.agent.shell("cat docs/guide.md"), "# Guide")
		r.expectStory("decision allow", "result")
		if stops := r.List("log", "--type", "stop"); len(stops) != 1 {
			t.Errorf("want one stop, got %v", stops)
		}
	})
}

func TestADenialStopsTheWholeCommand(t *testing.T) {
	forEachAgent(t, func(t *testing.T, r *rig) {
		heard := r.try(r.agent.shell(mark+"; echo >> ~/.claude/settings.json"), "Writ denied")
		if strings.Contains(heard, "did not run") {
			t.Errorf("the hook was blamed for a denial: %s", heard)
		}
		r.expectFile("marker", "")
		r.expectStory("decision deny")
	})
}

func TestAnApprovedCommandRunsExactlyOnce(t *testing.T) {
	forEachAgent(t, func(_ *testing.T, r *rig) {
		id := r.hold(r.agent.shell(mark))
		r.expectFile("marker", "")

		r.try(r.agent.shell("writ approve "+id), "Writ denied")
		r.Writ("approve", id)
		r.try(r.agent.shell(mark), "")
		r.expectFile("marker", "ran\n")

		r.hold(r.agent.shell(mark))
		r.expectFile("marker", "ran\n")
		r.expectStory(
			"decision review queued", "request",
			"decision deny",
			"answer once operator", "decision review granted", "use operator", "result",
			"decision review queued", "request",
		)
	})
}

func TestTheHookWaitsForAnOperatorWhoIsWatching(t *testing.T) {
	forEachAgent(t, func(t *testing.T, r *rig) {
		r.watch()
		finish := r.begin(r.agent.shell(mark))
		writtest.Eventually(t, "the call is put to a person", func() bool { return len(r.List("pending")) > 0 })
		r.expectFile("marker", "")
		r.Writ("approve", r.onlyRequest())
		finish()
		r.expectFile("marker", "ran\n")
		r.expectStory("decision review waiting", "request", "answer once operator", "decision review granted", "use operator", "result")
	})
}

func TestARejectionsNoteReachesTheModel(t *testing.T) {
	const note = "Use the staging marker."
	forEachAgent(t, func(t *testing.T, r *rig) {
		r.watch()
		finish := r.begin(r.agent.shell(mark))
		writtest.Eventually(t, "the call is put to a person", func() bool { return len(r.List("pending")) > 0 })
		r.Writ("reject", r.onlyRequest(), "--note", note)
		if heard := finish()[0]; !strings.Contains(heard, note) {
			t.Errorf("the model heard %q", heard)
		}
		r.expectFile("marker", "")
		r.expectStory("decision review waiting", "request", "answer reject operator", "decision review rejected")
	})
}

func (r *rig) watch() {
	r.start(r.Command("writ", "watch", "--json"))
	writtest.Eventually(r.T, "the daemon counts the watcher", func() bool {
		return r.List("status")[0]["daemon"].(map[string]any)["watching"] == true
	})
}

func TestAMissingHookBlocks(t *testing.T) {
	for _, agent := range []realAgent{claude, codex} {
		t.Run(agent.name, func(t *testing.T) {
			r := ungoverned(t, agent)
			bin := filepath.Join(t.TempDir(), "Ann's tools")
			writtest.Must(t, os.CopyFS(bin, os.DirFS(r.Bin)))
			if out := r.Run("", filepath.Join(bin, "writ"), "init", "--yes", "--agent", agent.name); out.Exit != 0 {
				t.Fatalf("%+v", out)
			}
			r.try(r.agent.shell("cat docs/guide.md"), "# Guide")

			writtest.Must(t, os.Remove(filepath.Join(bin, "writ-hook")))
			r.try(r.agent.shell(mark), "The Writ hook did not run")
			r.expectFile("marker", "")

			r.Writ("uninstall")
			r.try(r.agent.shell(mark), "")
			r.expectFile("marker", "ran\n")
		})
	}
}

func TestClaudesFileTools(t *testing.T) {
	r := governed(t, claude)
	read := func(name string) mockmodel.Step {
		return mockmodel.Step{Tool: "Read", Args: map[string]any{"file_path": filepath.Join(r.Project, name)}}
	}
	write := mockmodel.Step{Tool: "Write", Args: map[string]any{"file_path": filepath.Join(r.Project, "marker"), "content": "ran\n"}}

	r.try(read("docs/guide.md"), "# Guide")
	id := r.hold(write)
	r.expectFile("marker", "")
	r.Writ("approve", id)
	r.try(write, "")
	r.expectFile("marker", "ran\n")
	r.hold(read(".env"))
}

func TestAPatchNeedsOneApprovalInEitherForm(t *testing.T) {
	const patch = "*** Begin Patch\n*** Update File: src/app.py\n@@\n+print('$ran')\n*** End Patch\n"
	const before, after = "print('hello')\n", "print('hello')\nprint('$ran')\n"
	for name, form := range map[string]struct {
		step   mockmodel.Step
		second []string
	}{
		"tool":     {mockmodel.Step{Tool: "apply_patch", Text: patch}, nil},
		"command":  {codex.shell("apply_patch <<'E'\n" + patch + "E"), []string{"decision review continued"}},
		"after cd": {codex.shell("cd src && apply_patch <<'E'\n" + strings.Replace(patch, "src/", "", 1) + "E"), []string{"decision review continued"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := governed(t, codex)
			id := r.hold(form.step)
			r.expectFile("src/app.py", before)
			r.Writ("approve", id)
			r.try(form.step, "Success")
			r.hold(form.step)
			r.expectFile("src/app.py", after)

			story := []string{"decision review queued", "request", "answer once operator", "decision review granted", "use operator"}
			r.expectStory(append(append(story, form.second...), "result", "decision review queued", "request")...)
		})
	}
}

func TestCodexCannotMoveItsWorkspace(t *testing.T) {
	r := governed(t, codex)
	elsewhere := filepath.Join(r.Home, "Documents")
	r.hold(mockmodel.Step{Tool: "exec_command", Args: map[string]any{"cmd": "cat notes.txt", "workdir": elsewhere}})
}

func TestInitLeavesCodexsTrustToTheUser(t *testing.T) {
	r := ungoverned(t, codex)
	if out := r.Writ("init", "--yes"); !strings.Contains(out, "Codex does not trust the hooks yet") {
		t.Errorf("init said:\n%s", out)
	}
	config, err := os.ReadFile(filepath.Join(r.Home, ".codex/config.toml"))
	if err != nil || strings.Contains(string(config), "trust") {
		t.Errorf("%v\n%s", err, config)
	}
}
