//go:build linux

package supervisor

import (
	"errors"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

func (c *call) open(arg pathArg, flags int, mode uint64) error {
	r, err := c.route(arg)
	switch {
	case err != nil:
		return err
	case flags&unix.O_PATH != 0:
		return errKernel
	case flags&unix.O_TMPFILE == unix.O_TMPFILE:
		return c.openNameless(r, flags, mode)
	case r.rest == "":
		return c.reopen(r, flags)
	}
	e, err := c.resolve(r.from, r.rest)
	exclusive := flags&unix.O_CREAT != 0 && flags&unix.O_EXCL != 0
	if err == nil && !exclusive && flags&unix.O_NOFOLLOW == 0 {
		e, err = c.follow(e)
	}
	if err != nil {
		return err
	}
	kind := e.kind()
	switch {
	case kind != 0 && exclusive:
		return unix.EEXIST
	case kind != 0 && flags&(unix.O_ACCMODE|unix.O_TRUNC) == unix.O_RDONLY, kind == 0 && flags&unix.O_CREAT == 0, e.slash != "":
		return errKernel // a read, or an error
	case kind == unix.S_IFIFO:
		return c.openPipe(e, flags)
	case kind == unix.S_IFCHR && c.Rules.Protects(e.path):
		return c.refuse(e.path)
	case kind != 0 && kind != unix.S_IFREG:
		return errKernel
	case c.guards(e.path, kind != 0):
		return c.refuse(e.path)
	case c.Rules.Keeps(e.path):
		flags |= unix.O_EXCL // the host's git may add the same object meanwhile
	}
	return c.noteWrite(e, c.openFile(e.dir, e.name, flags|unix.O_NOFOLLOW, mode))
}

// guards reports whether a file may not be opened for writing.
func (c *call) guards(path string, exists bool) bool {
	return c.Rules.Protects(path) || c.Rules.Vetter(path) != nil || exists && c.Rules.Keeps(path)
}

func (c *call) openNameless(r route, flags int, mode uint64) error {
	dir, err := c.openFolder(r.from, r.rest, unix.RESOLVE_NO_MAGICLINKS)
	if err != nil {
		return err
	}
	return c.openFile(dir, ".", flags, mode)
}

func (c *call) openFile(dir int, name string, flags int, mode uint64) error {
	if err := c.adoptUmask(); err != nil {
		return err
	}
	fd, err := unix.Openat(dir, name, flags|unix.O_CLOEXEC|unix.O_NOCTTY, uint32(mode&permissions))
	if err != nil {
		return err
	}
	return c.give(fd, flags)
}

// reopen serves /dev/stdout and its like, for a file that the caller can already write to.
func (c *call) reopen(r route, flags int) error {
	// The caller may have changed its descriptor since the route was taken from it.
	theirs, ours := readFields(c.proc("fdinfo/"+r.number)), readFields("/proc/self/fdinfo/"+strconv.Itoa(r.from))
	same := theirs.get("ino") == ours.get("ino") && theirs.get("mnt_id") == ours.get("mnt_id")
	access, _ := strconv.ParseUint(theirs.get("flags"), 8, 32)
	var stat unix.Stat_t
	if !same || access&unix.O_ACCMODE == unix.O_RDONLY || unix.Fstat(r.from, &stat) != nil || stat.Mode&unix.S_IFMT == unix.S_IFIFO {
		return errKernel // Landlock has no say over a pipe without a name
	}
	return c.openFile(unix.AT_FDCWD, descriptorPath(r.from), flags, 0)
}

// openPipe waits for a named pipe's reader without holding up other calls.
func (c *call) openPipe(e entry, flags int) error {
	pipe, err := unix.Openat(e.dir, e.name, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	// The first try is on this thread, and so with the caller's rights.
	if err := c.tryPipe(pipe, flags); !errors.Is(err, unix.ENXIO) || flags&unix.O_NONBLOCK != 0 {
		unix.Close(pipe)
		return err
	}
	go func() {
		defer unix.Close(pipe)
		for pause := time.Millisecond; c.waiting(); pause = min(2*pause, 20*time.Millisecond) {
			time.Sleep(pause)
			if err := c.tryPipe(pipe, flags); !errors.Is(err, unix.ENXIO) {
				c.reply(err)
				return
			}
		}
	}()
	return errLater
}

func (c *call) tryPipe(pipe, flags int) error {
	fd, err := unix.Open(descriptorPath(pipe), flags&unix.O_ACCMODE|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	if err := unix.SetNonblock(fd, flags&unix.O_NONBLOCK != 0); err != nil {
		return errors.Join(err, unix.Close(fd))
	}
	return c.give(fd, flags)
}

// give makes a descriptor the call's result. The supervisor's own is closed before
// the caller goes on, as a file cannot be run while anyone has it open for writing.
func (c *call) give(fd, flags int) (err error) {
	add := addition{id: c.id, source: uint32(fd), newFlags: uint32(flags & unix.O_CLOEXEC)}
	defer unix.Close(fd)
	for {
		if c.result, err = ioctl(c.listener, unix.SECCOMP_IOCTL_NOTIF_ADDFD, &add); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

func (c *call) truncate(arg pathArg, size int64) error {
	e, err := c.entry(arg)
	if err == nil {
		e, err = c.follow(e)
	}
	switch {
	case err != nil:
		return err
	case e.kind() != unix.S_IFREG:
		return errKernel
	case c.guards(e.path, true):
		return c.refuse(e.path)
	}
	fd, err := c.hold(unix.Openat(e.dir, e.name+e.slash, unix.O_WRONLY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0))
	if err != nil {
		return err
	}
	return unix.Ftruncate(fd, size)
}
