package snapshot

import (
	"errors"
	"io/fs"
	"os"
	"time"
)

// What its owner needs of a file or folder.
const (
	toRead   = 0o400
	toList   = 0o500
	toChange = 0o700
)

// A status is what the file system says of a name, without following it.
type status struct {
	kind  Kind
	mode  uint16
	size  int64
	stamp stamp
	// bound says that the mode binds this process, and that it may change the mode.
	bound bool
}

// A stamp changes whenever its file does. Unlike the modification time, the
// inode's change time cannot be set back. The zero stamp matches no file.
type stamp struct{ inode, modified, changed int64 }

// settledBy reports whether any write after a moment must give another stamp.
// Within one tick of the file system's clock, it might not.
func (s stamp) settledBy(moment time.Time) bool {
	tick := 25 * time.Millisecond
	if s.changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	return s.changed < moment.Add(-tick).UnixNano()
}

// unlock gives the owner rights that were taken away, so that `chmod 0` hides
// nothing. It returns the function that takes them away again.
func (h handle) unlock(name string, st status, rights uint16) (relock func()) {
	if !st.bound || st.mode&rights == rights || h.chmod(name, st.mode|rights) != nil {
		return func() {}
	}
	return func() { _ = h.chmod(name, st.mode) }
}

// enter opens a folder in h, which must stay open until leave is called.
func (h handle) enter(name string, st status, rights uint16) (dir handle, leave func(), err error) {
	relock := h.unlock(name, st, rights)
	if dir, err = h.openFolder(name); err != nil {
		relock()
		return dir, nil, err
	}
	return dir, func() { dir.close(); relock() }, nil
}

var errSwapped = errors.New("it is no longer a regular file")

// read opens a regular file, whatever has taken its name since st was seen.
func (h handle) read(name string, st status) (*os.File, error) {
	defer h.unlock(name, st, toRead)()
	file, err := h.openFile(name)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, errors.Join(errSwapped, err, file.Close())
	}
	return file, nil
}

func gone(err error) bool { return errors.Is(err, fs.ErrNotExist) }
