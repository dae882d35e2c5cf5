//go:build linux

package inside

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/internal/host/sandbox/protect"
)

// maxLinks is how many symbolic links in a row are followed.
const maxLinks = 8

// A survey knows which protected paths exist. It walks the workspace once, and
// after that looks only at the names that inotify reports.
type survey struct {
	rules protect.Rules
	given []string

	inotify int
	events  []byte
	folders map[int32]string // by watch
	blind   bool             // some folder could not be watched, so every look is a walk

	found   map[string][]string // each with the paths that it links to
	sockets []string
}

// findings are the paths to freeze and to mask. Some may not exist.
type findings struct{ protected, sockets []string }

func newSurvey(rules protect.Rules, given []string) *survey {
	given = slices.Concat(given, resolved(given))
	s := &survey{rules: rules.With(given...), given: given, events: make([]byte, 64<<10), folders: map[int32]string{}, found: map[string][]string{}}
	s.inotify, _ = unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK) // failing that, the first watch fails
	// No command has run yet, so any socket is the host's.
	s.walkAll(func(socket string) { s.sockets = append(s.sockets, socket) })
	return s
}

func (s *survey) current() findings {
	if complete := s.readEvents(); !complete || s.blind {
		s.walkAll(nil)
	}
	maps.DeleteFunc(s.found, func(path string, _ []string) bool { return gone(path) })
	s.sockets = slices.DeleteFunc(s.sockets, gone)
	protected := slices.Clone(s.given)
	for path, targets := range s.found {
		protected = append(append(protected, path), targets...)
	}
	slices.Sort(protected) // a folder first, which spares mounts within it
	return findings{slices.Compact(protected), s.sockets}
}

// awaitChange waits for a new name, and returns false if there can be no news.
func (s *survey) awaitChange() bool {
	if s.inotify < 0 {
		return false
	}
	_, err := unix.Poll([]unix.PollFd{{Fd: int32(s.inotify), Events: unix.POLLIN}}, -1)
	return err == nil || errors.Is(err, unix.EINTR)
}

func (s *survey) readEvents() (complete bool) {
	complete = true
	for {
		n, err := unix.Read(s.inotify, s.events)
		if err != nil {
			return complete
		}
		for rest := s.events[:n]; len(rest) > 0; {
			var event unix.InotifyEvent
			size, _ := binary.Decode(rest, binary.NativeEndian, &event)
			name := string(bytes.TrimRight(rest[size:][:event.Len], "\x00"))
			rest = rest[size+int(event.Len):]
			switch {
			case event.Mask&unix.IN_Q_OVERFLOW != 0:
				complete = false
			case event.Mask&unix.IN_IGNORED != 0:
				delete(s.folders, event.Wd)
			case name != "":
				s.walk(filepath.Join(s.folders[event.Wd], name), nil)
			}
		}
		if n < len(s.events)/2 { // drained; do not chase a command that keeps writing
			return complete
		}
	}
}

func (s *survey) walkAll(onSocket func(string)) {
	s.walk(s.rules.Workspace, onSocket)
	for _, path := range s.given {
		s.walk(path, onSocket)
	}
	if git := s.rules.GitCommonDir; git != "" {
		s.walk(git+"/hooks", onSocket) // a hook is often a link into the workspace
	}
}

func (s *survey) walk(root string, onSocket func(string)) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type() == fs.ModeSocket && onSocket != nil {
			onSocket(path)
		}
		if err == nil && !s.visit(path, entry) && entry.IsDir() {
			return fs.SkipDir
		}
		return nil // what init cannot list, no command can either
	})
}

// visit notes a path if it is protected, and reports whether to look below it.
func (s *survey) visit(path string, entry fs.DirEntry) bool {
	if path == s.rules.GitCommonDir {
		return false // the supervisor has finer rules for it
	}
	protected := s.rules.Protects(path)
	switch {
	case entry.Type() == fs.ModeSymlink && protected:
		s.found[path] = s.linkTargets(path, "")
	case entry.Type() == fs.ModeSymlink && s.rules.Redirects(path):
		s.found[path] = s.linkTargets(path, s.rules.Held(path)...)
	case protected && !s.rules.Protects(filepath.Dir(path)):
		s.found[path] = nil
	}
	if !entry.IsDir() {
		return false
	}
	if entry.Name() == ".git" {
		s.walk(path+"/hooks", nil)
		return false
	}
	if s.rules.Watches(path) || protected {
		watch, err := unix.InotifyAddWatch(s.inotify, path, unix.IN_CREATE|unix.IN_MOVED_TO|unix.IN_ONLYDIR|unix.IN_DONT_FOLLOW)
		s.folders[int32(watch)] = path
		s.blind = s.blind || unlessAbsent(err) != nil
	}
	return true
}

// linkTargets lists the links that a link leads through, and the given names below their end.
func (s *survey) linkTargets(path string, names ...string) (targets []string) {
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		targets = append(targets, path)
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = filepath.Join(resolved([]string{filepath.Dir(target)})[0], filepath.Base(target))
	}
	for _, name := range names {
		targets = append(targets, filepath.Join(path, name))
	}
	return slices.DeleteFunc(targets, func(target string) bool {
		return target == s.rules.Workspace || !fspath.Within(s.rules.Workspace, target)
	})
}

func gone(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}
