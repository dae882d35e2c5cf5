package git

import (
	"bytes"
	"compress/zlib"
	"context"
	"encoding/hex"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/writ/writ/internal/host/fspath"
)

// The modes of a tree's entries.
const (
	modeFile       = "100644"
	modeExecutable = "100755"
	modeLink       = "120000"
	modeSubmodule  = "160000"
	modeTree       = "40000"
)

const keptListings = 3

// An entry is what a tree or an index holds at one path. It is zero for nothing.
type entry struct{ Mode, ID string }

// indexInfo is the entry as `update-index -z --index-info` reads it.
func (e entry) indexInfo(path string) string { return e.Mode + " " + e.ID + "\t" + path + "\x00" }

// A listing is a whole tree in memory. It never changes once made.
type listing struct {
	id      string
	files   map[string]entry
	folders map[string]string // their trees' ids, by path with a slash at the end
}

func (s *Store) list(ctx context.Context, tree string) (*listing, error) {
	if i := slices.IndexFunc(s.listings, func(l *listing) bool { return l.id == tree }); i >= 0 {
		return s.remember(s.listings[i]), nil
	}
	if err := checkIDs(tree); err != nil {
		return nil, err
	}
	output, err := s.git.run(ctx, "", "ls-tree", "-r", "-t", "-z", tree)
	if err != nil {
		return nil, err
	}
	lines := fields(output)
	l := &listing{id: tree, files: make(map[string]entry, len(lines)), folders: map[string]string{"": tree}}
	for _, line := range lines {
		about, name, _ := strings.Cut(line, "\t")
		mode, id := about[:6], about[strings.LastIndexByte(about, ' ')+1:]
		parent, _ := path.Split(name)
		if _, twice := l.files[name]; twice || l.folders[name+"/"] != "" || l.folders[parent] == "" || !validPath(name) {
			return nil, fmt.Errorf("tree %s cannot be checked out, because of %q", tree, name)
		}
		if mode == "0"+modeTree {
			l.folders[name+"/"] = id
		} else {
			l.files[name] = entry{mode, id}
		}
	}
	return s.remember(l), nil
}

func (s *Store) remember(l *listing) *listing {
	others := slices.DeleteFunc(s.listings, func(other *listing) bool { return other.id == l.id })
	s.listings = append([]*listing{l}, others[:min(len(others), keptListings-1)]...)
	return l
}

// validPath reports whether a path stays inside a work tree and outside any git folder.
func validPath(path string) bool {
	for name := range strings.SplitSeq(path, "/") {
		if name == "" || name == "." || name == ".." || strings.EqualFold(name, ".git") {
			return false
		}
	}
	return true
}

// writeTree makes the tree of these files, whose blobs the store has.
func (s *Store) writeTree(files map[string]entry) (*listing, error) {
	paths := slices.Sorted(maps.Keys(files)) // the order of full paths is also that of each tree's entries
	l := &listing{files: files, folders: map[string]string{}}
	if _, err := s.writeFolder(l, "", paths); err != nil {
		return nil, err
	}
	l.id = l.folders[""]
	return s.remember(l), nil
}

// writeFolder takes the paths below a folder from the start of a sorted list, and returns the rest.
func (s *Store) writeFolder(l *listing, folder string, paths []string) (rest []string, err error) {
	var content []byte
	for len(paths) > 0 && strings.HasPrefix(paths[0], folder) {
		name, _, deeper := strings.Cut(paths[0][len(folder):], "/")
		e := l.files[paths[0]]
		if !deeper {
			paths = paths[1:]
		} else {
			if _, clash := l.files[folder+name]; clash {
				return nil, fmt.Errorf("%q is both a file and a folder", folder+name)
			}
			if paths, err = s.writeFolder(l, folder+name+"/", paths); err != nil {
				return nil, err
			}
			e = entry{modeTree, l.folders[folder+name+"/"]}
		}
		content = append(append(append(append(content, e.Mode...), ' '), name...), 0)
		if content, err = hex.AppendDecode(content, []byte(e.ID)); err != nil {
			return nil, err
		}
	}
	id := s.ids.name("tree", content)
	l.folders[folder] = id
	if slices.ContainsFunc(s.listings, func(known *listing) bool { return known.folders[folder] == id }) {
		return paths, nil
	}
	return paths, s.writeLooseTree(id, content)
}

func (s *Store) writeLooseTree(id string, content []byte) error {
	path := s.path("git", "objects", id[:2], id[2:])
	if fspath.Exists(path) {
		return nil
	}
	var file bytes.Buffer
	w, _ := zlib.NewWriterLevel(&file, zlib.NoCompression) // ids do not compress
	if _, err := w.Write(append(objectHeader("tree", int64(len(content))), content...)); err != nil {
		return err
	}
	if err := w.Close(); err != nil {
		return err
	}
	return s.place(path, file.Bytes())
}
