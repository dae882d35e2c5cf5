package box

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/fspath"
)

// lostChange returns a protected file of the project that the command could not
// change. Git shrugs that off, and the next commit would revert the file.
func (p *Process) lostChange() string {
	for _, path := range p.exit.Refused {
		protected := action.ProtectedPath(path) || fspath.WithinAny(p.site.spec.ProtectedPaths, path) || slices.Contains(p.command.Freeze, path)
		if protected && !p.site.isSetUp(path) {
			return path
		}
	}
	return ""
}

// isSetUp reports whether a path is one that installs try to write and do well
// without, and that no commit holds: git's own files, and husky's generated ones.
func (s *site) isSetUp(path string) bool {
	names := filepath.ToSlash(strings.TrimPrefix(path, s.workspace)) + "/"
	return s.rules().InGit(path) || strings.Contains(names, "/.git/") || strings.Contains(names, "/.husky/_/") || strings.HasSuffix(names, "/.husky/")
}
