package agent

import (
	"path/filepath"
	"strings"
)

// resolve makes a path absolute as the agents do. They remove ".." by the text
// alone, so "link/../x" is beside the link and not beside its target.
func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func startsAtHome(path string) bool {
	return path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/")
}

func within(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}
