package files

import (
	"path/filepath"
	"strings"
)

// Resolve makes a path absolute as the agents do. They remove ".." by the text
// alone, so "link/../x" is beside the link and not beside its target.
func Resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// StartsAtHome reports whether a path is ~ or lies under it.
func StartsAtHome(path string) bool {
	return path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/")
}

// Within reports whether a path is dir or lies under it, by the text alone.
func Within(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}
