//go:build unix

package undo

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// BenchmarkSnapshot alternates with git on one tree, so that both meet the same
// noise. It reports medians, and each as a share of git's.
func BenchmarkSnapshot(b *testing.B) {
	for _, files := range []int{5_000, 100_000} {
		b.Run(fmt.Sprint(files, "_files"), func(b *testing.B) {
			f := newFixture(b)
			f.fill(files)
			// Git keeps its index and objects apart, as a rival's snapshots would.
			const git = "export GIT_DIR=../rival/.git GIT_WORK_TREE=.; git add -A && git write-tree"
			f.sh("git add -A; git commit -qm files; mkdir node_modules; echo x > .env; git init -q ../rival; " + git)
			times, edits := map[string][]time.Duration{}, 0
			measure := func(name string, work func()) {
				edits++
				f.must(os.WriteFile(f.path("a"), fmt.Append(nil, edits), 0o644))
				start := time.Now()
				work()
				times[name] = append(times[name], time.Since(start))
			}
			after := func() { f.After(f.run, fmt.Sprint(f.calls)) }
			measure("first", func() { f.begin() })
			for b.Loop() {
				measure("git", func() { f.sh(git) })
				f.end()
				measure("before", func() { f.begin() })
				measure("back-to-back", func() { after(); f.begin() })
				measure("two-walks", func() { f.end(); f.begin() })
				f.end()
				measure("edit", func() { f.begin("a") })
				f.end()
				f.restart()
				measure("restarted", func() { f.begin() })
			}
			median := func(name string) float64 {
				return slices.Sorted(slices.Values(times[name]))[len(times[name])/2].Seconds() * 1000
			}
			for name := range times {
				b.ReportMetric(median(name), name+"-ms")
			}
			for _, name := range []string{"before", "back-to-back", "two-walks"} {
				b.ReportMetric(median(name)/median("git"), name+"/git")
			}
		})
	}
}

func (f *fixture) fill(files int) {
	for i := range files {
		dir := f.path(fmt.Sprintf("src/%d/%d", i/1000, i/20%50))
		if i%20 == 0 {
			f.must(os.MkdirAll(dir, 0o755))
		}
		f.must(os.WriteFile(fmt.Sprintf("%s/file%d.go", dir, i), []byte(strings.Repeat(fmt.Sprintln("line", i), 100)), 0o644))
	}
}
