//go:build linux

package supervisor

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/writ/writ/internal/host/fspath"
)

// A call is one system call whose thread is waiting.
type call struct {
	*Supervisor
	id      uint64
	thread  int
	result  int
	latched bool
	held    []int // descriptors, closed with the call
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
		if err != nil || !c.waiting() { // had it died, another could have its number
			break
		}
		if text, _, ended := bytes.Cut(buffer[:n], []byte{0}); ended {
			return string(text), nil
		}
	}
	return "", errKernel
}

func (c *call) waiting() bool {
	_, err := ioctl(c.listener, unix.SECCOMP_IOCTL_NOTIF_ID_VALID, &c.id)
	return err == nil
}

var (
	// ownDescriptor matches a path that starts at one of the caller's descriptors.
	ownDescriptor = regexp.MustCompile(`^/(?:proc/self|proc/thread-self|dev)/fd/(\d{1,9})(?:/+|$)`)
	streams       = map[string]string{"/dev/stdout": "/dev/fd/1", "/dev/stderr": "/dev/fd/2"}
)

// A route is a path, and the file that it starts from.
type route struct {
	from   int
	number string // the caller's own for that file, if it has one
	rest   string
}

func (c *call) route(arg pathArg) (r route, err error) {
	if r.rest, err = c.text(arg.address); err != nil {
		return r, err
	}
	r.rest = cmp.Or(streams[r.rest], r.rest)
	if own := ownDescriptor.FindStringSubmatch(r.rest); own != nil {
		r.number, r.rest = own[1], r.rest[len(own[0]):]
	} else if path.IsAbs(r.rest) {
		return route{from: unix.AT_FDCWD, rest: r.rest}, nil
	} else if arg.from != unix.AT_FDCWD {
		r.number = strconv.Itoa(int(arg.from))
	}
	link := "cwd"
	if r.number != "" {
		link = "fd/" + r.number
	}
	r.from, err = c.hold(unix.Open(c.proc(link), unix.O_PATH|unix.O_CLOEXEC, 0))
	return r, err
}

func (c *call) entry(arg pathArg) (entry, error) {
	r, err := c.route(arg)
	if err != nil {
		return entry{}, err
	}
	return c.resolve(r.from, r.rest)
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
	if folder, err = readlink(unix.AT_FDCWD, descriptorPath(e.dir)); err != nil || !path.IsAbs(folder) || fspath.Within("/proc", folder) {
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
	umask, err := strconv.ParseUint(readFields(c.proc("status")).get("Umask"), 8, 9)
	if err != nil {
		return errKernel
	}
	unix.Umask(int(umask))
	return nil
}

func (c *call) refuse(path string) error {
	c.Refused(c.thread, path)
	return unix.EPERM
}

func (c *call) noteWrite(e entry, err error) error {
	if err == nil && !e.inGit && c.Rules.Watches(e.path) {
		c.Wrote(c.thread, e.path)
	}
	return err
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

// fields are the first few "name:\tvalue" lines of a file in /proc, read at one instant.
type fields string

func readFields(file string) fields {
	fd, err := unix.Open(file, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer unix.Close(fd)
	var buffer [256]byte
	n, _ := unix.Read(fd, buffer[:])
	return fields(buffer[:max(n, 0)])
}

func (f fields) get(name string) string {
	_, rest, _ := strings.Cut(string(f), "\n"+name+":\t")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

func descriptorPath(fd int) string { return "/proc/self/fd/" + strconv.Itoa(fd) }

func readlink(dir int, name string) (string, error) {
	var buffer [unix.PathMax]byte
	n, err := unix.Readlinkat(dir, name, buffer[:])
	if err != nil {
		return "", err
	}
	return string(buffer[:n]), nil
}
