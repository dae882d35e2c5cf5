package git

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

const (
	keptBases    = 4
	keptCaptures = 8
	sweepEvery   = 16 // new trees
	maxPacks     = 4
)

// A retention is the trees that a store keeps whole, the last used first.
type retention struct {
	Bases, Captures []string
	SinceSweep      int
}

func readRetention(path string) retention {
	var r retention
	if json.Unmarshal([]byte(readPlain(path)), &r) != nil {
		return retention{}
	}
	return r
}

// promote puts a tree first among at most limit, and reports whether that changed anything.
func promote(trees *[]string, tree string, limit int) bool {
	if tree == "" || len(*trees) > 0 && (*trees)[0] == tree {
		return false
	}
	others := slices.DeleteFunc(*trees, func(other string) bool { return other == tree })
	*trees = append([]string{tree}, others[:min(len(others), limit-1)]...)
	return true
}

// keep notes the use of a base and of a captured tree, and now and then drops what no kept tree needs.
func (s *Store) keep(ctx context.Context, base, captured string) error {
	newBase, newCapture := promote(&s.kept.Bases, base, keptBases), promote(&s.kept.Captures, captured, keptCaptures)
	if !newBase && !newCapture {
		return nil
	}
	s.kept.SinceSweep = (s.kept.SinceSweep + 1) % sweepEvery
	content, err := json.Marshal(s.kept)
	if err != nil {
		return err
	}
	if err := s.place(s.path("git", "kept"), content); err != nil || s.kept.SinceSweep > 0 {
		return err
	}
	return s.sweep(ctx)
}

// place writes a file of the git folder so that it is never seen in part.
func (s *Store) place(path string, content []byte) error {
	temp := s.path("git", "tmp_file")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(temp, content, 0o600); err != nil {
		return err
	}
	return os.Rename(temp, path)
}

func (s *Store) sweep(ctx context.Context) error {
	s.reader.stop() // it holds packs open
	s.listings = nil
	if err := os.RemoveAll(s.path("git", "refs", "kept")); err != nil {
		return err
	}
	for i, tree := range slices.Concat(s.kept.Bases, s.kept.Captures) {
		if err := s.place(s.path("git", "refs", "kept", strconv.Itoa(i)), []byte(tree+"\n")); err != nil {
			return err
		}
	}
	if err := s.emptyIndex(); err != nil {
		return err
	}
	entries, err := os.ReadDir(s.path("git", "objects", "pack"))
	if err != nil {
		return err
	}
	if len(slices.DeleteFunc(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) != ".pack" })) > maxPacks {
		if _, err := s.git.run(ctx, "", "repack", "-a", "-d", "-n", "--quiet", "--window=0", "--no-write-bitmap-index"); err != nil {
			return err
		}
	}
	_, err = s.git.run(ctx, "", "prune", "--expire=now")
	return err
}
