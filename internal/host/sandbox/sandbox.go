// Package sandbox is the mechanism of the box: it runs commands where they can
// do no lasting harm. What to show, hide and protect arrives as data.
//
// Every box has the system's programs, libraries and settings, read-only; a
// /tmp, /var/tmp and /dev/shm of its own; and the workspace. Nothing else of the
// host is there unless a Mount adds it, and a write anywhere else fails.
//
// All paths are absolute, and the same inside the box as outside. Those of the
// workspace and of git have their symbolic links resolved.
//
// On Linux a box is one bubblewrap, whose first process is package inside. On
// macOS each command gets a Seatbelt profile, which can do less; see seatbeltProfile.
package sandbox

import (
	"os"
	"syscall"
)

// InitCommand is the first argument with which a box starts Spec.Program.
const InitCommand = "box-init"

// A Spec is what stays the same for the life of a box.
type Spec struct {
	// Program is the box's first process. It must call InitIfAsked.
	Program string
	// Dir is a folder for this box alone. Start makes it, and Close removes it.
	Dir string

	Workspace string
	// GitDir and GitCommonDir are the workspace's, or empty if it has none. They
	// need no Mount. Everyday git works in them, but objects can only be added,
	// and hooks, configuration and other work trees cannot be touched.
	GitDir, GitCommonDir string

	// Mounts add to the box. The deepest one over a path decides, and of two at
	// the same path the later. One whose source is missing is left out.
	Mounts []Mount

	// ProtectedPlaces are runs of lower-case names, such as ".github/workflows",
	// that cannot be changed or created at any depth of the workspace.
	ProtectedPlaces []string
	// ProtectedPaths are single paths to treat likewise, whether or not they exist.
	ProtectedPaths []string
	// Unwatched are names of folders, such as "node_modules", below which only
	// ".git" is protected. What would be protected elsewhere cannot be moved out.
	Unwatched []string

	// Omitted are paths in Layered mounts that the box is without. Where such a
	// mount is read-only they are Hidden.
	Omitted []string
	// Disposable says that a Mount puts a throw-away copy at Workspace, which is
	// then not searched for protected paths and sockets.
	Disposable bool

	// Latch, if set, is the path of a [Latch] that the box obeys.
	Latch string

	// HostNetwork shares the host's network. Otherwise there is only a loopback.
	HostNetwork bool
}

// A Mount decides what the box has at a path, which may be a file or a folder.
type Mount struct {
	Path   string
	Access Access
	// Source is the host's path to show there, if it is not Path itself.
	Source string
}

// Access is what commands may do with a Mount.
type Access int

const (
	// ReadOnly shows the source.
	ReadOnly Access = iota
	// Writable lets commands change the source, and connect to sockets in it.
	Writable
	// Hidden shows an empty folder or an unreadable file, and writes to it fail.
	Hidden
	// CopyOnWrite shows a folder, and keeps changes to it within this box. On a
	// file system that cannot do so, the folder starts out empty.
	CopyOnWrite
	// Layered is CopyOnWrite, but ReadOnly where that cannot be done.
	Layered
)

// A Command is one program to run in a box, in a session of its own. What it
// leaves running outlives it, and keeps its view of the files.
type Command struct {
	// Argv[0] is looked up inside the box, in the PATH of Env.
	Argv []string
	// Program, if set, is run in place of Argv[0]. See Seal. The command sees it
	// at the path that is its name, if the box has a file there.
	Program *os.File
	// Env is the whole environment.
	Env []string
	// Dir is the workspace if empty.
	Dir string

	// Umask is the command's, on Linux.
	Umask int

	// A nil stream is /dev/null. The caller may close its files once Run returns.
	Stdin, Stdout, Stderr *os.File
	// ExtraFiles become descriptors 3 and up. None may be a folder.
	ExtraFiles []*os.File

	// ReadOnly makes the workspace and its git folders read-only.
	ReadOnly bool
	// Mask are files that cannot be read or changed, and folders that look empty.
	Mask []string
	// Replace are files of Mask that on Linux read as empty instead. Each is a
	// null device, which git cannot add.
	Replace []string
	// Freeze are paths that cannot be changed or created.
	Freeze []string
	// Opened are paths at and below which protection, Mask and Freeze are lifted.
	// No other command gains by it.
	Opened []string
	// EndJobs ends, on Linux, all that the command leaves running. Opened implies it.
	EndJobs bool
}

// An Exit is how a command ended.
type Exit struct {
	// Code is -1 if Signal ended the command.
	Code   int
	Signal syscall.Signal
	// Refused are the first few protected paths that it tried to change or create.
	Refused []string
	// Written are, on Linux, the first files of the workspace that it wrote.
	Written []string
	// EndedJobs says that it left something running, which was killed.
	EndedJobs bool
}

// An UnavailableError says why this machine has no working box, and what to do.
type UnavailableError struct {
	Cause  error
	Remedy string // whole sentences, or empty if there is none
}

func (e *UnavailableError) Error() string {
	if e.Remedy == "" {
		return e.Cause.Error()
	}
	return e.Cause.Error() + "\n" + e.Remedy
}

func (e *UnavailableError) Unwrap() error { return e.Cause }
