package snapshot

import (
	"io/fs"
	"math"
	"os"
)

// A handle is an open folder. No link leads its methods out of that folder.
type handle struct{ folder }

// A folder is an [os.Root], or the whole machine.
type folder interface {
	Lstat(name string) (fs.FileInfo, error)
	OpenRoot(name string) (*os.Root, error)
	OpenFile(name string, flag int, mode fs.FileMode) (*os.File, error)
	Readlink(name string) (string, error)
	Symlink(target, name string) error
	Mkdir(name string, mode fs.FileMode) error
	Chmod(name string, mode fs.FileMode) error
	Rename(from, to string) error
	Remove(name string) error
	Close() error
}

// top is the handle whose names are the absolute paths of roots.
var top = handle{machine{}}

type machine struct{}

func (machine) Lstat(name string) (fs.FileInfo, error)    { return os.Lstat(name) }
func (machine) OpenRoot(name string) (*os.Root, error)    { return os.OpenRoot(name) }
func (machine) Readlink(name string) (string, error)      { return os.Readlink(name) }
func (machine) Symlink(target, name string) error         { return os.Symlink(target, name) }
func (machine) Mkdir(name string, mode fs.FileMode) error { return os.Mkdir(name, mode) }
func (machine) Chmod(name string, mode fs.FileMode) error { return os.Chmod(name, mode) }
func (machine) Rename(from, to string) error              { return os.Rename(from, to) }
func (machine) Remove(name string) error                  { return os.Remove(name) }
func (machine) Close() error                              { return nil }
func (machine) OpenFile(name string, flag int, mode fs.FileMode) (*os.File, error) {
	return os.OpenFile(name, flag, mode)
}

func (h handle) stat(name string) (status, error) {
	info, err := h.Lstat(name)
	if err != nil {
		return status{}, err
	}
	// With no change time to go by, a stamp never settles and each file is read.
	st := status{
		kind: Special, mode: uint16(info.Mode().Perm()), size: info.Size(),
		stamp: stamp{modified: info.ModTime().UnixNano(), changed: math.MaxInt64},
	}
	switch info.Mode().Type() {
	case fs.ModeDir:
		st.kind = Folder
	case fs.ModeSymlink:
		st.kind, st.mode = Link, 0
	case 0:
		st.kind = File
	}
	return st, nil
}

func (h handle) openFolder(name string) (handle, error) {
	root, err := h.OpenRoot(name)
	return handle{root}, err
}

func (h handle) names() ([]string, error) {
	dir, err := h.openFile(".")
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.Readdirnames(0)
}

func (h handle) create(name string) (*os.File, error) {
	return h.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

func (h handle) close()                                 { _ = h.Close() }
func (h handle) openFile(name string) (*os.File, error) { return h.OpenFile(name, os.O_RDONLY, 0) }
func (h handle) readlink(name string) (string, error)   { return h.Readlink(name) }
func (h handle) symlink(target, name string) error      { return h.Symlink(target, name) }
func (h handle) mkdir(name string) error                { return h.Mkdir(name, toChange) }
func (h handle) chmod(name string, mode uint16) error   { return h.Chmod(name, fs.FileMode(mode)) }
func (h handle) rename(from, to string) error           { return h.Rename(from, to) }
func (h handle) unlink(name string) error               { return h.Remove(name) }
func (h handle) rmdir(name string) error                { return h.Remove(name) }
