//go:build unix

package snapshot

import (
	"os"

	"golang.org/x/sys/unix"
)

// A handle is an open folder. Its methods take one name, and never follow it.
type handle struct{ fd int }

// top is the handle whose names are the absolute paths of roots.
var top = handle{unix.AT_FDCWD}

var self = uint32(os.Geteuid())

func (h handle) close() { _ = unix.Close(h.fd) }

func (h handle) stat(name string) (status, error) {
	var raw unix.Stat_t
	if err := unix.Fstatat(h.fd, name, &raw, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return status{}, err
	}
	st := status{
		kind: Special, mode: uint16(raw.Mode & 0o7777), size: raw.Size, bound: raw.Uid == self && self != 0,
		stamp: stamp{int64(raw.Ino), raw.Mtim.Nano(), raw.Ctim.Nano()},
	}
	switch raw.Mode & unix.S_IFMT {
	case unix.S_IFDIR:
		st.kind = Folder
	case unix.S_IFLNK:
		st.kind, st.mode = Link, 0
	case unix.S_IFREG:
		st.kind = File
		// A restored file is ours, and must not lend our powers in place of its owner's.
		if raw.Uid != self {
			st.mode &^= unix.S_ISUID | unix.S_ISGID
		}
	}
	return st, nil
}

// open does not block, as it otherwise would on a named pipe.
func (h handle) open(name string, flags int) (int, error) {
	return unix.Openat(h.fd, name, flags|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0o600)
}

func (h handle) openFolder(name string) (handle, error) {
	fd, err := h.open(name, unix.O_RDONLY|unix.O_DIRECTORY)
	return handle{fd}, err
}

func (h handle) openFile(name string) (*os.File, error) {
	fd, err := h.open(name, unix.O_RDONLY)
	return os.NewFile(uintptr(fd), name), err
}

func (h handle) create(name string) (*os.File, error) {
	fd, err := h.open(name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL)
	return os.NewFile(uintptr(fd), name), err
}

// names lists the folder. It can be called once.
func (h handle) names() (names []string, err error) {
	buffer := make([]byte, 8<<10)
	for {
		n, err := unix.ReadDirent(h.fd, buffer)
		if n <= 0 {
			return names, err
		}
		_, _, names = unix.ParseDirent(buffer[:n], -1, names)
	}
}

func (h handle) readlink(name string) (string, error) {
	buffer := make([]byte, unix.PathMax)
	n, err := unix.Readlinkat(h.fd, name, buffer)
	return string(buffer[:max(n, 0)]), err
}

func (h handle) symlink(target, name string) error { return unix.Symlinkat(target, h.fd, name) }
func (h handle) mkdir(name string) error           { return unix.Mkdirat(h.fd, name, toChange) }
func (h handle) rename(from, to string) error      { return unix.Renameat(h.fd, from, h.fd, to) }
func (h handle) unlink(name string) error          { return unix.Unlinkat(h.fd, name, 0) }
func (h handle) rmdir(name string) error           { return unix.Unlinkat(h.fd, name, unix.AT_REMOVEDIR) }
