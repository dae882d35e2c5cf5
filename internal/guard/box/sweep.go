package box

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/writ/writ/internal/host/fspath"
)

const (
	maxCacheBytes = 10 << 30 // of all workspaces together
	cacheLife     = 30 * 24 * time.Hour
	litterLife    = 2 * busyLife // of a run's own files, which only a crash leaves behind
)

// sweep removes the caches of the workspaces least recently used, until the
// rest fit. It spares those in use.
func (p *Pool) sweep(now time.Time, limit int64) {
	folders := listByAge(p.folders())
	var kept int64
	for _, folder := range folders {
		path := filepath.Join(p.folders(), folder.Name())
		size := diskUse(path)
		if (kept+size > limit || now.Sub(folder.ModTime()) > cacheLife) && p.discard(path, path) {
			continue
		}
		kept += size
		for _, left := range listByAge(filepath.Join(path, "runs")) {
			if now.Sub(left.ModTime()) > litterLife {
				p.discard(path, filepath.Join(path, "runs", left.Name()))
			}
		}
	}
}

// discard removes a path of a workspace's folder, unless that is in use. It moves
// the path away first, so that a box which opens meanwhile starts clean.
func (p *Pool) discard(folder, path string) bool {
	trash, err := os.MkdirTemp(p.folders(), "trash-")
	if err != nil {
		return false
	}
	defer fspath.RemoveAll(trash) //nolint:errcheck // the next sweep tries again
	p.mu.Lock()
	defer p.mu.Unlock()
	for key := range p.runs {
		if p.folder(key.workspace) == folder {
			return false
		}
	}
	return os.Rename(path, filepath.Join(trash, "old")) == nil
}

// listByAge lists a folder, newest first.
func listByAge(folder string) (infos []fs.FileInfo) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return infos
}

func diskUse(folder string) (bytes int64) {
	const block = 4096
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			if info, err := entry.Info(); err == nil {
				bytes += (info.Size() + block - 1) / block * block
			}
		}
		return nil
	})
	return bytes
}
