package git

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"
	"sync"
)

const (
	maxCachedFolders = 4096
	// Beyond this many added by this many deleted files, only exact renames are found.
	renameLimit = "1000"
)

// A Tree is one of a store's. It is safe for concurrent use.
type Tree struct {
	id     string
	reader *treeReader
}

// A treeReader follows paths through trees itself, since cat-file takes a name as a line.
type treeReader struct {
	mu      sync.Mutex
	objects objectReader
	folders map[string]map[string]entry // by tree
}

// Tree returns a tree that Import or Capture gave.
func (s *Store) Tree(id string) *Tree { return &Tree{id: id, reader: &s.reader} }

// Paths returns every file's, sorted.
func (t *Tree) Paths() ([]string, error) {
	if err := checkIDs(t.id); err != nil {
		return nil, err
	}
	ctx, cancel := limited()
	defer cancel()
	output, err := t.reader.objects.git.run(ctx, "", "ls-tree", "-r", "-z", "--name-only", t.id)
	if err != nil {
		return nil, err
	}
	paths := fields(output)
	slices.Sort(paths)
	return paths, nil
}

// Read returns a file's content, where a link leads, or the id of a submodule's commit.
// The error is [fs.ErrNotExist] for no such file, and [ErrTooLarge] past [MaxRead].
func (t *Tree) Read(path string) ([]byte, error) {
	t.reader.mu.Lock()
	defer t.reader.mu.Unlock()
	e := entry{modeTree, t.id}
	for name := range strings.SplitSeq(path, "/") {
		if e.Mode != modeTree {
			e = entry{}
			break
		}
		entries, err := t.reader.folder(e.ID)
		if err != nil {
			return nil, err
		}
		e = entries[name]
	}
	switch e.Mode {
	case "", modeTree:
		return nil, &fs.PathError{Op: "read", Path: path, Err: fs.ErrNotExist}
	case modeSubmodule:
		return []byte(e.ID), nil
	}
	return t.reader.objects.read(context.Background(), "blob", e.ID, MaxRead)
}

func (r *treeReader) folder(tree string) (map[string]entry, error) {
	if entries, known := r.folders[tree]; known {
		return entries, nil
	}
	content, err := r.objects.read(context.Background(), "tree", tree, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	entries, size := map[string]entry{}, len(tree)/2
	for len(content) > 0 {
		about, rest, _ := bytes.Cut(content, []byte{0})
		if len(rest) < size {
			return nil, fmt.Errorf("tree %s is cut short", tree)
		}
		mode, name, _ := strings.Cut(string(about), " ")
		entries[name], content = entry{strings.TrimLeft(mode, "0"), hex.EncodeToString(rest[:size])}, rest[size:]
	}
	if r.folders == nil || len(r.folders) >= maxCachedFolders {
		r.folders = map[string]map[string]entry{}
	}
	r.folders[tree] = entries
	return entries, nil
}

func (r *treeReader) stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.objects.stop()
}

// Diff returns how two of the store's trees differ, sorted by path, with renames found.
func (s *Store) Diff(ctx context.Context, from, to string) ([]Difference, error) {
	if err := checkIDs(from, to); err != nil || from == to {
		return nil, err
	}
	output, err := s.git.run(ctx, "", "diff-tree", "-r", "-z", "--raw", "--find-renames", "-l"+renameLimit, "--ignore-submodules=none", from, to, "--")
	if err != nil {
		return nil, err
	}
	var differences []Difference
	for rest := fields(output); len(rest) >= 2; rest = rest[2:] {
		about := strings.Fields(strings.TrimPrefix(rest[0], ":")) // two modes, two ids and a status
		d := Difference{
			From: rest[1], To: rest[1],
			Link: slices.Contains(about[:2], modeLink), Submodule: slices.Contains(about[:2], modeSubmodule),
		}
		switch about[4][0] {
		case 'A':
			d.From = ""
		case 'D':
			d.To = ""
		case 'R':
			d.To, rest = rest[2], rest[1:]
		}
		differences = append(differences, d)
	}
	slices.SortFunc(differences, func(a, b Difference) int { return strings.Compare(a.Path(), b.Path()) })
	return differences, nil
}
