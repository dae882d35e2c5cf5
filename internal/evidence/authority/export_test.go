package authority

import (
	"path/filepath"
	"sync"
)

// A Disk stands between a keyring and each write to it.
type Disk func(name string, write func() error) error

var disks sync.Map // by keyring

func init() {
	direct := writeFile
	writeFile = func(path string, data []byte) error {
		if disk, ok := disks.Load(Keyring(filepath.Dir(path))); ok {
			return disk.(Disk)(filepath.Base(path), func() error { return direct(path, data) })
		}
		return direct(path, data)
	}
}

func (k Keyring) Use(disk Disk) { disks.Store(k, disk) }
