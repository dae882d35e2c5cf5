package action

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/host/fspath"
)

const (
	// maxSearched bounds the names looked at to clear one search.
	maxSearched = 1_000_000
	// maxFindings is enough to show a person why a search is held.
	maxFindings = 8
)

// A Search is a recursive read of file contents.
type Search struct {
	Dir, Path string // as in Access

	SkipsHidden  bool // leaves out names that start with a dot
	SkipsIgnored bool // leaves out what git ignores
	FollowsLinks bool // follows the symbolic links that it meets

	// Skips reports whether the program would leave out this file or folder.
	// The path is relative to the search's root. It may be nil.
	Skips func(rel string, isDir bool) bool
}

// Search returns the effects of a recursive search: the read of its root, and
// each kind of thing it would pass through that is not a plain read.
func (s *Scene) Search(q Search) []Effect {
	root, ok := s.Touch(Access{Kind: Read, Dir: q.Dir, Path: q.Path, Recursive: true})
	if !ok {
		return nil
	}
	if root.Kind != Read || root.Zone != Workspace {
		// No rule allows this by default, so it is not worth a walk of the disk.
		if fspath.Within(root.Target, s.Home) {
			root.Kind, root.Note = Secret, "a home folder holds keys and tokens"
			root = root.With(Incidental)
		}
		return []Effect{root}
	}
	w := walk{scene: s, Search: q, root: root.Target, linked: map[string]bool{}}
	if err := w.run(); err != nil {
		w.found = append(w.found, Effect{Kind: Unknown, Target: root.Target, Note: err.Error()})
	}
	return append([]Effect{root}, w.found...)
}

// A walk looks for what a search would meet. It goes a level at a time, so that
// git can be asked about a whole level at once.
type walk struct {
	Search
	scene  *Scene
	root   string
	linked map[string]bool // folders reached through a link, which may form a cycle
	names  int
	found  []Effect
}

// A stop is a folder still to be listed, or a finding still to be confirmed.
type stop struct {
	path, rel string
	finding   *Effect
	// unruly is set where git's ignore rules no longer predict the program's.
	unruly bool
}

func (w *walk) run() error {
	level := []stop{{path: w.root, unruly: w.SkipsIgnored && w.overriddenAbove()}}
	for len(level) > 0 {
		var next []stop
		for _, at := range level {
			if at.finding == nil {
				next = w.list(at, next)
			} else if len(w.found) < maxFindings || at.finding.Has(Guard) {
				w.found = append(w.found, *at.finding)
			}
			if w.names > maxSearched {
				return errors.New("too many files to check for secrets")
			}
		}
		level = w.withoutSkipped(next)
	}
	return nil
}

func (w *walk) list(dir stop, next []stop) []stop {
	// What Writ cannot list, the search cannot list either.
	entries, _ := w.scene.Files.ReadDir(dir.path)
	w.names += len(entries)
	unruly := dir.unruly || w.SkipsIgnored && slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return e.Name() == ".git" && dir.path != w.scene.Workspace || w.overrides(dir.path, e.Name())
	})
	// Elsewhere a plain file can be judged by its name alone.
	telling := secretPlaces.below(dir.path) != nil || holdsAny(dir.path, w.scene.Private)
	for _, entry := range entries {
		name := entry.Name()
		isLink := entry.Type()&fs.ModeSymlink != 0
		switch {
		case w.SkipsHidden && name[0] == '.' && (!w.SkipsIgnored || name == ".git"):
		case isLink && !w.FollowsLinks:
		case isLink || entry.IsDir() || telling || secretName(strings.ToLower(name)):
			at := stop{path: filepath.Join(dir.path, name), rel: path.Join(dir.rel, name), unruly: unruly || isLink}
			if w.judge(&at, entry) {
				next = append(next, at)
			}
		}
	}
	return next
}

// judge reports whether a name is a finding or a folder to go into.
func (w *walk) judge(at *stop, entry fs.DirEntry) bool {
	met, isDir := at.path, entry.IsDir()
	if entry.Type()&fs.ModeSymlink != 0 {
		at.path = w.scene.Resolve("", met)
		info, err := w.scene.Files.Lstat(at.path)
		if isDir = err == nil && info.IsDir(); isDir && w.linked[at.path] {
			return false
		}
		w.linked[at.path] = true
	}
	if w.Skips != nil && w.Skips(at.rel, isDir) {
		return false
	}
	e := Effect{Kind: Read, Target: at.path, Zone: w.scene.Zone(at.path), Note: "the search would pass through it"}
	e = w.scene.judgeRead(e, Access{}, met)
	// A folder named .env is a Python environment, not a secret.
	if e.Kind == Secret && (!isDir || secretPlaces.cover(at.path)) || e.Has(Guard) || e.Zone != Workspace {
		e = e.With(Incidental)
		at.finding = &e
		return true
	}
	return isDir
}
