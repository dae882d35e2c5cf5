package undo

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/internal/host/git"
	"github.com/writ/writ/internal/host/snapshot"
)

// A workspace is one work tree and its store, used by one caller at a time.
type workspace struct {
	root string
	dir  string // of the store

	mu    sync.Mutex
	store *snapshot.Store // nil while it is idle
	used  time.Time
	swept int64 // the store's size when it was last pruned

	// Where git keeps this work tree's state, and what it shares with others.
	ownGit, commonGit string
	standings         git.Standings
	doubtful          []string // what the last whole walk had to ask git about
	kept              *kept    // nil until it is recalled
}

func newWorkspace(root, stores string) *workspace {
	return &workspace{root: root, dir: filepath.Join(stores, canon.Digest("writ snapshot store", []byte(root))[:24])}
}

// edition tells one build from another, whose tables of secrets may differ.
var edition = sync.OnceValue(func() string {
	program, _ := os.Executable()
	if info, err := os.Stat(program); err == nil {
		return fmt.Sprint(program, info.Size(), info.ModTime().UnixNano())
	}
	return time.Now().String()
})

func (w *workspace) use(now time.Time, work func(*workspace) error) (err error) {
	if w.store == nil {
		if w.store, err = snapshot.Open(w.dir, edition()); err != nil {
			return err
		}
	}
	w.used = now
	// A store that cannot be synced checks itself when it is next opened.
	if err = work(w); err != nil && w.store != nil && w.store.Sync() != nil {
		_ = w.release()
	}
	return err
}

func (w *workspace) release() error {
	store := w.store
	if store == nil {
		return nil
	}
	w.store, w.standings, w.doubtful = nil, git.Standings{}, nil
	return store.Close()
}

// roots returns the workspace, and the folders outside it that hold its git state.
func (w *workspace) roots() []string {
	// If an action breaks the pointer, what it did to those folders must still be seen.
	if own, common, ok := git.StateFolders(w.root); ok || w.ownGit == "" {
		w.ownGit, w.commonGit = own, common
	}
	roots := []string{w.root}
	for _, dir := range []string{w.ownGit, w.commonGit} {
		if !fspath.Within(w.root, dir) {
			roots = append(roots, dir)
		}
	}
	return roots
}

// changes returns the differences between two snapshots that a person would call changes.
func (w *workspace) changes(from, to snapshot.Hash) ([]snapshot.Change, error) {
	changes, err := w.store.Diff(from, to)
	return slices.DeleteFunc(changes, func(c snapshot.Change) bool {
		return c.From.Kind == snapshot.Absent && c.To.Kind == snapshot.Rebuilt || w.same(c.Path, c.From, c.To)
	}), err
}

// same sees through the file times in git's index, which a mere `git status` rewrites.
func (w *workspace) same(at snapshot.Path, a, b snapshot.Entry) bool {
	if same := a.Same(b); same || path.Base(at.Rel) != "index" || a.Kind != snapshot.File || b.Kind != snapshot.File || a.Mode != b.Mode {
		return same
	}
	first, firstErr := w.store.Content(a)
	second, secondErr := w.store.Content(b)
	return errors.Join(firstErr, secondErr) == nil && git.SameStaged(first, second)
}

// locate turns the files of an edit into paths that can be reached without
// following a link. A tool may replace a link or write through it, so both count.
func locate(root string, files []string) ([]snapshot.Path, error) {
	disk := action.Scene{Files: action.Disk{}}
	var paths []snapshot.Path
	for _, file := range files {
		if !filepath.IsAbs(file) {
			return nil, fmt.Errorf("cannot snapshot %s: the path is not absolute", file)
		}
		named := filepath.Join(disk.Resolve("", filepath.Dir(file)), filepath.Base(file))
		for _, target := range slices.Compact([]string{named, disk.Resolve("", file)}) {
			base := root
			if !fspath.Within(root, target) {
				base = existingAbove(target)
			}
			at := snapshot.Path{Root: base}
			if rel, _ := filepath.Rel(base, target); rel != "." {
				at.Rel = filepath.ToSlash(rel)
			}
			paths = append(paths, at)
		}
	}
	return paths, nil
}

func existingAbove(file string) string {
	for {
		file = filepath.Dir(file)
		if _, err := os.Lstat(file); err == nil || file == filepath.Dir(file) {
			return file
		}
	}
}
