//go:build linux

package inside

import (
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/writ/writ/internal/host/sandbox/wire"
)

// These bound what a command can make init remember.
const maxRefused, maxWritten = 16, 1024

// children are the running commands. Every orphan in the box is reaped with them.
type children struct {
	mu    sync.Mutex
	byPID map[int]*child
}

type child struct {
	pid     int // also its session and process group
	view    *view
	exited  chan struct{}
	status  syscall.WaitStatus
	refused []string
	written []string
}

func newChildren() *children {
	c := &children{byPID: map[int]*child{}}
	deaths := make(chan os.Signal, 1)
	signal.Notify(deaths, unix.SIGCHLD)
	go func() {
		for range deaths {
			c.none()
		}
	}()
	return c
}

// spawn starts a command, which inherits the calling thread's mounts and confinement.
func (c *children) spawn(program string, order wire.Order, files []*os.File) (*child, error) {
	if err := unix.Access(order.Dir+"/.", unix.X_OK); err != nil {
		return nil, &fs.PathError{Op: "chdir", Path: order.Dir, Err: err}
	}
	fds := make([]uintptr, len(files))
	for i, file := range files {
		fds[i] = file.Fd()
	}

	unix.Umask(order.Umask) // this thread has one of its own
	c.mu.Lock()
	defer c.mu.Unlock()
	pid, err := syscall.ForkExec(program, order.Argv, &syscall.ProcAttr{
		Dir: order.Dir, Env: order.Env, Files: fds, Sys: &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		return nil, &fs.PathError{Op: "run", Path: order.Argv[0], Err: err}
	}
	c.byPID[pid] = &child{pid: pid, exited: make(chan struct{})}
	return c.byPID[pid], nil
}

// lookPath finds a program as a shell would, or returns "".
func lookPath(order wire.Order) string {
	name, folders := order.Argv[0], "/usr/local/bin:/usr/bin:/bin"
	if strings.Contains(name, "/") {
		return name
	}
	for _, variable := range order.Env {
		if value, ok := strings.CutPrefix(variable, "PATH="); ok {
			folders = value
		}
	}
	for _, folder := range filepath.SplitList(folders) {
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(order.Dir, folder)
		}
		path := filepath.Join(folder, name)
		if info, err := os.Stat(path); err == nil && !info.IsDir() && unix.Access(path, unix.X_OK) == nil {
			return path
		}
	}
	return ""
}

// none reaps the dead, and reports whether nothing is left alive.
func (c *children) none() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, unix.WNOHANG|unix.WALL, nil)
		if pid <= 0 {
			return errors.Is(err, unix.ECHILD)
		}
		if child := c.byPID[pid]; child != nil {
			delete(c.byPID, pid)
			child.status = status
			close(child.exited)
		}
	}
}

func (c *children) signal(child *child, signal syscall.Signal) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byPID[child.pid] == child { // else the number may be another's by now
		_ = unix.Kill(-child.pid, signal)
	}
}

// noteRefusal tells the command in whose session a thread runs.
func (c *children) noteRefusal(thread int, path string) {
	session, _ := unix.Getsid(thread)
	c.mu.Lock()
	defer c.mu.Unlock()
	if child := c.byPID[session]; child != nil && len(child.refused) < maxRefused && !slices.Contains(child.refused, path) {
		child.refused = append(child.refused, path)
	}
}

func (c *children) noteWrite(thread int, path string) {
	session, _ := unix.Getsid(thread)
	c.mu.Lock()
	defer c.mu.Unlock()
	if child := c.byPID[session]; child != nil && len(child.written) < maxWritten && !slices.Contains(child.written, path) {
		child.written = append(child.written, path)
	}
}

// wrote reports whether a command that is still running has written a file.
func (c *children) wrote(path string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, child := range c.byPID {
		if slices.Contains(child.written, path) {
			return true
		}
	}
	return false
}
