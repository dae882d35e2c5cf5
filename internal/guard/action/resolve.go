package action

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/writ/writ/internal/host/fspath"
)

const (
	separator = string(filepath.Separator)
	// Linux gives up at the same number of links, and the same length.
	maxLinks = 40
	maxPath  = 4096
)

// Resolve returns the absolute path that the kernel would reach from dir,
// following symbolic links as far as the path exists.
func (s *Scene) Resolve(dir, path string) string {
	at, rest := s.startOf(join(dir, path))
	for links := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, separator)
		// Joining undoes ".." against a folder whose links are already followed.
		parent := at
		at = filepath.Join(parent, name)
		if len(at) <= len(parent) || links == maxLinks {
			continue
		}
		if len(at) > maxPath {
			return filepath.Join(at, rest)
		}
		if target, ok := s.link(at); ok {
			links++
			at, rest = s.startOf(join(parent, target) + separator + rest)
		}
	}
	return at
}

// OnDisk is [Scene.Resolve] for an absolute path on the real file system.
func OnDisk(path string) string { return (&Scene{Files: Disk{}}).Resolve("", path) }

// join is [filepath.Join] without the cleaning, which would misread "link/..".
func join(dir, path string) string {
	path = filepath.FromSlash(path)
	if filepath.IsAbs(path) {
		return path
	}
	return dir + separator + path
}

// startOf splits off the longest leading part of a path known to hold no link.
func (s *Scene) startOf(path string) (at, rest string) {
	if fspath.Within(s.Workspace, path) {
		return s.Workspace, path[len(s.Workspace):]
	}
	volume := filepath.VolumeName(path)
	return volume + separator, path[len(volume):]
}

func (s *Scene) link(path string) (target string, ok bool) {
	// These links lead somewhere else for each process, and Writ is not the agent.
	if fspath.Within("/proc", path) || isStream(path) || path == "/dev/fd" {
		return "", false
	}
	info, err := s.Files.Lstat(path)
	if err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return "", false
	}
	target, err = s.Files.Readlink(path)
	return target, err == nil
}

// resolveParent resolves all of a path but its last name, as rm and mv do.
// A trailing slash or dot makes them follow that name too.
func (s *Scene) resolveParent(dir, path string) string {
	parent, name := filepath.Split(join(dir, path))
	if name == "" || name == "." || name == ".." {
		return s.Resolve(dir, path)
	}
	return filepath.Join(s.Resolve("", parent), name)
}

// leadingElsewhere returns where those of the paths lead that go through a link.
// They share most of their folders, so each is looked at once, and nothing below one that is missing.
func (s *Scene) leadingElsewhere(paths []string) []string {
	type place struct {
		path    string
		missing bool
	}
	places := make(map[string]place, 2*len(paths))
	var resolve func(path string) place
	resolve = func(path string) place {
		found, known := places[path]
		if known {
			return found
		}
		found.path = path
		if parent := filepath.Dir(path); parent != path {
			above := resolve(parent)
			if above.path != parent {
				found.path = filepath.Join(above.path, filepath.Base(path))
			}
			if found.missing = above.missing; !found.missing {
				info, err := s.Files.Lstat(found.path)
				if found.missing = err != nil; err == nil && info.Mode()&fs.ModeSymlink != 0 {
					found.path = s.Resolve("", found.path)
				}
			}
		}
		places[path] = found
		return found
	}
	targets := []string{}
	for _, path := range paths {
		if target := resolve(path).path; target != path {
			targets = append(targets, target)
		}
	}
	return targets
}
