//go:build linux || darwin

package git

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

const noFollow = unix.O_NOFOLLOW

// fingerprints looks at names in one folder, without following links.
func fingerprints(dir string, names []string) ([]fingerprint, error) {
	fd, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: dir, Err: err}
	}
	defer unix.Close(fd)
	prints := make([]fingerprint, len(names))
	var stat unix.Stat_t
	for i, name := range names {
		if err := unix.Fstatat(fd, name, &stat, unix.AT_SYMLINK_NOFOLLOW); errors.Is(err, unix.ENOENT) {
			continue
		} else if err != nil {
			return nil, &fs.PathError{Op: "lstat", Path: dir + name, Err: err}
		}
		mode := fs.FileMode(stat.Mode) & fs.ModePerm
		switch stat.Mode & unix.S_IFMT {
		case unix.S_IFREG:
		case unix.S_IFDIR:
			mode |= fs.ModeDir
		case unix.S_IFLNK:
			mode |= fs.ModeSymlink
		default:
			mode |= fs.ModeIrregular
		}
		if stat.Mode&unix.S_ISVTX != 0 {
			mode |= fs.ModeSticky
		}
		if stat.Mode&unix.S_ISGID != 0 {
			mode |= fs.ModeSetgid
		}
		prints[i] = fingerprint{Changed: stat.Ctim.Nano(), Size: stat.Size, Inode: stat.Ino, Mode: mode}
	}
	return prints, nil
}
