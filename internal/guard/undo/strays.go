package undo

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/fspath"
)

// This file finds secrets in the folders that a snapshot leaves out.

// maxPeeks bounds the folders that one walk reads at each of two levels, in search of env files.
const maxPeeks = 32

var (
	// buildOutputs are where a build may copy an env file, one level down too.
	buildOutputs = []string{"build", "dist", "target", "_build", ".build", ".next", ".nuxt", ".svelte-kit"}
	// bytecodeCaches are too many to read, and hold nothing of a person's.
	bytecodeCaches = []string{"__pycache__"}
)

// envFilesIn returns the env files near the top of some folders.
func envFilesIn(folders []string) (files []string) {
	level := slices.DeleteFunc(slices.Clone(folders), func(folder string) bool { return slices.Contains(bytecodeCaches, filepath.Base(folder)) })
	for range 2 {
		slices.SortStableFunc(level, func(a, b string) int { return depth(a) - depth(b) })
		var next []string
		for _, folder := range level[:min(len(level), maxPeeks)] {
			entries, _ := os.ReadDir(folder)
			output := slices.Contains(buildOutputs, filepath.Base(folder))
			for _, entry := range entries {
				switch name := entry.Name(); {
				case entry.IsDir() && output:
					next = append(next, filepath.Join(folder, name))
				case entry.Type().IsRegular() && strings.HasPrefix(name, ".env") && action.SecretPath(name):
					files = append(files, filepath.Join(folder, name))
				}
			}
		}
		level = next
	}
	return files
}

func depth(path string) int { return strings.Count(path, string(filepath.Separator)) }

func identify(files []string) map[string]fs.FileInfo {
	identities := map[string]fs.FileInfo{}
	for _, file := range files {
		if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() {
			identities[file] = info
		}
	}
	return identities
}

// follow returns the known secrets that now lie in some folders. It searches
// those only when one has left its place, as it does when its folder is renamed.
func follow(known map[string]fs.FileInfo, folders []string) (files []string) {
	gone := map[string][]fs.FileInfo{} // by name
	for file, was := range known {
		now, err := os.Lstat(file)
		if err != nil || !os.SameFile(was, now) {
			gone[was.Name()] = append(gone[was.Name()], was)
		}
		if err == nil && now.Mode().IsRegular() && fspath.WithinAny(folders, file) {
			files = append(files, file)
		}
	}
	if len(gone) == 0 {
		return files
	}
	for _, folder := range folders {
		_ = filepath.WalkDir(folder, func(file string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && gone[entry.Name()] != nil {
				now, _ := entry.Info()
				if slices.ContainsFunc(gone[entry.Name()], func(was fs.FileInfo) bool { return os.SameFile(was, now) }) {
					files = append(files, file)
				}
			}
			return nil
		})
	}
	return files
}
