//go:build unix

package undo

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/writ/writ/internal/writtest"
)

// TestRandomEdits checks that each undo gives back exactly the tree that its
// step began with, and that undoing the undos gives back each later one.
func TestRandomEdits(t *testing.T) {
	writtest.Long(t)
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			f, random := newFixture(t), rand.New(rand.NewPCG(seed, 0))
			pictures := []picture{f.picture()}
			for range 8 {
				f.begin()
				for range 1 + random.IntN(25) {
					f.editAtRandom(random)
				}
				f.After(f.run, fmt.Sprint(f.calls))
				if now := f.picture(); !maps.Equal(now, pictures[len(pictures)-1]) {
					pictures = append(pictures, now)
				}
				[]func(){f.restart, f.crash, f.end, func() {}}[random.IntN(4)]()
			}

			var undos []string
			for _, want := range slices.Backward(pictures[:len(pictures)-1]) {
				undos = append(undos, f.undo(Request{}))
				f.looksLike(want)
			}
			f.refuses(Request{}, ErrNothing)
			for i, id := range slices.Backward(undos) {
				f.undo(Request{ID: id})
				f.looksLike(pictures[len(undos)-i])
			}
			f.undo(Request{Run: true})
			f.looksLike(pictures[0])
		})
	}
}

// editAtRandom draws on few names, so that edits collide. Many fail, which is no matter.
func (f *fixture) editAtRandom(random *rand.Rand) {
	pick := func() string {
		path := f.root
		for range 1 + random.IntN(3) {
			path = filepath.Join(path, []string{"a", "a.b", "a-b", "src", "build"}[random.IntN(5)])
		}
		return path
	}
	path, content := pick(), fmt.Appendf(nil, "%03d\n", random.IntN(5))
	switch random.IntN(9) {
	case 0:
		_ = os.MkdirAll(path, 0o755)
	case 1:
		_ = os.RemoveAll(path)
	case 2:
		_ = os.Rename(path, pick())
	case 3:
		_ = os.Symlink(pick(), path)
	case 4:
		_ = os.Chmod(path, 0o700|os.FileMode(random.IntN(0o100)))
	case 5: // an edit that leaves the size and the modification time as they were
		if info, err := os.Stat(path); err == nil {
			_ = os.WriteFile(path, content, 0)
			_ = os.Chtimes(path, info.ModTime(), info.ModTime())
		}
	default:
		_ = os.MkdirAll(filepath.Dir(path), 0o750)
		_ = os.WriteFile(path, content, 0o644)
	}
}
