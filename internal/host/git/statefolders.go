package git

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/writ/writ/internal/host/fspath"
)

// StateFolders returns where git keeps a work tree's own HEAD and index, and the
// refs that it shares. The two differ only for a linked work tree. It runs no
// git, and believes a pointer only if that leads to a repository.
func StateFolders(root string) (own, common string, ok bool) {
	dotGit := filepath.Join(root, ".git")
	if info, err := os.Lstat(dotGit); err == nil && info.IsDir() {
		return dotGit, dotGit, true
	}
	own = followPointer(dotGit, "gitdir: ")
	common = own
	if parent := filepath.Dir(own); filepath.Base(parent) == "worktrees" {
		if !sameFolder(filepath.Dir(followPointer(filepath.Join(own, "gitdir"), "")), root) {
			return dotGit, dotGit, false
		}
		common = filepath.Dir(parent)
	}
	if own == "" || !fspath.Exists(filepath.Join(common, "objects")) || !fspath.Exists(filepath.Join(common, "config")) {
		return dotGit, dotGit, false
	}
	return own, common, true
}

// followPointer returns the real path that a one-line file names, or nothing.
func followPointer(path, prefix string) string {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	line, _ := io.ReadAll(io.LimitReader(file, 4<<10))
	target, ok := strings.CutPrefix(strings.TrimRight(string(line), "\r\n"), prefix)
	if !ok {
		return ""
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(path), target)
	}
	resolved, _ := filepath.EvalSymlinks(target)
	return resolved
}
