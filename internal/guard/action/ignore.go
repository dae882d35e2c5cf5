package action

import (
	"bytes"
	"io"
	"path/filepath"
	"slices"
)

// worthPruning is the size of walk at which asking git costs less than going on.
const worthPruning = 2000

// withoutSkipped drops the stops that a program which obeys ignore rules, as
// ripgrep does, would leave out. There a "!" rule brings back even a hidden file.
func (w *walk) withoutSkipped(level []stop) []stop {
	hidden := func(at stop) bool { return w.SkipsHidden && filepath.Base(at.rel)[0] == '.' }
	matters := func(at stop) bool { return at.finding != nil || hidden(at) || w.names > worthPruning }
	if !w.SkipsIgnored || !slices.ContainsFunc(level, matters) {
		return level
	}
	paths := []string{w.root}
	for _, at := range level {
		if !at.unruly {
			paths = append(paths, at.path)
		}
	}
	rules, err := w.scene.Git.Ignored(w.root, paths)
	// Git ignores all that is in an ignored folder, but a search that is sent there does not.
	if err != nil || rules[w.root] {
		return level
	}
	return slices.DeleteFunc(level, func(at stop) bool {
		ignored, matched := rules[at.path]
		return !at.unruly && (ignored || !matched && hidden(at))
	})
}

// otherIgnoreFiles outrank .gitignore in ripgrep, and git does not read them.
var otherIgnoreFiles = []string{".ignore", ".rgignore"}

// overrides reports whether a file could bring back what git ignores.
func (w *walk) overrides(dir, name string) bool {
	if !slices.Contains(otherIgnoreFiles, name) {
		return false
	}
	path := filepath.Join(dir, name)
	info, err := w.scene.Files.Lstat(path)
	if err != nil {
		return false
	}
	if !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return true
	}
	file, err := w.scene.Files.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	rules, err := io.ReadAll(file)
	return err != nil || bytes.ContainsRune(rules, '!')
}

func (w *walk) overriddenAbove() bool {
	for dir := w.root; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		if slices.ContainsFunc(otherIgnoreFiles, func(name string) bool { return w.overrides(dir, name) }) {
			return true
		}
	}
	return false
}
