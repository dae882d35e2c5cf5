package guard

import "os"

// notePlaceholders remembers where an agent's own sandbox puts empty files while a command runs.
func (g *Guard) notePlaceholders(paths []string) {
	for _, path := range paths {
		g.placeholders.put(path, true)
	}
}

// IsPlaceholder reports whether a file is one of those, and so no part of anyone's work.
func (g *Guard) IsPlaceholder(path string) bool {
	if known, _ := g.placeholders.get(path); !known {
		return false
	}
	info, err := os.Lstat(path)
	return err != nil || info.Size() == 0
}
