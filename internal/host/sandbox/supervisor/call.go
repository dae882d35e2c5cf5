//go:build linux

package supervisor

import (
	"bytes"
	"path"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/writ/writ/internal/host/sandbox/protect"
)

// A call is one system call whose thread is waiting.
type call struct {
	*Supervisor
	id     uint64
	thread int
	held   []int // descriptors, closed with the call
}

// An entry is a name in a folder that is held open. It need not exist.
type entry struct {
	dir   int
	name  string
	path  string // as the kernel knows it, with no symbolic link on the way
	slash string // "/" if the caller wrote one at the end, to insist on a folder
	inGit bool   // dir came from the writable handle on git's folder
}

// kind is the entry's file type, or zero if there is no such file.
func (e entry) kind() uint32 {
	var stat unix.Stat_t
	if unix.Fstatat(e.dir, e.name, &stat, unix.AT_SYMLINK_NOFOLLOW) != nil {
		return 0
	}
	return stat.Mode & unix.S_IFMT
}

// text reads a string from the caller's memory.
func (c *call) text(address uint64) (string, error) {
	var buffer [unix.PathMax]byte
	for _, size := range []int{256, len(buffer)} {
		local := unix.Iovec{Base: &buffer[0]}
		local.SetLen(size)
		n, err := unix.ProcessVMReadv(c.thread, []unix.Iovec{local}, []unix.RemoteIovec{{Base: uintptr(address), Len: size}}, 0)
		// Had the caller died, the memory could be that of another with its number.
		if err != nil || ioctl(c.listener, unix.SECCOMP_IOCTL_NOTIF_ID_VALID, &c.id) != nil {
			break
		}
		if text, _, ended := bytes.Cut(buffer[:n], []byte{0}); ended {
			return string(text), nil
		}
	}
	return "", errKernel
}

// ownDescriptor matches a path that starts at one of the caller's descriptors.
var ownDescriptor = regexp.MustCompile(`^/(?:proc/self|proc/thread-self|dev)/fd/(\d{1,9})(?:/+|$)`)

// origin returns the file that a path starts from, and the rest of the path.
func (c *call) origin(arg pathArg) (from int, rest string, err error) {
	if rest, err = c.text(arg.address); err != nil {
		return 0, "", err
	}
	link := "cwd"
	if own := ownDescriptor.FindStringSubmatch(rest); own != nil {
		link, rest = "fd/"+own[1], rest[len(own[0]):]
	} else if path.IsAbs(rest) {
		return unix.AT_FDCWD, rest, nil
	} else if arg.from != unix.AT_FDCWD {
		link = "fd/" + strconv.Itoa(int(arg.from))
	}
	from, err = c.hold(unix.Open(c.proc(link), unix.O_PATH|unix.O_CLOEXEC, 0))
	return from, rest, err
}

func (c *call) entry(arg pathArg) (entry, error) {
	from, rest, err := c.origin(arg)
	if err != nil {
		return entry{}, err
	}
	return c.resolve(from, rest)
}

// resolve follows a path up to its last name.
func (c *call) resolve(from int, file string) (e entry, err error) {
	trimmed := strings.TrimRight(file, "/")
	if trimmed != file {
		e.slash = "/"
	}
	folder, name := path.Split(trimmed)
	if name == "" || name == "." || name == ".." {
		return e, errKernel
	}
	// The links of /proc would lead to the supervisor's files, not the caller's.
	if e.dir, err = c.openFolder(from, folder+".", unix.RESOLVE_NO_MAGICLINKS); err != nil {
		return e, err
	}
	if folder, err = readlink(unix.AT_FDCWD, descriptorPath(e.dir)); err != nil || !path.IsAbs(folder) || protect.Within(folder, "/proc") {
		return e, errKernel
	}
	e.name, e.path = name, path.Join(folder, name)
	if e.inGit = c.Git != nil && c.Rules.InGit(folder); e.inGit {
		e.dir, err = c.openFolder(int(c.Git.Fd()), "."+folder[len(c.Rules.GitCommonDir):], unix.RESOLVE_BENEATH|unix.RESOLVE_NO_SYMLINKS)
	}
	return e, err
}

// follow resolves an entry for as long as it is a symbolic link.
func (c *call) follow(e entry) (entry, error) {
	const maxLinks = 40
	for range maxLinks {
		target, err := readlink(e.dir, e.name)
		if err != nil {
			return e, nil //nolint:nilerr // not a link
		}
		if !path.IsAbs(target) {
			target = path.Dir(e.path) + "/" + target // by name, so as not to start from the writable handle
		}
		if e, err = c.resolve(unix.AT_FDCWD, target); err != nil {
			return e, err
		}
	}
	return e, unix.ELOOP
}

func (c *call) openFolder(from int, folder string, resolve uint64) (int, error) {
	return c.hold(unix.Openat2(from, folder, &unix.OpenHow{Flags: unix.O_PATH | unix.O_DIRECTORY | unix.O_CLOEXEC, Resolve: resolve}))
}

// adoptUmask takes on the caller's, so that the kernel weighs it against default ACLs.
func (c *call) adoptUmask() error {
	fd, err := c.hold(unix.Open(c.proc("status"), unix.O_RDONLY|unix.O_CLOEXEC, 0))
	if err != nil {
		return err
	}
	var status [256]byte
	_, _ = unix.Read(fd, status[:]) // if it failed, so will parsing
	_, rest, _ := bytes.Cut(status[:], []byte("\nUmask:\t"))
	octal, _, _ := bytes.Cut(rest, []byte("\n"))
	umask, err := strconv.ParseUint(string(octal), 8, 9)
	if err != nil {
		return errKernel
	}
	unix.Umask(int(umask))
	return nil
}

// give answers the call with a descriptor.
func (c *call) give(fd, flags int) error {
	add := addition{id: c.id, flags: unix.SECCOMP_ADDFD_FLAG_SEND, source: uint32(fd), newFlags: uint32(flags & unix.O_CLOEXEC)}
	if err := ioctl(c.listener, unix.SECCOMP_IOCTL_NOTIF_ADDFD, &add); err != nil {
		return err
	}
	return errAnswered
}

func (c *call) refuse(path string) error {
	c.Refused(c.thread, path)
	return unix.EPERM
}

// hold keeps a descriptor until the call ends. If there is none, the kernel can best say why.
func (c *call) hold(fd int, err error) (int, error) {
	if err != nil {
		return -1, errKernel
	}
	c.held = append(c.held, fd)
	return fd, nil
}

func (c *call) release() {
	for _, fd := range c.held {
		unix.Close(fd)
	}
}

func (c *call) proc(name string) string { return "/proc/" + strconv.Itoa(c.thread) + "/" + name }

func descriptorPath(fd int) string { return "/proc/self/fd/" + strconv.Itoa(fd) }

func readlink(dir int, name string) (string, error) {
	var buffer [unix.PathMax]byte
	n, err := unix.Readlinkat(dir, name, buffer[:])
	if err != nil {
		return "", err
	}
	return string(buffer[:n]), nil
}
