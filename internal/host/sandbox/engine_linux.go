package sandbox

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/writ/writ/internal/host/sandbox/inside"
	"github.com/writ/writ/internal/host/sandbox/wire"
)

// InitIfAsked becomes a box's first process, and never returns, if args begin
// with InitCommand. Call it first in main or TestMain, with os.Args[1:].
func InitIfAsked(args []string) {
	if len(args) == 0 || args[0] != InitCommand {
		return
	}
	if err := inside.Main(); err != nil {
		fmt.Fprintln(os.Stderr, InitCommand+":", err)
		os.Exit(2)
	}
	os.Exit(0)
}

// A bubblewrap is the host's side of a box on Linux. Init exits when the control
// connection closes, however that comes about, and takes every process with it.
type bubblewrap struct {
	layout  *layout
	control *wire.Conn
	exited  chan struct{}
}

func startEngine(spec Spec) (engine, error) {
	program, err := findBubblewrap()
	if err != nil {
		return nil, unavailable(err)
	}
	layout, err := newLayout(spec)
	if err != nil {
		return nil, err
	}
	control, far, err := wire.Pair()
	if err != nil {
		return nil, err
	}
	// The capabilities are init's, and count only in the box's own namespaces.
	args := []string{"--unshare-user", "--unshare-pid", "--unshare-ipc", "--unshare-uts", "--as-pid-1", "--cap-add", "ALL"}
	if !spec.HostNetwork {
		args = append(args, "--unshare-net")
	}
	var complaints strings.Builder
	cmd := exec.Command(program, slices.Concat(args, layout.args, []string{"--", initPath, InitCommand})...)
	cmd.Env, cmd.Dir, cmd.Stderr, cmd.ExtraFiles = []string{}, "/", &complaints, []*os.File{far}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	err = cmd.Start()
	far.Close()
	if err != nil {
		return nil, errors.Join(err, control.Close())
	}
	b := &bubblewrap{layout, control, make(chan struct{})}
	go func() {
		_ = cmd.Wait() // callers learn of it as ErrClosed
		close(b.exited)
	}()
	if err := b.setUp(spec.Latch); err != nil {
		b.stop()
		if complaints.Len() > 0 {
			err = errors.New(strings.TrimSpace(complaints.String()))
		}
		return nil, unavailable(err)
	}
	return b, nil
}

// findBubblewrap prefers the system's, as PATH may lead through a workspace.
func findBubblewrap() (string, error) {
	if path, err := exec.LookPath("/usr/bin/bwrap"); err == nil {
		return path, nil
	}
	return exec.LookPath("bwrap")
}

func (b *bubblewrap) setUp(latchPath string) error {
	var files []*os.File
	if latchPath != "" {
		latch, err := os.OpenFile(latchPath, os.O_RDONLY|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		defer latch.Close()
		files = append(files, latch)
	}
	if err := b.control.Send(b.layout.setup, files...); err != nil {
		return err
	}
	defer time.AfterFunc(2*time.Minute, b.stop).Stop()
	_, _, err := receive(b.control)
	return err
}

func (b *bubblewrap) stop() {
	b.control.Close()
	<-b.exited
}

func (b *bubblewrap) run(command Command) (*Process, error) {
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	defer null.Close()
	files, err := command.descriptors(null)
	if err != nil {
		return nil, err
	}
	sockets, err := b.layout.hostSockets()
	if err != nil {
		return nil, err
	}
	var program string
	if command.Program != nil {
		program = command.Program.Name()
	}
	conn, err := b.send(wire.Order{
		Kind: wire.Run, Argv: command.Argv, Env: command.Env, Dir: command.Dir,
		Umask: command.Umask,
		View: wire.View{
			ReadOnly: command.ReadOnly, Mask: append(sockets, command.Mask...), Replace: command.Replace, Freeze: command.Freeze, Opened: command.Opened,
			EndJobs: command.EndJobs || len(command.Opened) > 0, Program: program,
		},
	}, files...)
	if err != nil {
		return nil, err
	}
	if _, _, err := receive(conn); err != nil {
		conn.Close()
		return nil, err
	}
	return &Process{
		signal: func(signal syscall.Signal) error {
			if conn.Send(signal) != nil {
				return os.ErrProcessDone
			}
			return nil
		},
		wait: sync.OnceValues(func() (Exit, error) {
			defer conn.Close()
			reply, _, err := receive(conn)
			if err != nil {
				return Exit{Code: -1}, err
			}
			exit := exitOf(reply.Status, reply.Refused)
			exit.Written, exit.EndedJobs = reply.Written, reply.EndedJobs
			return exit, nil
		}),
	}, nil
}

func (b *bubblewrap) listen(port int) (net.Listener, error) {
	_, files, err := b.ask(wire.Order{Kind: wire.Listen, Port: port})
	if err != nil {
		return nil, err
	}
	defer wire.CloseAll(files)
	return net.FileListener(files[0])
}

func (b *bubblewrap) dial(port int) (net.Conn, error) {
	_, files, err := b.ask(wire.Order{Kind: wire.Dial, Port: port})
	if err != nil {
		return nil, err
	}
	defer wire.CloseAll(files)
	return net.FileConn(files[0])
}

func (b *bubblewrap) listenUnix(name string) (net.Listener, string, error) {
	dir, err := os.Open(b.layout.own("sockets"))
	if err != nil {
		return nil, "", err
	}
	defer dir.Close()
	// By descriptor, because a socket's address has room for only a short path.
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: fmt.Sprintf("/proc/self/fd/%d/%s", dir.Fd(), name)})
	if err != nil {
		return nil, "", err
	}
	listener.SetUnlinkOnClose(false)
	return listener, socketsDir + "/" + name, nil
}

func (b *bubblewrap) idle() bool {
	reply, _, err := b.ask(wire.Order{Kind: wire.Idle})
	return reply.Idle || errors.Is(err, ErrClosed)
}

// ask makes an order that has one reply.
func (b *bubblewrap) ask(order wire.Order) (wire.Reply, []*os.File, error) {
	conn, err := b.send(order)
	if err != nil {
		return wire.Reply{}, nil, err
	}
	defer conn.Close()
	return receive(conn)
}

// send returns the connection on which the order will be answered.
func (b *bubblewrap) send(order wire.Order, files ...*os.File) (*wire.Conn, error) {
	conn, far, err := wire.Pair()
	if err != nil {
		return nil, err
	}
	defer far.Close()
	if err := b.control.Send(order, append([]*os.File{far}, files...)...); err != nil {
		conn.Close()
		if errors.Is(err, net.ErrClosed) || errors.Is(err, syscall.EPIPE) || errors.Is(err, syscall.ECONNRESET) {
			err = ErrClosed
		}
		return nil, err
	}
	return conn, nil
}

func receive(conn *wire.Conn) (reply wire.Reply, files []*os.File, err error) {
	if files, err = conn.Receive(&reply); err != nil {
		return reply, nil, ErrClosed
	}
	return reply, files, reply.Err()
}
