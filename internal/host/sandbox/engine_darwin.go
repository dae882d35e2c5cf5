package sandbox

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"
)

const sandboxExecPath = "/usr/bin/sandbox-exec"

// A sandboxExec runs each command under a Seatbelt profile. macOS has no
// namespaces, so all that it knows of a command's descendants is their group.
type sandboxExec struct {
	spec Spec

	mu     sync.Mutex
	ports  []int
	groups map[int]bool // nil once stopped
}

func startEngine(spec Spec) (_ engine, err error) {
	if _, err := exec.LookPath(sandboxExecPath); err != nil {
		return nil, &UnavailableError{Cause: err}
	}
	// Seatbelt matches a path after its links, such as /tmp and /var, are resolved.
	if spec.Dir, err = filepath.EvalSymlinks(spec.Dir); err != nil {
		return nil, err
	}
	spec.Mounts = slices.Clone(spec.Mounts)
	for i, mount := range spec.Mounts {
		if source, err := filepath.EvalSymlinks(mount.source()); err == nil {
			spec.Mounts[i].Source = source
		}
	}
	err = errors.Join(os.Mkdir(spec.Dir+"/tmp", 0o700), os.Mkdir(spec.Dir+"/sockets", 0o700))
	return &sandboxExec{spec: spec, groups: map[int]bool{}}, err
}

func (s *sandboxExec) run(command Command) (*Process, error) {
	if command.Program != nil {
		return nil, fmt.Errorf("run by descriptor: %w", errors.ErrUnsupported)
	}
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	defer null.Close()
	files, err := command.descriptors(null)
	if err != nil {
		return nil, err
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.groups == nil {
		return nil, ErrClosed
	}
	profile, err := seatbeltProfile(s.spec, command, s.ports)
	if err != nil {
		return nil, err
	}
	process, err := os.StartProcess(sandboxExecPath, append([]string{sandboxExecPath, "-p", profile, "--"}, command.Argv...), &os.ProcAttr{
		Dir: command.Dir, Env: slices.Concat([]string{"TMPDIR=" + s.spec.Dir + "/tmp"}, command.Env),
		Files: files, Sys: &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		return nil, err
	}
	group := process.Pid
	s.groups[group] = true
	return &Process{
		signal: func(signal syscall.Signal) error { return syscall.Kill(-group, signal) },
		wait: sync.OnceValues(func() (Exit, error) {
			defer s.idle() // forget the group before its number is used again
			state, err := process.Wait()
			if err != nil {
				return Exit{Code: -1}, err
			}
			return exitOf(state.Sys().(syscall.WaitStatus), nil), nil
		}),
	}, nil
}

func (s *sandboxExec) listen(port int) (net.Listener, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ports = append(s.ports, listener.Addr().(*net.TCPAddr).Port)
	return listener, nil
}

func (*sandboxExec) dial(port int) (net.Conn, error) {
	return net.Dial("tcp", "localhost:"+strconv.Itoa(port))
}

func (s *sandboxExec) listenUnix(name string) (net.Listener, string, error) {
	path := filepath.Join(s.spec.Dir, "sockets", name)
	listener, err := net.Listen("unix", path)
	return listener, path, err
}

func (s *sandboxExec) idle() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.groups, func(group int, _ bool) bool { return syscall.Kill(-group, 0) != nil })
	return len(s.groups) == 0
}

func (s *sandboxExec) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for group := range s.groups {
		_ = syscall.Kill(-group, syscall.SIGKILL) // it may have ended by itself
	}
	s.groups = nil
}
