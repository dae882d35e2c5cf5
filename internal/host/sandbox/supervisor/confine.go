//go:build linux

package supervisor

import (
	"errors"
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Confine puts the calling thread, and all that it starts, under the supervisor.
// The thread must have set no_new_privs.
func (s *Supervisor) Confine() error {
	if auditArch == 0 {
		return errors.New("no box on this kind of processor")
	}
	if err := denyWriting(); err != nil {
		return err
	}
	program := compile(filter())
	// Once a call is taken up, only a fatal signal ends the wait, so none is done twice.
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
	header := unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&header)))
	if errno != 0 {
		return os.NewSyscallError("seccomp", errno)
	}
	s.listener = int(listener)
	return nil
}

// denyWriting enters a Landlock domain in which only devices can be opened for
// writing, and no name can be made or removed. Sockets can still be made: they
// have no content, and bind cannot be done for another.
func denyWriting() error {
	const truncateSince, scopesSince = 3, 6 // versions of Landlock
	attr := unix.LandlockRulesetAttr{Handled_access_fs: unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_REFER |
		unix.LANDLOCK_ACCESS_FS_REMOVE_FILE | unix.LANDLOCK_ACCESS_FS_REMOVE_DIR |
		unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_SYM |
		unix.LANDLOCK_ACCESS_FS_MAKE_FIFO | unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK}
	version, _, _ := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if int(version) >= truncateSince {
		attr.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	if int(version) >= scopesSince {
		attr.Scoped = unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET // the host's network comes with its desktop's sockets
	}
	devices, err := os.Open("/dev")
	if err != nil {
		return err
	}
	defer devices.Close()
	grant := unix.LandlockPathBeneathAttr{Allowed_access: unix.LANDLOCK_ACCESS_FS_WRITE_FILE, Parent_fd: int32(devices.Fd())}

	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno == 0 {
		defer unix.Close(int(ruleset))
		_, _, errno = unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&grant)), 0, 0, 0)
	}
	if errno == 0 {
		_, _, errno = unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0)
	}
	if errno != 0 {
		return fmt.Errorf("landlock: %w", errno)
	}
	return nil
}

// A rule decides a system call if its test holds. The first that does so wins.
type rule struct {
	call   uint32
	when   test
	action uint32
}

// A test looks at the low half of one argument. The zero test always holds.
type test struct {
	jump       uint16
	arg, value uint32
}

var always test

func equals(arg, value uint32) test { return test{unix.BPF_JEQ, arg, value} }
func hasAny(arg, bits uint32) test  { return test{unix.BPF_JSET, arg, bits} }

const (
	allow  = unix.SECCOMP_RET_ALLOW
	forbid = unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)
	absent = unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS) // programs then do without
)

var restrictions = []rule{
	// A user namespace would bring capabilities back.
	{unix.SYS_UNSHARE, hasAny(0, unix.CLONE_NEWUSER), forbid},
	{unix.SYS_CLONE, hasAny(0, unix.CLONE_NEWUSER), forbid},
	// A filter cannot see the arguments of these.
	{unix.SYS_CLONE3, always, absent},
	{unix.SYS_OPENAT2, always, absent},
	{unix.SYS_IO_URING_SETUP, always, absent},
	// Typing into the user's terminal.
	{unix.SYS_IOCTL, equals(1, unix.TIOCSTI), forbid},
	{unix.SYS_IOCTL, equals(1, unix.TIOCLINUX), forbid},
	// What no namespace divides.
	{unix.SYS_KEYCTL, always, absent},
	{unix.SYS_ADD_KEY, always, absent},
	{unix.SYS_REQUEST_KEY, always, absent},
	{unix.SYS_SYSLOG, always, forbid},
	{unix.SYS_BPF, always, forbid},
	{unix.SYS_PERF_EVENT_OPEN, always, forbid},
	{unix.SYS_SOCKET, equals(0, unix.AF_UNIX), allow},
	{unix.SYS_SOCKET, equals(0, unix.AF_INET), allow},
	{unix.SYS_SOCKET, equals(0, unix.AF_INET6), allow},
	{unix.SYS_SOCKET, equals(0, unix.AF_NETLINK), allow},
	{unix.SYS_SOCKET, always, unix.SECCOMP_RET_ERRNO | uint32(unix.EAFNOSUPPORT)},
	// Stalling or starving init.
	{unix.SYS_USERFAULTFD, always, forbid},
	{unix.SYS_PRLIMIT64, equals(0, 0), allow},
	{unix.SYS_PRLIMIT64, always, forbid},
	// A set-user-ID program would be one on the host too.
	{unix.SYS_FCHMOD, hasAny(1, unix.S_ISUID), forbid},
	{unix.SYS_FCHMODAT, hasAny(2, unix.S_ISUID), forbid},
	{unix.SYS_FCHMODAT2, hasAny(2, unix.S_ISUID), forbid},
}

func filter() []rule {
	rules := append([]rule(nil), restrictions...)
	for _, t := range traps() {
		rules = append(rules, rule{t.call, t.when, unix.SECCOMP_RET_USER_NOTIF})
	}
	return rules
}

// compile turns rules into classic BPF over struct seccomp_data.
func compile(rules []rule) []unix.SockFilter {
	const callAt, archAt, argsAt, x32Bit = 0, 4, 16, 1 << 30
	load := func(offset uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
	}
	skipUnless := func(jump uint16, value uint32, skip uint8) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | jump, K: value, Jf: skip}
	}
	decide := func(action uint32) unix.SockFilter { return unix.SockFilter{Code: unix.BPF_RET, K: action} }

	// Other calling conventions number their calls differently.
	program := []unix.SockFilter{
		load(archAt), skipUnless(unix.BPF_JEQ, auditArch, 2),
		load(callAt), skipUnless(unix.BPF_JSET, x32Bit, 1), decide(absent),
	}
	for _, r := range rules {
		body := []unix.SockFilter{decide(r.action)}
		if r.when != always {
			body = []unix.SockFilter{load(argsAt + 8*r.when.arg), skipUnless(r.when.jump, r.when.value, 1), decide(r.action)}
		}
		program = append(append(program, load(callAt), skipUnless(unix.BPF_JEQ, r.call, uint8(len(body)))), body...)
	}
	return append(program, decide(allow))
}
