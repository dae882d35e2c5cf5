// Package fspath holds what Writ asks of paths, and packages os and filepath lack.
package fspath

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

const separator = string(filepath.Separator)

// Within reports whether path is the folder or lies below it. It goes by the
// text alone, so both must be clean. Nothing is within "".
func Within(folder, path string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && folder != "" &&
		(rest == "" || strings.HasPrefix(rest, separator) || strings.HasSuffix(folder, separator))
}

// WithinAny reports whether path is [Within] one of the folders.
func WithinAny(folders []string, path string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return Within(folder, path) })
}

// HoldsAny reports whether one of the paths is [Within] the folder.
func HoldsAny(folder string, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return Within(folder, path) })
}

// CheckEncoding refuses a folder whose name JSON cannot carry: it would come back as another's.
func CheckEncoding(folder string) error {
	if utf8.ValidString(folder) {
		return nil
	}
	return fmt.Errorf("the name of the folder %q is not UTF-8, so Writ cannot record it: rename the folder, or use another", folder)
}

// Exists reports whether anything has this name, even a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// RemoveAll also removes folders that were left without permissions, as Go's module cache is. It follows no link.
func RemoveAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // RemoveAll reports what is still in the way
		}
		return nil
	})
	return os.RemoveAll(dir)
}
