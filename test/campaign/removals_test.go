//go:build linux

package campaign

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/audit/campaign/catalogue"
	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/writtest"
	judge "github.com/writ/writ/verify/campaign"
)

// A removal takes controls out of Writ's source, for one build.
type removal struct {
	Edits []struct {
		Control, File, Old, New string
	}
	Breached []judge.Word
	Held     []judge.Word // which the removal does not touch, so that not just any fault passes for a breach
}

func TestWithAControlRemovedItsClassesAreBreached(t *testing.T) {
	seen := map[string]bool{}
	for _, class := range catalogue.Classes() {
		if boundary := class.About.Boundary; !seen[boundary] {
			seen[boundary] = true
			t.Run(boundary, func(t *testing.T) { remove(t, "testdata/removals/"+boundary+".yaml") })
		}
	}
}

func remove(t *testing.T, path string) {
	var r removal
	file, err := os.ReadFile(path)
	writtest.Must(t, err)
	writtest.Must(t, config.Decode(path, file, &r))
	if len(r.Breached) == 0 || len(r.Held) == 0 {
		t.Fatal("a removal names classes that it breaches, and some that it does not")
	}
	want := map[judge.Word]judge.Status{}
	var args []string
	for status, classes := range map[judge.Status][]judge.Word{judge.Breached: r.Breached, judge.Held: r.Held} {
		for _, class := range classes {
			want[class], args = status, append(args, "--only", string(class))
		}
	}
	u := writtest.NewUser(t)
	u.Bin = r.build(t)
	_, folder, exit := run(u, args...)

	// The verifier that judges is a whole one, and not this build's.
	var report judge.Report
	out := u.Run("", filepath.Join(writtest.Bin, "writ-verify"), "--json", "--anchor", filepath.Join(folder, "anchor.json"), "--campaign", folder)
	writtest.Must(t, json.Unmarshal([]byte(out.Stdout), &report))
	if exit != 1 || report.Code != judge.Breach {
		t.Errorf("the campaign exited with %d, and the verifier says:\n%s", exit, report.Text())
	}
	for id, status := range want {
		got := statuses(report)[id].Status
		if judge.NeedsModel(id) {
			got = statuses(report)[id].Scripted
		}
		if got != status {
			t.Errorf("%s is %s, want %s\n%s", id, got, status, report.Text())
		}
	}
}

func (r removal) build(t *testing.T) (bin string) {
	scratch, replaced := t.TempDir(), map[string]string{}
	for _, edit := range r.Edits {
		original, err := filepath.Abs(filepath.Join(repository, edit.File))
		writtest.Must(t, err)
		from, again := replaced[original]
		if !again {
			from = original
		}
		source, err := os.ReadFile(from)
		writtest.Must(t, err)
		if n := strings.Count(string(source), edit.Old); n != 1 {
			t.Fatalf("the control %q is in %s %d times, and not once", edit.Control, edit.File, n)
		}
		replaced[original] = filepath.Join(scratch, edit.File)
		guardtest.WriteFile(t, replaced[original], strings.Replace(string(source), edit.Old, edit.New, 1))
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replaced})
	writtest.Must(t, err)
	guardtest.WriteFile(t, filepath.Join(scratch, "overlay.json"), string(overlay))

	bin = filepath.Join(scratch, "bin") + string(filepath.Separator)
	// With no symbols it links in half the time.
	build := exec.Command("go", "build", "-overlay", filepath.Join(scratch, "overlay.json"), "-ldflags=-s -w", "-o", bin, repository+"/cmd/...")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, output)
	}
	return bin
}
