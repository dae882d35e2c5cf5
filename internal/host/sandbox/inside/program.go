//go:build linux

package inside

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/writ/writ/internal/host/sandbox/wire"
)

// placeProgram shows the last of files at the program's own path, since programs
// find their parts from there. It returns the path to run, and the command's files.
func (v *view) placeProgram(files []*os.File) (program string, rest []*os.File, err error) {
	vs, last := v.box, len(files)-1
	vs.naming.Lock()
	defer vs.naming.Unlock()
	// With no such file in the box, the descriptor is left open for a script's interpreter.
	program, rest = fmt.Sprintf("/dev/fd/%d", last), files
	err = v.mounter.do(func() error {
		if info, err := os.Lstat(v.Program); err == nil && info.Mode().IsRegular() && resolved([]string{v.Program})[0] == v.Program {
			program, rest = v.Program, files[:last]
			return showCopy(files[last], v.Program, info.Mode().Perm())
		}
		return nil
	})
	if err == nil && program == v.Program {
		// Were another view to replace the file, the mount would go with it.
		vs.running, v.placed = append(vs.running, program), true
		vs.refreshAll()
	}
	return program, rest, err
}

// releaseProgram lets a program's file be changed again by other commands.
func (v *view) releaseProgram() {
	if !v.placed {
		return
	}
	vs := v.box
	vs.naming.Lock()
	defer vs.naming.Unlock()
	if i := slices.Index(vs.running, v.Program); i >= 0 {
		vs.running = slices.Delete(vs.running, i, i+1)
		vs.refreshAll()
	}
}

// showCopy mounts a copy that has no other name, as a sealed file cannot itself be mounted.
func showCopy(sealed *os.File, path string, mode os.FileMode) (err error) {
	if err := unix.Mount("program", wire.Staging, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, ""); err != nil {
		return pathError("mount", wire.Staging, err)
	}
	defer func() { err = errors.Join(err, unix.Unmount(wire.Staging, unix.MNT_DETACH)) }()
	file, err := os.Create(wire.Staging + "/program")
	if err != nil {
		return err
	}
	_, err = io.Copy(file, io.NewSectionReader(sealed, 0, math.MaxInt64))
	if err := errors.Join(err, file.Chmod(mode|0o500), file.Close()); err != nil {
		return err
	}
	return bindReadOnly(file.Name(), path)
}
