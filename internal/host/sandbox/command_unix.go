//go:build linux || darwin

package sandbox

import (
	"cmp"
	"fmt"
	"os"
	"syscall"
)

// descriptors lists the command's files in order, with its program last.
func (c Command) descriptors(null *os.File) ([]*os.File, error) {
	files := append([]*os.File{c.Stdin, c.Stdout, c.Stderr}, c.ExtraFiles...)
	if c.Program != nil {
		files = append(files, c.Program)
	}
	for i := range files {
		files[i] = cmp.Or(files[i], null)
		if info, err := files[i].Stat(); err != nil {
			return nil, err
		} else if info.IsDir() {
			return nil, fmt.Errorf("descriptor %d is a folder, which would lead out of the box", i)
		}
	}
	return files, nil
}

func exitOf(status syscall.WaitStatus, refused []string) Exit {
	exit := Exit{Code: status.ExitStatus(), Refused: refused}
	if status.Signaled() {
		exit.Signal = status.Signal()
	}
	return exit
}
