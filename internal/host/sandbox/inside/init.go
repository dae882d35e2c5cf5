//go:build linux

// Package inside is a box's first process. It alone can mount, and it starts
// every command from a thread that has given up all its powers.
package inside

import (
	"errors"
	"math"
	"net"
	"os"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/writ/writ/internal/host/sandbox/wire"
)

// controlFD is the connection to the host.
const controlFD = 3

// Main serves the host until it hangs up.
func Main() error {
	if os.Getpid() != 1 {
		return errors.New("only a box can run this")
	}
	if err := shield(); err != nil {
		return err
	}
	control, err := wire.Open(os.NewFile(controlFD, "control"))
	if err != nil {
		return err
	}
	var setup wire.Setup
	files, err := control.Receive(&setup)
	if err != nil {
		return err
	}
	var latch *os.File
	if len(files) > 0 {
		latch = files[0]
	}
	views, err := newViews(setup, latch, newChildren())
	if err != nil {
		return err
	}
	if err := control.Send(wire.Reply{}); err != nil {
		return err
	}
	for {
		var order wire.Order
		files, err := control.Receive(&order)
		if err != nil {
			return err
		}
		go serve(views, order, files[0], files[1:])
	}
}

// shield puts this process's memory, descriptors and life out of commands' reach.
func shield() error {
	// The kernel drops a signal for which a namespace's first process has no
	// handler, and Go installs one for each. These two are harmless, and needed.
	var byDefault [4]uint64 // a zero struct sigaction
	for signal := syscall.Signal(1); signal <= 64; signal++ {
		if signal != unix.SIGCHLD && signal != unix.SIGURG {
			_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(&byDefault)), 0, 8, 0, 0)
		}
	}
	return errors.Join(
		os.NewSyscallError("prctl", unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0)),
		os.NewSyscallError("close_range", unix.CloseRange(controlFD, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC)),
	)
}

// serve answers one order. If the host has stopped listening, nobody is left to tell.
func serve(views *views, order wire.Order, replyTo *os.File, files []*os.File) {
	conn, err := wire.Open(replyTo)
	if err != nil {
		wire.CloseAll(files)
		return
	}
	defer conn.Close()
	switch order.Kind {
	case wire.Run:
		child, err := views.start(order, files)
		wire.CloseAll(files)
		_ = conn.Send(wire.Outcome(err))
		if err == nil {
			go relaySignals(conn, views.children, child)
			<-child.exited
			child.view.releaseProgram()
			ended := order.View.EndJobs && child.view.endJobs()
			_ = conn.Send(wire.Reply{Status: child.status, Refused: child.refused, Written: child.written, EndedJobs: ended})
		}
	case wire.Idle:
		_ = conn.Send(wire.Reply{Idle: views.children.none()})
	case wire.Listen, wire.Dial:
		socket, err := loopback(order)
		if err != nil {
			_ = conn.Send(wire.Outcome(err))
			return
		}
		defer socket.Close()
		_ = conn.Send(wire.Reply{}, socket)
	}
}

func relaySignals(conn *wire.Conn, children *children, child *child) {
	for {
		var signal syscall.Signal
		if _, err := conn.Receive(&signal); err != nil {
			return
		}
		children.signal(child, signal)
	}
}

// loopback returns a socket of the box's network, which it stays part of wherever it is passed.
func loopback(order wire.Order) (*os.File, error) {
	port := strconv.Itoa(order.Port)
	if order.Kind == wire.Listen {
		listener, err := net.Listen("tcp4", "127.0.0.1:"+port)
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		return listener.(*net.TCPListener).File()
	}
	conn, err := net.Dial("tcp4", "127.0.0.1:"+port)
	if err != nil {
		var err6 error // a server on "localhost" may have chosen either
		if conn, err6 = net.Dial("tcp6", "[::1]:"+port); err6 != nil {
			return nil, err
		}
	}
	defer conn.Close()
	return conn.(*net.TCPConn).File()
}
