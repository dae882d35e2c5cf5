package protect

import (
	"path"
	"slices"
	"strings"

	"github.com/writ/writ/internal/host/fspath"
)

var (
	// gitProtected is what, in a git folder, makes git run or trust something, or
	// belongs to another work tree.
	gitProtected = []string{
		"hooks", "config", "config.worktree", "commondir", "gitdir", "info/attributes", "remotes", "branches",
		"objects/info/alternates", "objects/info/http-alternates", "rebase-merge/strategy", "modules", "worktrees",
	}
	// gitShared is all that a linked work tree writes in the common folder. The
	// rest of that folder is the main work tree's own.
	gitShared = []string{
		"objects", "refs", "logs/refs", "reftable", "packed-refs", "packed-refs.lock", "packed-refs.new",
		"config.lock", "shallow", "shallow.lock", "rr-cache", "lfs", "info/exclude",
	}
)

// GitProtected lists the protected paths of a git folder, relative to it.
func GitProtected() []string { return slices.Clone(gitProtected) }

// GitShared lists what a linked work tree may write in the common folder, relative to it.
func GitShared() []string { return slices.Clone(gitShared) }

// InGit reports whether path is in the workspace's git folders.
func (r Rules) InGit(path string) bool {
	// A bare repository may hold its work trees.
	inWorkTree := fspath.Within(r.GitCommonDir, r.Workspace) && fspath.Within(r.Workspace, path)
	return fspath.Within(r.GitCommonDir, path) && !inWorkTree
}

func (r Rules) protectsInGit(path string) bool {
	name, own := r.gitName(path)
	return name == "" || fspath.WithinAny(gitProtected, fold(name)) || !own && !fspath.WithinAny(gitShared, name)
}

// gitName is path relative to its git folder, and whether that is this work tree's own.
func (r Rules) gitName(path string) (name string, own bool) {
	dir := r.GitCommonDir
	if own = fspath.Within(r.GitDir, path); own {
		dir = r.GitDir
	}
	return strings.TrimPrefix(path[len(dir):], "/"), own
}

// InObjects reports whether a path is in git's object store.
func (r Rules) InObjects(path string) bool {
	return r.InGit(path) && fspath.Within(fold(r.GitCommonDir)+"/objects", fold(path))
}

// Keeps reports whether a file may be added but never changed or removed. That
// is all of the object store but git's temporary names.
func (r Rules) Keeps(file string) bool {
	if !r.InObjects(file) || r.IsOpened(file) {
		return false
	}
	name, _ := r.gitName(file)
	temporary := strings.Contains(name, "/tmp_") || strings.Contains(name, "/.tmp-") ||
		path.Ext(name) == ".lock" || path.Ext(name) == ".keep"
	return !temporary
}

// A Vetter reports whether a file may go from one content to another.
type Vetter func(before, after string) bool

var vetters = map[string]Vetter{
	"config":                       onlyTrackingDiffers,
	"rebase-merge/git-rebase-todo": runsNothing,
	"sequencer/todo":               runsNothing,
	"sequencer/opts":               namesNoPath,
}

// Vetter returns the check for a file that may be replaced whole, but only by
// certain content, and nil for any other file.
func (r Rules) Vetter(file string) Vetter {
	if !r.InGit(file) || r.IsOpened(file) || fspath.WithinAny(r.paths, fold(file)) {
		return nil
	}
	if name, own := r.gitName(file); own || name == "config" {
		return vetters[fold(name)]
	}
	return nil
}
