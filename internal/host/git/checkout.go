package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/writ/writ/internal/host/fspath"
)

// A checkoutMemory has each file of the checkout as the store left it.
type checkoutMemory struct {
	Conventions conventions
	Rules       map[string]entry // each .gitattributes
	Files       map[string]placedFile
}

type placedFile struct {
	Entry entry
	Print fingerprint
}

// Checkout returns a private folder that holds exactly that tree and nothing else,
// whatever was done to the folder before. It is the same folder each time, and
// nothing may be using it. A filtered file, such as Git LFS's, is there as its blob.
func (s *Store) Checkout(ctx context.Context, tree string) (dir string, err error) {
	want, err := s.list(ctx, tree)
	if err != nil {
		return "", err
	}
	c, err := s.readConventions(ctx)
	if err != nil {
		return "", err
	}
	rules := map[string]entry{}
	for name, e := range want.files {
		if name == attributesFile || strings.HasSuffix(name, "/"+attributesFile) {
			rules[name] = e
		}
	}
	m := &s.memory.Checkout
	if m.Conventions != c.forCheckout() || !maps.Equal(m.Rules, rules) {
		*m = checkoutMemory{Conventions: c.forCheckout(), Rules: rules}
	}
	dir = s.path("checkout")
	if m.Files, err = s.clearStrays(ctx, dir, want); err != nil {
		return "", err
	}
	var missing []string
	for name := range want.files {
		if _, there := m.Files[name]; !there {
			missing = append(missing, name)
		}
	}
	if err := s.writeFiles(ctx, dir, want, missing); err != nil {
		return "", err
	}
	return dir, nil
}

// clearStrays removes all that is not known to be right, and returns the files that remain.
func (s *Store) clearStrays(ctx context.Context, dir string, want *listing) (map[string]placedFile, error) {
	_, folderMode, err := s.probe()
	if err != nil {
		return nil, err
	}
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
		if err := errors.Join(fspath.RemoveAll(dir), os.Mkdir(dir, 0o777)); err != nil {
			return nil, err
		}
	}
	if err := os.Chmod(dir, folderMode); err != nil {
		return nil, err
	}
	right := make(map[string]placedFile, len(want.files))
	for queue := []string{""}; len(queue) > 0; {
		folders, errs := make([]folder, len(queue)), make([]error, len(queue))
		err := inParallel(ctx, len(queue), func(i int) { folders[i], errs[i] = readFolder(dir, queue[i]) })
		if err := errors.Join(err, errors.Join(errs...)); err != nil {
			return nil, err
		}
		queue = nil
		for _, f := range folders {
			for i, name := range f.names {
				at, mark := f.path+name, f.prints[i]
				switch placed := (placedFile{want.files[at], mark}); {
				case name == ".":
				case mark.Mode.IsDir() && want.folders[at+"/"] != "":
					if queue = append(queue, at+"/"); mark.Mode != folderMode {
						err = os.Chmod(filepath.Join(dir, at), folderMode)
					}
				case mark.Changed != 0 && s.memory.Checkout.Files[at] == placed:
					right[at] = placed
				default:
					err = fspath.RemoveAll(filepath.Join(dir, at))
				}
				if err != nil {
					return nil, err
				}
			}
		}
	}
	return right, nil
}

// writeFiles has git write the missing files, and notes how each then looks.
func (s *Store) writeFiles(ctx context.Context, dir string, want *listing, missing []string) error {
	if len(missing) == 0 {
		return nil
	}
	m := &s.memory.Checkout
	git, err := s.workIn(dir, m.Conventions)
	if err != nil {
		return err
	}
	slices.Sort(missing)
	if len(missing) > len(want.files)/4 {
		_, err = git.run(ctx, "", "read-tree", want.id)
	} else {
		var entries strings.Builder
		for _, name := range slices.Concat(missing, slices.Collect(maps.Keys(m.Rules))) {
			entries.WriteString(want.files[name].indexInfo(name))
		}
		_, err = git.run(ctx, entries.String(), "update-index", "-z", "--index-info")
	}
	if err != nil {
		return err
	}
	// Without --force, two names that the file system takes for one are an error.
	if _, err := git.withConfig("checkout.workers=0").run(ctx, terminated(missing), "checkout-index", "-z", "--stdin"); err != nil {
		return err
	}
	return s.noteWritten(ctx, dir, want, missing)
}

func (s *Store) noteWritten(ctx context.Context, dir string, want *listing, written []string) error {
	names := map[string][]string{}
	for _, at := range written {
		parent, name := path.Split(at)
		names[parent] = append(names[parent], name)
	}
	parents := slices.Collect(maps.Keys(names))
	prints, errs := make([][]fingerprint, len(parents)), make([]error, len(parents))
	err := inParallel(ctx, len(parents), func(i int) { prints[i], errs[i] = fingerprints(dir+"/"+parents[i], names[parents[i]]) })
	if err := errors.Join(err, errors.Join(errs...)); err != nil {
		return err
	}
	var latest int64
	for i, parent := range parents {
		for j, mark := range prints[i] {
			at := parent + names[parent][j]
			if mark == (fingerprint{}) {
				return fmt.Errorf("git did not check out %q", at)
			}
			s.memory.Checkout.Files[at], latest = placedFile{want.files[at], mark}, max(latest, mark.Changed)
		}
	}
	// An edit within the tick in which a file was written would leave its fingerprint as it is.
	for deadline := time.Now().Add(coarseTick); latest != 0; time.Sleep(time.Millisecond) {
		now, _, err := s.probe()
		if err == nil && now > latest {
			break
		}
		if err != nil || time.Now().After(deadline) {
			s.memory.Checkout.Files = nil
			return err
		}
	}
	return nil
}

// probe makes a folder, to learn the file system's time and the mode that a new folder gets.
func (s *Store) probe() (now int64, mode fs.FileMode, err error) {
	if err := errors.Join(os.RemoveAll(s.path("probe")), os.Mkdir(s.path("probe"), 0o777)); err != nil {
		return 0, 0, err
	}
	prints, err := fingerprints(s.dir, []string{"probe"})
	if err != nil {
		return 0, 0, err
	}
	return prints[0].Changed, prints[0].Mode, nil
}
