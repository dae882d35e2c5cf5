package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"github.com/writ/writ/internal/host/fspath"
)

// ErrClosed is the error of a box that was closed or has died. Start another.
var ErrClosed = errors.New("the box is closed")

// A Box holds the network, processes and temporary files of many commands. It
// ends with the process that started it. It is safe for concurrent use.
type Box struct {
	spec   Spec
	engine engine
	close  func() error
}

// An engine is one operating system's way to keep a box.
type engine interface {
	run(Command) (*Process, error)
	listen(port int) (net.Listener, error)
	dial(port int) (net.Conn, error)
	listenUnix(name string) (net.Listener, string, error)
	idle() bool
	stop()
}

// Start opens a box.
func Start(spec Spec) (*Box, error) {
	spec.GitCommonDir = cmp.Or(spec.GitCommonDir, spec.GitDir)
	if err := spec.validate(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(spec.Dir, 0o700); err != nil {
		return nil, err
	}
	engine, err := startEngine(spec)
	if err != nil {
		return nil, errors.Join(err, fspath.RemoveAll(spec.Dir))
	}
	return &Box{spec, engine, sync.OnceValue(func() error {
		engine.stop()
		return fspath.RemoveAll(spec.Dir)
	})}, nil
}

// Run starts a command. If the program or the folder is not there, the error
// is fs.ErrNotExist; if it may not be run, fs.ErrPermission.
func (b *Box) Run(command Command) (*Process, error) {
	if len(command.Argv) == 0 {
		return nil, errors.New("no command to run")
	}
	command.Dir = cmp.Or(command.Dir, b.spec.Workspace)
	if err := allClean(slices.Concat(command.Mask, command.Freeze, command.Opened)); err != nil {
		return nil, err
	}
	return b.engine.run(command)
}

// Listen listens on 127.0.0.1 inside the box. Port 0 picks a free one.
func (b *Box) Listen(port int) (net.Listener, error) { return b.engine.listen(port) }

// Dial connects to a port on the box's loopback.
func (b *Box) Dial(port int) (net.Conn, error) { return b.engine.dial(port) }

// ListenUnix listens on a socket that commands can reach, at the returned
// path, and cannot replace. The name is a plain file name.
func (b *Box) ListenUnix(name string) (listener net.Listener, path string, err error) {
	if name != filepath.Base(name) {
		return nil, "", fmt.Errorf("%q is not a file name", name)
	}
	return b.engine.listenUnix(name)
}

// Idle reports whether no process is left in the box.
func (b *Box) Idle() bool { return b.engine.idle() }

// Close kills everything in the box and removes its temporary files. Listeners
// are the caller's to close.
func (b *Box) Close() error { return b.close() }

// A Process is a running command.
type Process struct {
	signal func(syscall.Signal) error
	wait   func() (Exit, error)
}

// Signal signals the command's whole process group, until Wait has returned.
func (p *Process) Signal(signal syscall.Signal) error { return p.signal(signal) }

// Wait waits for the command itself, not for its background jobs. It must be called.
func (p *Process) Wait() (Exit, error) { return p.wait() }

func (s Spec) validate() error {
	paths := append([]string{s.Program, s.Dir, s.Workspace}, s.ProtectedPaths...)
	if s.GitDir != "" {
		paths = append(paths, s.GitDir, s.GitCommonDir)
	}
	for _, mount := range s.Mounts {
		source := mount.source()
		paths = append(paths, mount.Path, source)
		if mount.Access == Writable && source != mount.Path && (fspath.Within(s.Workspace, source) || fspath.Within(source, s.Workspace)) {
			return fmt.Errorf("%s would be a way into the workspace that nothing protects", mount.Path)
		}
	}
	if err := allClean(paths); err != nil {
		return err
	}
	if s.GitDir != "" && !fspath.Within(s.GitCommonDir, s.GitDir) {
		return fmt.Errorf("the git folder %s is outside %s", s.GitDir, s.GitCommonDir)
	}
	// Protection goes by name, so the workspace must have only one.
	if resolved, err := filepath.EvalSymlinks(s.Workspace); err != nil {
		return err
	} else if resolved != s.Workspace {
		return fmt.Errorf("the workspace %s is a link to %s", s.Workspace, resolved)
	}
	return nil
}

func (m Mount) source() string { return cmp.Or(m.Source, m.Path) }

func allClean(paths []string) error {
	for _, path := range paths {
		if !filepath.IsAbs(path) || path != filepath.Clean(path) {
			return fmt.Errorf("%q is not a clean absolute path", path)
		}
	}
	return nil
}
