//go:build linux

// Package supervisor keeps commands from creating or changing protected paths.
//
// A mount protects only what exists, and only until the host replaces it. So
// Landlock denies commands every write by name, and seccomp hands each attempt to
// the supervisor, which checks the name and then does the work itself, on its own
// copy of the arguments. Whatever it does not understand it leaves to the kernel,
// where Landlock has the last word, so a command gains nothing by changing its
// arguments behind the supervisor's back.
package supervisor

import (
	"errors"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/writ/writ/internal/host/sandbox/protect"
)

// A Supervisor writes on behalf of one confined thread's descendants.
type Supervisor struct {
	// Naming is held from checking a name until using it, by every supervisor of a box.
	Naming sync.Locker
	// Rules may be replaced by a holder of Naming.
	Rules protect.Rules
	// Git is a writable handle on the git folder, which commands see read-only, or nil.
	Git *os.File
	// Latch, if not nil, is a file that the host locks while paths must not be redirected.
	Latch *os.File
	// Refused hears of each protected path that a thread was denied.
	Refused func(thread int, path string)

	// Wrote hears of each file that a thread opened for writing, or moved into place.
	Wrote func(thread int, path string)

	listener int
}

// A handler's error is the call's: nil, an errno, or one of these.
var (
	errKernel  = errors.New("left to the kernel")
	errLater   = errors.New("to be answered later")
	errLatched = errors.New("to be tried again")
)

// The structures of linux/seccomp.h.
type (
	notification struct {
		id        uint64
		thread, _ uint32
		call, _   uint32
		_         uint64
		args      args
	}
	response struct {
		id    uint64
		value int64
		errno int32
		flags uint32
	}
	addition struct {
		id                     uint64
		_, source, _, newFlags uint32
	}
)

// Serve answers calls until the confined thread and its descendants are gone. Its
// own thread must have their mounts and rights, and a umask to itself.
func (s *Supervisor) Serve() {
	defer unix.Close(s.listener)
	// Since Linux 6.6, a caller and its supervisor can hand the processor to each other.
	_ = unix.IoctlSetInt(s.listener, unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	handlers := map[uint32]handler{}
	for _, t := range traps() {
		handlers[t.call] = t.handle
	}
	for {
		ready := []unix.PollFd{{Fd: int32(s.listener), Events: unix.POLLIN}}
		if _, err := unix.Poll(ready, -1); err != nil && !errors.Is(err, unix.EINTR) || ready[0].Revents&unix.POLLHUP != 0 {
			return
		}
		if ready[0].Revents&unix.POLLIN == 0 {
			continue
		}
		var n notification
		if _, err := ioctl(s.listener, unix.SECCOMP_IOCTL_NOTIF_RECV, &n); err == nil {
			s.answer(n, handlers[n.call])
		}
	}
}

func (s *Supervisor) answer(n notification, handle handler) {
	for ; ; time.Sleep(time.Millisecond) {
		c := &call{Supervisor: s, id: n.id, thread: int(n.thread)}
		s.Naming.Lock()
		err := handle(c, n.args)
		if c.latched {
			_ = unix.Flock(int(s.Latch.Fd()), unix.LOCK_UN)
		}
		s.Naming.Unlock()
		c.release()
		if !errors.Is(err, errLatched) {
			c.reply(err)
			return
		}
	}
}

// mayRedirect takes the latch for the rest of the call, if a file of one of
// these kinds could make a path lead somewhere new.
func (c *call) mayRedirect(kinds ...uint32) error {
	if c.Latch == nil || !slices.Contains(kinds, unix.S_IFLNK) && !slices.Contains(kinds, unix.S_IFDIR) {
		return nil
	}
	if c.latched = unix.Flock(int(c.Latch.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil; !c.latched {
		return errLatched
	}
	return nil
}

func (c *call) reply(err error) {
	if errors.Is(err, errLater) {
		return
	}
	reply := response{id: c.id, value: int64(c.result)}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		reply.errno = -int32(errno)
	} else if err != nil {
		reply.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
	}
	_, _ = ioctl(c.listener, unix.SECCOMP_IOCTL_NOTIF_SEND, &reply) // fails only if the caller has died
}

func ioctl[T any](fd int, request uintptr, arg *T) (int, error) {
	result, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), request, uintptr(unsafe.Pointer(arg)))
	if errno != 0 {
		return 0, errno
	}
	return int(result), nil
}
