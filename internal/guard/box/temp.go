package box

import (
	"io"
	"os"
	"path/filepath"

	"github.com/writ/writ/internal/host/fspath"
)

// takeOver copies files from the host's /tmp to the same place in the box's. An
// agent writes a script there with one tool, and expects to run it with another.
// Whatever fails shows as a missing file.
func (r *run) takeOver(paths []string) {
	if len(paths) == 0 {
		return
	}
	temp, err := os.OpenRoot(r.temp())
	if err != nil {
		return
	}
	defer temp.Close()
	for _, path := range paths {
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && fspath.Within("/tmp", path) {
			_ = copyInto(temp, path[len("/tmp/"):], path, info.Mode().Perm())
		}
	}
}

func copyInto(root *os.Root, name, source string, mode os.FileMode) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer from.Close()
	if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	// Contained code may have left a pipe under that name, which opening would wait on.
	_ = root.Remove(name)
	to, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer to.Close()
	_, err = io.Copy(to, from)
	return err
}
