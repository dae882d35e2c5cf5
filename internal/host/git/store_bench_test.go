//go:build unix

package git

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var benchFiles = flag.Int("files", 5000, "the size of the benchmark's repository")

// BenchmarkStore reports each step's median time, beside that of the git command that is its yardstick.
func BenchmarkStore(b *testing.B) {
	s := newScene(b, "")
	var history strings.Builder
	history.WriteString("commit refs/heads/main\ncommitter A <a@example.com> 1 +0000\ndata 0\nfrom HEAD^0\n")
	for i := range *benchFiles {
		content := strings.Repeat(fmt.Sprintf("a line of file %d\n", i), 60)
		fmt.Fprintf(&history, "M 100644 inline p%d/q%d/f%d.go\ndata %d\n%s\n", i/1000, i/25, i, len(content), content)
	}
	s.must(runner{dir: s.dir}.stream(b.Context(), strings.NewReader(history.String()), nil, "fast-import", "--quiet"))
	s.sh("git reset -q --hard; sleep 2; git status")

	times := map[string][]time.Duration{}
	measure := func(name string, step func()) {
		start := time.Now()
		step()
		times[name] = append(times[name], time.Since(start))
	}
	git := func(args ...string) func() {
		return func() { s.must(exec.Command("git", append([]string{"-C", s.dir}, args...)...).Run()) }
	}
	for b.Loop() {
		s.must(s.store.Close())
		s.home = b.TempDir()
		measure("plain-checkout", git("worktree", "add", "--quiet", "--detach", filepath.Join(s.home, "plain")))
		measure("first", func() {
			s.open()
			s.rebase()
			s.checkout(s.capture().Tree)
		})
		for range 15 {
			measure("git-status", git("status", "--porcelain"))
			measure("unchanged", func() { s.capture() })
		}
		for i := range 5 {
			s.must(os.WriteFile(filepath.Join(s.dir, "p0/q0/f0.go"), fmt.Appendln(nil, s.home, i), 0o644))
			measure("edit", func() {
				tree := s.capture().Tree
				_, err := s.store.Diff(b.Context(), s.base, tree)
				s.must(err)
				s.checkout(tree)
			})
		}
		s.settle()
	}
	b.ReportMetric(0, "ns/op")
	for name, all := range times {
		slices.Sort(all)
		b.ReportMetric(all[len(all)/2].Seconds()*1000, name+"-ms")
	}
}
