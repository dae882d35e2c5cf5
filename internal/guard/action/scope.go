package action

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// A Scope is the paths that a piece of work may change, as globs from the top of the workspace.
type Scope struct{ Within, Except []string }

// Matches reports whether any of the globs names a path.
func Matches(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return GlobNames(path.Clean(glob), name) })
}

// GlobNames reports whether glob matches a path or, unless it ends in a wildcard, a folder above it.
func GlobNames(glob, name string) bool {
	glob = strings.TrimSuffix(glob, "/")
	return match(glob, name) || !strings.HasSuffix(glob, "*") && match(glob+"/**", name)
}

// match takes an accent for the same however it is composed, since nobody can see which way it is.
func match(glob, name string) bool {
	if doublestar.MatchUnvalidated(glob, name) {
		return true
	}
	composedGlob, composedName := norm.NFC.String(glob), norm.NFC.String(name)
	return (composedGlob != glob || composedName != name) && doublestar.MatchUnvalidated(composedGlob, composedName)
}

// Covers reports whether a file may change.
func (s *Scope) Covers(file string) bool { return Matches(s.Within, file) && !Matches(s.Except, file) }

// ReachesInto reports whether some file in a folder may change.
func (s *Scope) ReachesInto(folder string) bool {
	names := strings.Split(folder, "/")
	return s.Covers(folder) || !Matches(s.Except, folder) && slices.ContainsFunc(s.Within, func(glob string) bool {
		parts := strings.Split(path.Clean(glob), "/")
		for i, name := range names {
			if i < len(parts) && (parts[i] == "**" || strings.Contains(parts[i], "{")) {
				return true
			} else if i >= len(parts)-1 || !match(parts[i], name) {
				return false
			}
		}
		return true
	})
}
