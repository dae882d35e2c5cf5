package invariant

import (
	"errors"
	"io/fs"
	"sync"

	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/source"
	"github.com/writ/writ/internal/host/git"
)

// A tree remembers its listing, and the small files that many imports ask about.
type tree struct {
	change.Tree
	paths   func() ([]string, error)
	looked  map[string][]byte // nil for no such file
	aliases map[string]aliases
	err     error // the first fault in a look
}

func newTree(t change.Tree) *tree {
	return &tree{Tree: t, paths: sync.OnceValues(func() ([]string, error) { return t.Paths() }), looked: map[string][]byte{}, aliases: map[string]aliases{}}
}

func (t *tree) file(path string) (*source.File, error) {
	data, err := t.Read(path)
	if err != nil {
		return nil, err
	}
	return source.Read(path, data), nil
}

// look returns a file that may well not be there, or nil.
func (t *tree) look(path string) []byte {
	data, seen := t.looked[path]
	if !seen {
		var err error
		if data, err = t.Read(path); err == nil || errors.Is(err, git.ErrTooLarge) {
			data = append([]byte{}, data...)
		} else if !errors.Is(err, fs.ErrNotExist) && t.err == nil {
			t.err = err
		}
		t.looked[path] = data
	}
	return data
}
