//go:build unix

package edge

import (
	"bytes"
	"errors"
	"os"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/writ/writ/internal/hook"
)

// A terminal stands between a command and the client's own.
type terminal struct {
	master *os.File
	// inCharge is whether this one echoes and edits lines. It is unless the
	// client shares its own with the rest of a pipeline, and so leaves it be.
	inCharge bool
}

// newTerminal returns a terminal, and the device for the command.
func newTerminal(manner hook.Manner) (*terminal, *os.File, error) {
	blocking, device, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	defer blocking.Close()
	// A master that blocks could not be given a deadline.
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, nil, errors.Join(err, device.Close())
	}
	err = unix.SetNonblock(fd, true)
	t := &terminal{master: os.NewFile(uintptr(fd), "terminal"), inCharge: manner.Streams[0] == hook.Terminal && manner.Streams[1] == hook.Terminal}
	if err == nil && !t.inCharge {
		err = leaveTextAlone(int(device.Fd()))
	}
	if err != nil {
		return nil, nil, errors.Join(err, t.master.Close(), device.Close())
	}
	t.resize(manner.Window, func(os.Signal) {})
	return t, device, nil
}

func leaveTextAlone(device int) error {
	modes, err := unix.IoctlGetTermios(device, getModes)
	if err != nil {
		return err
	}
	modes.Lflag &^= unix.ECHO
	modes.Oflag &^= unix.OPOST
	return unix.IoctlSetTermios(device, setModes, modes)
}

func (t *terminal) resize(to hook.Window, signal func(os.Signal)) {
	control(t.master, func(fd int) {
		_ = unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: to.Rows, Col: to.Columns})
		if !kernelSignals(fd) {
			signal(syscall.SIGWINCH)
		}
	})
}

// kernelSignals reports whether the command took the terminal as its controlling
// one. If not, the signals for Ctrl-C and the like are ours to send.
func kernelSignals(master int) bool {
	group, _ := unix.IoctlGetInt(master, unix.TIOCGPGRP)
	return group > 0
}

// press types keys, or with none the end of the input.
func (t *terminal) press(keys []byte, signal func(os.Signal)) error {
	control(t.master, func(fd int) {
		modes, err := unix.IoctlGetTermios(fd, getModes)
		if err != nil {
			return
		}
		if len(keys) == 0 {
			keys = []byte{modes.Cc[unix.VEOF]}
		}
		if kernelSignals(fd) || modes.Lflag&unix.ISIG == 0 {
			return
		}
		for key, meaning := range map[int]os.Signal{unix.VINTR: syscall.SIGINT, unix.VQUIT: syscall.SIGQUIT} {
			if bytes.IndexByte(keys, modes.Cc[key]) >= 0 {
				signal(meaning)
			}
		}
	})
	_, err := t.master.Write(keys)
	return err
}
