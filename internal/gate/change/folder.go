package change

import (
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/writ/writ/internal/host/git"
)

// A Folder is a work tree as it is on disk, for a look that admits nothing. No link leads out of it.
type Folder struct{ *os.Root }

// Paths implements [Tree].
func (f Folder) Paths() ([]string, error) { return git.Repository{Dir: f.Name()}.Files() }

// Read implements [Tree].
func (f Folder) Read(path string) ([]byte, error) {
	switch info, err := f.Lstat(path); {
	case err != nil:
		return nil, err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := f.Readlink(path)
		return []byte(target), err
	case info.IsDir():
		return nil, nil // a submodule
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a plain file", path)
	case info.Size() > git.MaxRead:
		return nil, git.ErrTooLarge
	}
	file, err := f.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, git.MaxRead))
}
