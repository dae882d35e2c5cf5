package git

import (
	"context"
	"io/fs"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// A fingerprint changes whenever a file does. Git's own is not enough: most builds
// compare whole seconds, so they miss a quick edit that restores size and mtime.
// It is zero for a file that is not there.
type fingerprint struct {
	Changed, Size int64 // the change time is zero where the system has none
	Inode         uint64
	Mode          fs.FileMode
}

const (
	fineTick   = 20 * time.Millisecond // the kernel's clock for files lags by up to a tick
	coarseTick = 2*time.Second + fineTick
)

// settled reports whether every edit after the given time is sure to change the fingerprint.
func (f fingerprint) settled(at time.Time) bool {
	tick := fineTick
	if f.Changed%int64(10*time.Millisecond) == 0 {
		tick = coarseTick
	}
	return f.Changed != 0 && f.Changed < at.Add(-tick).UnixNano()
}

// A folder is some entries of one, as they were. The name "." is the folder itself.
type folder struct {
	path   string // from the top, ending in a slash; empty for the top
	names  []string
	prints []fingerprint
}

func readFolder(root, path string) (folder, error) {
	entries, err := os.ReadDir(root + "/" + path)
	if err != nil {
		return folder{}, err
	}
	f := folder{path: path, names: append(make([]string, 0, len(entries)+1), ".")}
	for _, entry := range entries {
		f.names = append(f.names, entry.Name())
	}
	f.prints, err = fingerprints(root+"/"+path, f.names)
	return f, err
}

// inParallel calls do for each number below n, unless the context ends first.
func inParallel(ctx context.Context, n int, do func(i int)) error {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0), 8) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}
