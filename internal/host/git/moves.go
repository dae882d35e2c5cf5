package git

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Changed returns the files that differ between two revisions. If from ends in
// "...", it stands for where that revision and to last agreed.
func (*Inspector) Changed(dir, from, to string, keep func(path string) bool) ([]string, error) {
	root, found := TopLevel(dir)
	if !found {
		return nil, nil
	}
	if tip, forked := strings.CutSuffix(from, "..."); forked {
		base, err := run(root, "", "merge-base", "--end-of-options", tip, to)
		if err != nil {
			return nil, err
		}
		from = strings.TrimSpace(base)
	}
	return pathsFrom(root, keep, "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--end-of-options", from, to, "--")
}

// Tracked returns the files of a revision, or of the index if that is empty.
func (*Inspector) Tracked(dir, revision string, keep func(path string) bool) ([]string, error) {
	root, found := TopLevel(dir)
	switch {
	case !found:
		return nil, nil
	case revision == "":
		return pathsFrom(root, keep, "ls-files", "-z")
	}
	return pathsFrom(root, keep, "ls-tree", "-r", "-z", "--name-only", "--end-of-options", revision)
}

// Untracked returns the files that are not in the index. A folder with no
// tracked file in it is left out, unless folders is set.
func (*Inspector) Untracked(dir string, ignored, folders bool, keep func(path string) bool) ([]string, error) {
	root, found := TopLevel(dir)
	if !found {
		return nil, nil
	}
	args := []string{"ls-files", "--others", "-z"}
	if !ignored {
		args = append(args, "--exclude-standard")
	}
	if !folders {
		args = append(args, "--directory")
	}
	return pathsFrom(root, keep, args...)
}

// Uncommitted returns the tracked files that differ from HEAD, in the index or on disk.
// Git's own comparison could start a filter, so the bytes on disk are compared as they are.
func (*Inspector) Uncommitted(dir string, keep func(path string) bool) ([]string, error) {
	root, found := TopLevel(dir)
	if !found {
		return nil, nil
	}
	changed, err := pathsFrom(root, keep, "diff-index", "--cached", "-z", "--name-only", "--no-renames", "HEAD", "--")
	if err != nil {
		return nil, err
	}
	output, err := run(root, "", "ls-files", "--stage", "-z")
	if err != nil {
		return nil, err
	}
	var files, objects []string
	for _, entry := range fields(output) {
		about, name, _ := strings.Cut(entry, "\t")
		path := root + string(filepath.Separator) + filepath.FromSlash(name)
		if !strings.HasPrefix(about, "100") || !keep(path) {
			continue
		}
		if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || strings.Contains(path, "\n") {
			changed = append(changed, path)
		} else {
			files, objects = append(files, path), append(objects, strings.Fields(about)[1])
		}
	}
	if len(files) > 0 {
		output, err = run(root, strings.Join(files, "\n")+"\n", "hash-object", "--no-filters", "--stdin-paths")
		for i, object := range strings.Fields(output) {
			if object != objects[i] {
				changed = append(changed, files[i])
			}
		}
	}
	slices.Sort(changed)
	return slices.Compact(changed), err
}

// Configuration returns the last value of each setting, from any scope, under its lower-case key.
func (*Inspector) Configuration(dir string) (map[string]string, error) {
	output, err := run(dir, "", "config", "--list", "-z")
	values := map[string]string{}
	for _, entry := range fields(output) {
		key, value, valued := strings.Cut(entry, "\n")
		if !valued {
			value = "true"
		}
		values[strings.ToLower(key)] = value
	}
	return values, err
}

// Settings returns every value of each setting in git's files, under its key as git lists it.
func (*Inspector) Settings(dir string) (map[string][]string, error) {
	output, err := run(dir, "", "config", "--list", "--show-scope", "-z")
	values := map[string][]string{}
	for entry := fields(output); len(entry) >= 2; entry = entry[2:] {
		if key, value, _ := strings.Cut(entry[1], "\n"); entry[0] != "command" {
			values[key] = append(values[key], value)
		}
	}
	return values, err
}

// Branch returns the name of the current branch, or nothing.
func (*Inspector) Branch(dir string) string {
	output, _ := run(dir, "", "symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(strings.TrimSuffix(output, "\n"), "refs/heads/")
}

// CommonDir returns the folder that holds the repository's configuration.
func (*Inspector) CommonDir(dir string) (string, error) {
	output, err := run(dir, "", "rev-parse", "--path-format=absolute", "--git-common-dir")
	return filepath.Clean(strings.TrimSuffix(output, "\n")), err
}

// TagNames returns each name that `git describe` could print: those of the
// tags, and those written inside them.
func (*Inspector) TagNames(dir string) ([]string, error) {
	output, err := run(dir, "", "for-each-ref", "--format=%(refname:strip=2)%00%(tag)", "refs/tags")
	return strings.FieldsFunc(output, func(c rune) bool { return c == 0 || c == '\n' }), err
}

// pathsFrom runs a command that lists paths, and returns the absolute ones that keep picks.
func pathsFrom(root string, keep func(string) bool, args ...string) (paths []string, err error) {
	output, err := run(root, "", args...)
	if err != nil {
		return nil, fmt.Errorf("listing the files of %s: %w", root, err)
	}
	for _, name := range fields(output) {
		path := root + string(filepath.Separator) + filepath.FromSlash(name)
		if !strings.HasSuffix(name, "/") && keep(path) {
			paths = append(paths, path)
		}
	}
	return paths, nil
}
