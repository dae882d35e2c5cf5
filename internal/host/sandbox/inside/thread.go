//go:build linux

package inside

import (
	"errors"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// A thread runs functions on one kernel thread. On Linux, mounts, capabilities
// and filters belong to a thread, so each can be given its own. Closing the
// channel ends it, so that the runtime never reuses it.
type thread chan func()

// newThread returns a thread that the steps have prepared.
func newThread(steps ...func() error) (thread, error) {
	t := make(thread)
	go t.serve()
	// A thread must stop sharing its root and umask before it can change them.
	steps = append([]func() error{func() error { return unshare(unix.CLONE_FS) }}, steps...)
	for _, step := range steps {
		if err := t.do(step); err != nil {
			close(t)
			return nil, err
		}
	}
	return t, nil
}

func (t thread) serve() {
	runtime.LockOSThread()
	if unix.Gettid() == unix.Getpid() {
		// The main thread cannot end. Park it, so that the next try gets another.
		go t.serve()
		select {}
	}
	for work := range t {
		work()
	}
}

func (t thread) do(work func() error) error {
	done := make(chan error, 1)
	t <- func() { done <- work() }
	return <-done
}

func unshare(flags int) error { return os.NewSyscallError("unshare", unix.Unshare(flags)) }

// A namespace is a set of mounts, held open.
type namespace struct{ file *os.File }

// fork gives this thread a copy of its mounts, and makes n name the copy.
func (n *namespace) fork() (err error) {
	if err := unshare(unix.CLONE_NEWNS); err != nil {
		return err
	}
	n.file, err = os.Open("/proc/thread-self/ns/mnt")
	return err
}

func (n *namespace) enter() error {
	return os.NewSyscallError("setns", unix.Setns(int(n.file.Fd()), unix.CLONE_NEWNS))
}

// keepOnly drops this thread's capabilities, but for a mask of them, in such a way
// that no program it runs gets any, even as root.
func keepOnly(capabilities uint32) error {
	// SECBIT_NOROOT, SECBIT_NO_SETUID_FIXUP and SECBIT_NO_CAP_AMBIENT_RAISE, each
	// with its lock, and SECBIT_KEEP_CAPS_LOCKED.
	const secureBits = 0b1110_1111
	for capability := uintptr(0); ; capability++ {
		if err := unix.Prctl(unix.PR_CAPBSET_DROP, capability, 0, 0, 0); errors.Is(err, unix.EINVAL) {
			break // past the last that this kernel knows
		} else if err != nil {
			return os.NewSyscallError("prctl", err)
		}
	}
	sets := [2]unix.CapUserData{{Effective: capabilities, Permitted: capabilities}}
	return os.NewSyscallError("drop capabilities", errors.Join(
		unix.Prctl(unix.PR_SET_SECUREBITS, secureBits, 0, 0, 0),
		unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0),
		unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0]),
	))
}
