package doctor

import (
	"io/fs"

	"golang.org/x/sys/windows"
)

func freeSpace(folder string) (free uint64, err error) {
	path, err := windows.UTF16PtrFromString(folder)
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(path, &free, nil, nil)
	}
	return free, err
}

// ownerOf gives the ids that package os does here, where files have access lists instead.
func ownerOf(fs.FileInfo) (user, group int) { return -1, -1 }
