package git

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// A Comparison sorts files by how they stand to the index of the nearest
// repository. It goes by their bytes, so no filter runs, and a file that git
// stores encrypted counts as changed.
type Comparison struct {
	Same, Changed, Untracked []string

	sources stamps
}

// Compare takes absolute paths. Where git cannot say, a file is untracked.
func Compare(paths []string) *Comparison {
	c := &Comparison{sources: stamps{}}
	byRoot := map[string][]string{}
	for _, path := range paths {
		root, _ := TopLevel(filepath.Dir(path))
		byRoot[root] = append(byRoot[root], path)
	}
	for _, root := range slices.Sorted(maps.Keys(byRoot)) {
		objects := c.stagedObjects(root, byRoot[root])
		for _, path := range byRoot[root] {
			object, tracked := objects[path]
			if !tracked {
				c.Untracked = append(c.Untracked, path)
				continue
			}
			maps.Copy(c.sources, stamp(path))
			if isBlob(path, object) {
				c.Same = append(c.Same, path)
			} else {
				c.Changed = append(c.Changed, path)
			}
		}
	}
	return c
}

// Stale reports whether an index or a tracked file has changed. It runs no git.
func (c *Comparison) Stale() bool { return c.sources.changed() }

func (c *Comparison) stagedObjects(root string, paths []string) map[string]string {
	if root == "" {
		return nil
	}
	own, _, _ := StateFolders(root)
	maps.Copy(c.sources, stamp(filepath.Join(own, "index")))
	objects := map[string]string{}
	for some := range slices.Chunk(paths, 256) {
		output, _ := run(root, "", append([]string{"--literal-pathspecs", "ls-files", "--stage", "-z", "--"}, some...)...)
		for _, entry := range fields(output) {
			about, name, _ := strings.Cut(entry, "\t")
			if words := strings.Fields(about); len(words) == 3 {
				objects[filepath.Join(root, name)] = words[1]
			}
		}
	}
	return objects
}

func isBlob(path, object string) bool {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() > 16<<20 {
		return false
	}
	hash := sha1.New()
	if len(object) == 2*sha256.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", info.Size())
	_, err = io.Copy(hash, file)
	return err == nil && hex.EncodeToString(hash.Sum(nil)) == object
}
