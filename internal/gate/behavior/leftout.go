package behavior

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/fspath"
)

// leftOut is what a check must not see of the installed folders: all that a
// survey passes over, and secret files.
type leftOut struct {
	crew  crew
	group sync.WaitGroup

	mu              sync.Mutex
	caches, secrets []string
	err             error
}

func findLeftOut(installed []string) (caches, secrets []string, err error) {
	l := &leftOut{crew: newCrew()}
	for _, path := range installed {
		if info, err := os.Lstat(path); err == nil && info.IsDir() {
			l.search(path, fspath.Exists(filepath.Join(path, ".git")), true)
		}
	}
	l.group.Wait()
	return l.caches, l.secrets, l.err
}

// search looks for secrets throughout a submodule, but only at the top of a
// folder of packages, as those ship certificates that they need.
func (l *leftOut) search(dir string, submodule, top bool) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.mu.Lock()
		l.err = err
		l.mu.Unlock()
	}
	base := filepath.Base(dir)
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case isToolCache(base, name), name == ".git" && entry.IsDir(): // git writes there even to read
			l.note(&l.caches, filepath.Join(dir, name))
		case entry.IsDir():
			l.crew.do(&l.group, func() { l.search(filepath.Join(dir, name), submodule && !isDependencyName(name), false) })
		case (submodule || top) && entry.Type().IsRegular() && action.SecretPath(filepath.Join(dir, name)):
			l.note(&l.secrets, filepath.Join(dir, name))
		}
	}
}

func (l *leftOut) note(list *[]string, path string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	*list = append(*list, path)
}
