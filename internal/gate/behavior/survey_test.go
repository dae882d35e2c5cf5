package behavior_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/gate/behavior"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/writtest"
)

func TestInstalled(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"py/pyvenv.cfg", ".direnv/python-3/pyvenv.cfg", "dist/node_modules/a", "mix.exs"} {
		guardtest.WriteFile(t, filepath.Join(dir, name), "")
	}
	got := behavior.Installed(dir, strings.Fields(`web/node_modules/ py/ py/bin/ .direnv/ dist/ target/ .env src/app.egg-info/ .yarn/cache/
		.pnp.cjs deps/ web/deps/ vendor/__pycache__/ vendor/x/a.o ../node_modules/`))
	if want := strings.Fields(".direnv/python-3 .pnp.cjs .yarn/cache deps py src/app.egg-info web/node_modules"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSurvey(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs links and modes")
	}
	dir := t.TempDir()
	t.Chdir(dir)
	survey := func(previous *behavior.Manifest) *behavior.Manifest {
		m, err := behavior.Survey(dir, []string{"node_modules/", "web/node_modules", "vendor"}, previous)
		writtest.Must(t, err)
		return m
	}
	const file = "node_modules/a/index.js"
	guardtest.WriteFile(t, file, "one")
	guardtest.WriteFile(t, "outside/file", "one")
	writtest.Must(t, os.Symlink("../outside", "node_modules/link"))
	time.Sleep(50 * time.Millisecond) // so that stamps are relied on
	writtest.Must(t, survey(nil).Save("manifest"))
	approved, err := behavior.LoadManifest("manifest")
	writtest.Must(t, err)
	differs := func(detail string) string {
		t.Helper()
		now := survey(approved)
		found := behavior.Changed(approved, now)
		if len(found) != 1 || found[0].Detail != detail || now.Digest() == approved.Digest() || now.Digest() != survey(nil).Digest() {
			t.Fatalf("want %q, got %+v", detail, found)
		}
		return found[0].Waiver
	}
	if disturbed := behavior.Disturbed(approved, survey(approved)); len(disturbed) > 0 {
		t.Errorf("untouched, yet disturbed: %q", disturbed)
	}

	info, err := os.Stat(file)
	writtest.Must(t, err)
	guardtest.WriteFile(t, file, "two")
	writtest.Must(t, os.Chtimes(file, info.ModTime(), info.ModTime()))
	first := differs("changed " + file)
	guardtest.WriteFile(t, file, "six")
	if differs("changed "+file) == first {
		t.Error("one waiver covers two contents")
	}

	guardtest.WriteFile(t, file, "one")
	if disturbed := behavior.Disturbed(approved, survey(approved)); !slices.Equal(disturbed, []string{"node_modules"}) {
		t.Errorf("changed and put back: %q", disturbed)
	}
	for _, name := range []string{"node_modules/.cache/x", "node_modules/a/__pycache__/x", "web/node_modules/.vite/x", "outside/file"} {
		guardtest.WriteFile(t, name, "new")
	}
	if now := survey(approved); now.Digest() != approved.Digest() || behavior.Changed(approved, now) != nil {
		t.Errorf("the same content differs: %+v", behavior.Changed(approved, now))
	}

	writtest.Must(t, os.Chmod(file, 0o755))
	writtest.Must(t, os.Remove("node_modules/link"))
	guardtest.WriteFile(t, "node_modules/a/.cache/x\n", "")
	differs("added \"node_modules/a/.cache/x\\n\"\nchanged " + file + "\nremoved node_modules/link")

	writtest.Must(t, os.Truncate("manifest", 100))
	if _, err := behavior.LoadManifest("manifest"); err == nil {
		t.Error("loaded half a manifest")
	}
}

// fill makes 50,000 files of 2 kB, in 2,500 folders.
func fill(b *testing.B, dir string) {
	for i := range 50_000 {
		guardtest.WriteFile(b, fmt.Sprintf("%s/p%d/%d.js", dir, i/20, i), strings.Repeat("x", 2000))
	}
}

func BenchmarkSurvey(b *testing.B) {
	dir, folders := b.TempDir(), []string{"node_modules"}
	fill(b, dir+"/node_modules")
	time.Sleep(50 * time.Millisecond)
	known, err := behavior.Survey(dir, folders, nil)
	writtest.Must(b, err)
	for name, previous := range map[string]*behavior.Manifest{"cold": nil, "warm": known} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := behavior.Survey(dir, folders, previous)
				writtest.Must(b, err)
			}
		})
	}
}
