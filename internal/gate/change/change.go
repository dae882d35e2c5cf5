// Package change is what the gate's checks look at: two exact trees, and how they differ.
package change

import (
	"io/fs"
	"maps"
	"slices"

	"github.com/writ/writ/internal/host/git"
)

// A Tree is a set of files that does not change. Paths are from its top, with slashes.
type Tree interface {
	// Paths returns every file's, sorted. It is slow for a large tree.
	Paths() ([]string, error)
	// Read returns a file's content, or where a link leads. The error is
	// [fs.ErrNotExist] for no such file, and [git.ErrTooLarge] past [git.MaxRead].
	Read(path string) ([]byte, error)
}

// A Change is all that was done since the base.
type Change struct {
	Base, Head Tree
	Files      []git.Difference // sorted by path
}

// Texts is a tree in memory.
type Texts map[string]string

// Paths implements [Tree].
func (t Texts) Paths() ([]string, error) { return slices.Sorted(maps.Keys(t)), nil }

// Read implements [Tree].
func (t Texts) Read(path string) ([]byte, error) {
	text, ok := t[path]
	if !ok {
		return nil, fs.ErrNotExist
	}
	return []byte(text), nil
}

// Between returns the change from one tree in memory to another. It sees no renames.
func Between(base, head Texts) Change {
	c, both := Change{Base: base, Head: head}, Texts{}
	maps.Copy(both, base)
	maps.Copy(both, head)
	for _, path := range slices.Sorted(maps.Keys(both)) {
		before, was := base[path]
		after, is := head[path]
		switch {
		case !was:
			c.Files = append(c.Files, git.Difference{To: path})
		case !is:
			c.Files = append(c.Files, git.Difference{From: path})
		case before != after:
			c.Files = append(c.Files, git.Difference{From: path, To: path})
		}
	}
	return c
}
