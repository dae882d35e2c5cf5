//go:build unix

package writtest

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

const nobody = 65534

// Demote makes the user an ordinary one, where the tests run as root. Files
// that the test writes afterwards stay root's until it is called again.
func (u *User) Demote() *User {
	u.T.Helper()
	if os.Geteuid() != 0 {
		return u
	}
	u.attributes = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	for _, dir := range []string{u.Bin, filepath.Dir(u.Home), filepath.Dir(filepath.Dir(u.Home))} {
		Must(u.T, os.Chmod(dir, 0o755))
	}
	Must(u.T, filepath.WalkDir(u.Home, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Lchown(path, nobody, nobody)
	}))
	return u
}
