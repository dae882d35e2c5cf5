package action

import (
	"bytes"
	"io"
	"path/filepath"
	"slices"
	"unicode/utf8"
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

// ignoreFiles maps each file of rules to the marks that stop git from predicting
// ripgrep. The last two outrank .gitignore, and git does not read them.
var ignoreFiles = map[string][]string{
	".gitignore":        readDifferently,
	".git/info/exclude": readDifferently,
	".ignore":           {"!"},
	".rgignore":         {"!"},
}

var readDifferently = []string{"\uFEFF", "{", "[[:"}

// overrides reports whether a file could let through what git ignores.
func (w *walk) overrides(dir, name string) bool {
	if name == ".git" {
		name += "/info/exclude"
	}
	marks := ignoreFiles[name]
	if marks == nil {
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
	return err != nil || !utf8.Valid(rules) || slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(rules, []byte(mark)) })
}

func (w *walk) overriddenAbove() bool {
	for dir := w.root; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		for name := range ignoreFiles {
			if w.overrides(dir, name) {
				return true
			}
		}
	}
	return false
}
