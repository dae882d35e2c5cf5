package action

import (
	"io/fs"
	"os"
)

// A Scene is everything outside an action that its effects depend on.
// Its paths are absolute and, but for Guarded, have symbolic links resolved.
// One serves one goroutine.
type Scene struct {
	Workspace string // empty if the run began in a home folder or /
	Home      string

	// Private holds Writ's state, which an agent may neither read nor change.
	Private []string
	// Guarded holds Writ's configuration and programs, and the user's agent
	// settings, which an agent may not change.
	Guarded []string

	// Env holds the agent's variables that Writ can see. Any other is unknown.
	Env map[string]string

	Files Files
	Git   Git

	resolved, obeyed []string
}

// Files is the part of the file system that analysis reads.
type Files interface {
	Lstat(path string) (fs.FileInfo, error)
	Readlink(path string) (string, error)
	ReadDir(path string) ([]fs.DirEntry, error)
	Open(path string) (fs.File, error)
}

// Git answers questions about the repository that git would find from dir.
// Asking never starts a program that the repository names.
type Git interface {
	// Hazard names a setting or hook, of that repository or one nested in it,
	// through which a reading command could start a program or read elsewhere.
	// It is empty when there is none.
	Hazard(dir string) (string, error)
	// TrackedSecrets returns the absolute paths of the tracked files whose names
	// make them secret.
	TrackedSecrets(dir string) ([]string, error)
	// Ignored maps each of the absolute paths that an ignore rule matches to
	// true, or to false if that rule brings it back with "!".
	Ignored(dir string, paths []string) (map[string]bool, error)

	// These four return absolute paths, and only those that keep picks.

	// Changed returns the files that differ between two revisions. If from ends
	// in "...", it stands for where that revision and to last agreed.
	Changed(dir, from, to string, keep func(path string) bool) ([]string, error)
	// Tracked returns the files of a revision, or of the index if that is empty.
	Tracked(dir, revision string, keep func(path string) bool) ([]string, error)
	// Untracked returns the other files, with or without the ignored ones and
	// those in folders that hold no tracked file.
	Untracked(dir string, ignored, folders bool, keep func(path string) bool) ([]string, error)
	// Uncommitted returns the tracked files that differ from HEAD.
	Uncommitted(dir string, keep func(path string) bool) ([]string, error)

	// Configuration returns the settings in force, under lower-case keys.
	Configuration(dir string) (map[string]string, error)
	// Settings returns every value of each setting, in order, with subsections in their own case.
	Settings(dir string) (map[string][]string, error)
	// Branch returns the name of the current branch. It is empty if there is none.
	Branch(dir string) string
	// Obeyed returns what git would run or take settings from outside its own
	// folder, such as the hooks where core.hooksPath has moved them.
	Obeyed(dir string) ([]string, error)
	// CommonDir returns the folder that holds the repository's configuration.
	CommonDir(dir string) (string, error)
	// TagNames returns each name that `git describe` could print.
	TagNames(dir string) ([]string, error)
}

// Disk is the real file system.
type Disk struct{}

// Lstat calls [os.Lstat].
func (Disk) Lstat(path string) (fs.FileInfo, error) { return os.Lstat(path) }

// Readlink calls [os.Readlink].
func (Disk) Readlink(path string) (string, error) { return os.Readlink(path) }

// ReadDir calls [os.ReadDir].
func (Disk) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }

// Open calls [os.Open].
func (Disk) Open(path string) (fs.File, error) { return os.Open(path) }
