package setup

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/writ/writ/internal/agent"
)

// A companion is a second file of the administrator's that the hooks depend on.
type companion struct {
	name   string // in the folder of the first
	format format
	loads  bool // without it the agent does not find the hooks at all
}

// Managed returns the same agent with the administrator's file in place of the
// user's, and false if it has none on this system.
func (t Target) Managed() (Target, bool) {
	file := agent.ManagedHooksFile(t.client)
	t.File, t.managed = filepath.Join(t.machine.Root, file), true
	return t, file != ""
}

// Parts returns a target for each file that the hooks need, in the order in which to install them.
func (t Target) Parts() []Target {
	if !t.managed || t.dialect.companion.name == "" {
		return []Target{t}
	}
	second := t
	second.File, second.dialect.format = filepath.Join(filepath.Dir(t.File), t.dialect.companion.name), t.dialect.companion.format
	return []Target{t, second}
}

// Caveat says how a user can still silence managed hooks, and is "" if no way is known.
func (t Target) Caveat() string { return t.dialect.caveat }

// managedFiles returns the path of a file in each of the administrator's folders.
func (t Target) managedFiles(name string) (files []string) {
	for _, folder := range agent.ManagedSettings(t.client) {
		files = append(files, filepath.Join(t.machine.Root, folder, name))
	}
	return files
}

// CheckShared returns an error unless every user can run the hook and only root
// can change it. Whoever could would run code in each user's agents.
func (h Hook) CheckShared() error {
	// The thin hook starts the writ beside it.
	writ := filepath.Join(filepath.Dir(h[0]), "writ"+filepath.Ext(h[0]))
	if len(h) > 1 {
		writ = h[0]
	}
	return cmp.Or(checkShared(h[0], readable|runnable), checkShared(writ, readable|runnable))
}

// CheckShared returns an error unless every user can read the file, once it
// exists, and only root can change it.
func (t Target) CheckShared() error { return checkShared(t.File, readable) }

// What a file's mode lets everybody do.
const (
	readable os.FileMode = 0o004
	runnable os.FileMode = 0o001
)

// checkShared looks at a path and the folders above it, both as written and with links followed.
func checkShared(path string, needs os.FileMode) error {
	resolved, _ := filepath.EvalSymlinks(path)
	for _, start := range []string{path, cmp.Or(resolved, path)} {
		for _, step := range ancestry(start) {
			info, err := os.Stat(step)
			switch {
			case errors.Is(err, os.ErrNotExist):
			case err != nil:
				return err
			case othersCanChange(info):
				return errors.New("someone other than root can change " + step)
			case info.IsDir() && info.Mode()&runnable == 0, !info.IsDir() && lacks(info, needs):
				return errors.New("not every user can open " + step)
			}
		}
	}
	return nil
}

// ancestry returns a path and each folder above it, the deepest first.
func ancestry(path string) (paths []string) {
	for ; !slices.Contains(paths, path); path = filepath.Dir(path) {
		paths = append(paths, path)
	}
	return paths
}

// share makes folders that every user can enter, whatever the umask.
func share(folders []string) error {
	for _, folder := range slices.Backward(folders) {
		if err := errors.Join(os.MkdirAll(folder, 0o755), os.Chmod(folder, 0o755)); err != nil { //nolint:gosec // they are for all to read
			return err
		}
	}
	return nil
}
