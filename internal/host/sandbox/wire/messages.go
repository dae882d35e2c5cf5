//go:build linux

// Package wire is what the host and a box's first process say to each other.
//
// The host sends one Setup on the control connection, and gets a Reply. Each
// Order after it brings a connection of its own, on which it is answered.
package wire

import (
	"errors"
	"syscall"
)

// What the host puts in a box for its first process.
const (
	// Staging holds the program and the layers of overlays, and is covered before any command runs.
	Staging = "/run/.staging"
	// BlankFile cannot be read, and BlankFolder is empty. Masks are mounts of them.
	BlankFile   = "/run/.blank/file"
	BlankFolder = "/run/.blank/folder"
)

// A Setup is the part of a box that bubblewrap cannot make. It may come with a latch.
type Setup struct {
	Workspace, GitDir, GitCommonDir string
	Places, Unwatched, Protected    []string
	Hidden                          []string  // masks that no command can lift
	Overlays                        []Overlay // outermost first
	Disposable                      bool      // the workspace needs no survey
}

// An Overlay is a copy-on-write folder.
type Overlay struct {
	Path, Lower, Upper, Work string
	Nested                   []string // mounts below Path, to be kept on top of it
	Omitted                  []string // paths below Path that are not to be seen
	Needed                   bool     // it is better read-only than empty
}

// A Kind is what an Order asks for.
type Kind int

// Run is answered twice, at the start and at the end. In between the host may
// send signals. Listen and Dial are answered with a socket.
const (
	Run Kind = iota
	Listen
	Dial
	Idle
)

// An Order to Run comes with the command's descriptors, lowest first.
type Order struct {
	Kind Kind
	Port int

	Argv, Env []string
	Dir       string
	Umask     int
	View      View
}

// A View is how one command's files differ from the box's.
type View struct {
	ReadOnly, EndJobs             bool
	Mask, Replace, Freeze, Opened []string
	// Program, if set, is the path of the program whose bytes are the last descriptor.
	Program string
}

// A Reply answers a Setup or an Order.
type Reply struct {
	Failure string
	Errno   syscall.Errno

	Idle      bool
	Status    syscall.WaitStatus
	Refused   []string
	Written   []string
	EndedJobs bool
}

// Outcome is the reply that carries err, which may be nil.
func Outcome(err error) Reply {
	if err == nil {
		return Reply{}
	}
	errno, _ := errors.AsType[syscall.Errno](err)
	return Reply{Failure: err.Error(), Errno: errno}
}

// Err is the error that the reply carries.
func (r Reply) Err() error {
	if r.Failure == "" {
		return nil
	}
	return failure{r.Failure, r.Errno}
}

type failure struct {
	text  string
	errno syscall.Errno
}

func (f failure) Error() string { return f.text }
func (f failure) Unwrap() error { return f.errno }
