package protect

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/writ/writ/internal/host/fspath"
)

// gitMarks are the names by which git knows one of its folders, whatever that is called.
var gitMarks = []string{"head", "objects", "refs", "commondir", "config", "hooks"}

// InStrayGit reports whether a file of the workspace would complete a git folder
// not named .git, or is a protected part of one. This depends on what lies beside it.
func (r Rules) InStrayGit(file string) bool {
	if !fspath.Within(r.Workspace, file) || r.InGit(file) {
		return false
	}
	for at := file; at != r.Workspace; at = path.Dir(at) {
		dir, name := path.Split(at)
		part := fspath.WithinAny(gitProtected, fold(file[len(dir):])) || fold(name) == "info" && at == file
		mark := at == file && slices.Contains(gitMarks, fold(name))
		if !part && !mark {
			continue
		}
		is, known := isGitFolder(dir, "")
		if !known || is && part {
			return true
		}
		if mark && !is {
			if would, known := isGitFolder(dir, name); would || !known {
				return true
			}
		}
	}
	return false
}

// isGitFolder judges a folder as if it also held a new name.
func isGitFolder(dir, added string) (is, known bool) {
	known = true
	has := func(name string) bool {
		if strings.EqualFold(name, added) {
			return true
		}
		info, err := os.Lstat(dir + name)
		known = known && (err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR))
		return err == nil && (name != "HEAD" || !info.IsDir())
	}
	// Git takes even sockets for objects and refs, and those are made unsupervised.
	// So settings beside a HEAD are enough, though not beside a source folder named head.
	exact := added == "HEAD" || fold(added) != "head"
	is = has("HEAD") && (has("commondir") || has("objects") && has("refs") || exact && (has("config") || has("hooks")))
	return is, known
}
